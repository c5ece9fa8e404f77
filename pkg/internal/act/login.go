package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/internal/wire/oauth"
	"mcplumb/pkg/record"
)

const (
	defaultLoginTimeout = 5 * time.Minute
	// unattendedLoginTimeout is the default without a terminal, where there may be nobody to sign in.
	unattendedLoginTimeout = 2 * time.Minute
	maxLoginTimeout        = time.Hour
	// maxLoginQueue bounds a server's wait for its turn in the browser.
	maxLoginQueue = 8 * time.Hour
)

// LoginOptions are the flags for a sign-in that plan --login has planned.
type LoginOptions struct {
	AllowLogin   bool          `long:"allow-login" description:"Permit registering a client, and opening the sign-in page in a browser"`
	TokenFile    string        `long:"token-file" value-name:"FILE" writes:"true" description:"Keep a person's tokens in this private file, for the next stage and for later runs"`
	LoginTimeout time.Duration `long:"login-timeout" value-name:"DURATION" description:"How long each sign-in page is waited for (default: 5m, or 2m without a terminal)"`
}

// logins is what a run's sign-ins share.
type logins struct {
	// browser is nil without consent.
	browser *oauth.Browser
	tokens  *oauth.Store
}

func (r *run) configureLogins() (err error) {
	o, patience := r.settings.LoginOptions, unattendedLoginTimeout
	if o.LoginTimeout < 0 || o.LoginTimeout > maxLoginTimeout {
		return errors.New("--login-timeout must be above 0 and at most 1h")
	}
	if cli.IsTerminal(r.stderr) {
		patience = defaultLoginTimeout
	}
	if o.AllowLogin {
		r.browser = &oauth.Browser{Patience: cmp.Or(o.LoginTimeout, patience)}
	}
	if r.tokens, err = oauth.OpenStore(o.TokenFile); err != nil {
		return fmt.Errorf("--token-file: %w", err)
	}
	return nil
}

// close reports a token that the file could not keep, since a later run would then fail.
func (l *logins) close() error {
	if l.browser != nil {
		l.browser.Close()
	}
	if err := l.tokens.Err(); err != nil {
		return fmt.Errorf("--token-file: %w", err)
	}
	return nil
}

func plansLogin(p *record.Plan) bool { return p.OAuth != nil && p.OAuth.Login }

// logIn signs in as a person. Where the server asks for no sign-in, or the sign-in fails, it returns nothing:
// the checks then go on as they would without one.
func (t *Target) logIn(ctx context.Context, site netguard.Site, visit *record.Visit) (netguard.Bearer, *record.Refusal) {
	browser := t.run.browser
	if t.Probe != nil {
		if t.Probe.Login == nil || !t.Probe.Login.SignedIn {
			return nil, nil
		}
		if t.Settings.TokenFile != "" { // probe may be showing another server's page
			browser = nil
		}
	}
	if browser == nil && t.Settings.TokenFile == "" {
		return nil, &record.Refusal{Reason: record.RefusedLogin}
	}
	site.Ceiling, site.Credentials = spec.LoginRequests(t.Plan.Checks), nil
	client, reason := t.openBeside(ctx, site)
	if reason != "" {
		return nil, &record.Refusal{Reason: reason}
	}
	client.AllowSlowStart()
	resource := oauth.FindResource(ctx, client, t.PlannedURL())
	if !resource.Protected() {
		return nil, nil
	}
	t.Person = &oauth.Person{
		OAuthClient: t.Plan.OAuth, Client: client, Browser: browser, Store: t.run.tokens, ReadSecret: t.readClientSecret,
		Conceal: t.sent.addHeader, Say: t.Say, ShowError: t.ShowError, Thorough: t.Plan.Checks.Includes(record.LevelFull),
	}
	visit.Login = &t.Person.Facts
	return t.Person.SignIn(ctx, resource)
}

// readClientSecret reads the planned secret or key, which must be bound to the origin that gets it.
func (t *Target) readClientSecret(origin string) (string, *record.Refusal) {
	name, variables := planning.SignInVariable(t.Plan.OAuth), t.run.variables
	value, reason := variables.read(name, variables.bindings(name, origin))
	if reason == record.RefusedVariable {
		reason = record.RefusedVariableUnbound
	}
	if reason != "" {
		return "", &record.Refusal{Reason: reason, Variable: name}
	}
	if t.Plan.OAuth.Secret != "" {
		t.sent.add(value)
	}
	return value, nil
}
