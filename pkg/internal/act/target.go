package act

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/http/httpguts"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/internal/wire/oauth"
	"mcplumb/pkg/internal/wire/stdio"
	"mcplumb/pkg/record"
)

// Target is one server while a stage works on it.
type Target struct {
	*record.Server
	Settings *Settings
	// Connect sets Machine once it has signed in with client credentials, and Person once it has tried a person's sign-in.
	Machine *oauth.Machine
	Person  *oauth.Person

	run  *run
	sent sentSecrets
	// Connect sets these.
	credentials http.Header
	beside      []*netguard.Client

	// mu guards what requests note while they run side by side.
	mu             sync.Mutex
	certificateUse record.CertificateUse
	refusal        record.OAuthError
	refusalCause   record.OAuthCause
	shown          []string
}

// Connect applies consent and the address policy, and fills in the credential.
// When the server may not be contacted, it notes why in visit and returns nil.
func (t *Target) Connect(ctx context.Context, visit *record.Visit, ceiling int) *netguard.Client {
	if visit.Refusal = t.Plan.Refusal; visit.Refusal != nil {
		return nil
	}
	if !t.Settings.AllowNetwork {
		visit.Refusal = &record.Refusal{Reason: record.RefusedNetwork}
		return nil
	}
	plan, unrevealed := t.reveal()
	if unrevealed != nil && slices.Contains(plan.Withheld, "url") {
		visit.Refusal = unrevealed
		return nil
	}
	u, refusal := t.fillURL(plan.URL)
	if visit.Refusal = refusal; refusal != nil {
		return nil
	}
	if t.run.certificate != nil && t.run.name == "probe" {
		ceiling -= uncertifiedRequests
	}
	site := t.newSite(u, ceiling)
	credential := t.fillHeaders(&site, plan, unrevealed)
	if credential != nil || plan.OAuth != nil {
		site.Failed = t.noteFailure
	}
	if proxy := t.run.guard.Proxy; proxy != nil {
		_, password, _ := strings.Cut(proxy.Login, ":")
		t.sent.add(proxy.Login, password)
	}
	client, reason := t.run.guard.Open(ctx, site)
	if reason != "" {
		visit.Refusal = &record.Refusal{Reason: reason}
		return nil
	}
	// The issuer hears nothing until the server is known to be allowed.
	if plan.OAuth != nil && (credential == nil || credential.Sent) {
		credential = t.signIn(ctx, client, visit, credential)
	}
	t.credentials, visit.Credential = client.Credentials, credential
	return client
}

// reveal restores the secrets that the plan withheld. When it cannot, it returns the masked plan and the reason.
func (t *Target) reveal() (record.Plan, *record.Refusal) {
	if len(t.Plan.Withheld) == 0 {
		return t.Plan, nil
	}
	if !t.Settings.AllowConfigSecrets {
		return t.Plan, &record.Refusal{Reason: record.RefusedSecrets}
	}
	plan, err := t.run.secrets.Reveal(t.Server)
	if err != nil {
		t.Say("%v", err)
		return t.Plan, &record.Refusal{Reason: record.RefusedConfigChanged}
	}
	t.sent.addWithheld(t.Plan, plan)
	return plan, nil
}

// PlannedURL is the URL as the plan shows it.
func (t *Target) PlannedURL() address.URL {
	u, _ := address.ParsePlanned(t.Plan.URL) // a bad one is the plan's Refusal
	return u
}

// fillURL escapes each value, so that none can move the request to another origin.
func (t *Target) fillURL(planned string) (address.URL, *record.Refusal) {
	f := filler{variables: t.run.variables, origin: t.PlannedURL().Origin()}
	path, query, hasQuery := strings.Cut(planned, "?")
	filled := f.fill(path, func(value string) string { return strings.ReplaceAll(url.PathEscape(value), "%2F", "/") })
	if hasQuery {
		filled += "?" + f.fill(query, url.QueryEscape)
	}
	if f.refusal != nil {
		return address.URL{}, f.refusal
	}
	t.sent.add(f.values...)
	u, reason := address.Parse(filled)
	if reason != "" || u.Origin() != f.origin {
		return u, &record.Refusal{Reason: cmp.Or(reason, record.RefusedURLSyntax)}
	}
	return u, nil
}

// fillHeaders sends either all of the credential or none of it.
func (t *Target) fillHeaders(site *netguard.Site, plan record.Plan, unrevealed *record.Refusal) *record.Credential {
	var refusal *record.Refusal
	site.Headers, site.Credentials = http.Header{}, http.Header{}
	for _, name := range slices.Sorted(maps.Keys(plan.Headers)) {
		if netguard.Reserved(name) {
			continue
		}
		f := filler{variables: t.run.variables, origin: site.URL.Origin()}
		value := f.fill(plan.Headers[name], nil)
		withheld := slices.Contains(plan.Withheld, "headers."+name)
		switch {
		case withheld && unrevealed != nil:
			refusal = cmp.Or(refusal, unrevealed)
		case f.refusal != nil:
			refusal = cmp.Or(refusal, f.refusal)
		case !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value):
			refusal = cmp.Or(refusal, &record.Refusal{Reason: record.RefusedHeader})
		case value == "":
		case withheld || len(f.values) > 0 || strings.EqualFold(name, "Authorization"):
			site.Credentials.Set(name, value)
			t.sent.addHeader(value)
			t.sent.add(f.values...)
		default:
			site.Headers.Set(name, value)
		}
	}
	if refusal != nil {
		site.Credentials = nil
	} else if len(site.Credentials) == 0 {
		return nil
	}
	return &record.Credential{Sent: refusal == nil, Withheld: refusal}
}

// Command is Connect for a stdio server.
func (t *Target) Command(visit *record.Visit, allowExec bool) *stdio.Command {
	switch visit.Refusal = t.Plan.Refusal; {
	case visit.Refusal != nil:
	case t.Source != nil && t.Source.Archive:
		visit.Refusal = &record.Refusal{Reason: record.RefusedArchive}
	case !allowExec:
		visit.Refusal = &record.Refusal{Reason: record.RefusedExec}
	}
	if visit.Refusal != nil {
		return nil
	}
	plan, unrevealed := t.reveal()
	f := filler{variables: t.run.variables, refusal: unrevealed}
	command := &stdio.Command{
		Name: f.fill(plan.Command, nil), Dir: f.fill(plan.Cwd, nil), Root: plan.Root, Sandbox: plan.Sandbox, Env: map[string]string{},
	}
	for _, arg := range plan.Args {
		command.Args = append(command.Args, f.fill(arg, nil))
	}
	for _, name := range slices.Sorted(maps.Keys(plan.Env)) {
		command.Env[name] = f.fill(plan.Env[name], nil)
	}
	if visit.Refusal = f.refusal; visit.Refusal != nil {
		return nil
	}
	t.sent.add(f.values...)
	return command
}

// Transcribe prints one exchange for --verbose-runtime. It shows nothing that the server wrote.
func (t *Target) Transcribe(method, purpose string, e record.Exchange) {
	outcome := []string{"-", cmp.Or(string(e.Media), string(e.Reply), "-")}
	if e.Status != 0 {
		outcome[0] = fmt.Sprint(e.Status)
	}
	if e.Failure != "" {
		outcome = append(outcome, string(e.Failure))
	}
	t.Say("%s %s %s %v", method, purpose, strings.Join(outcome, " "), record.Duration(e.Millis).Round(10*time.Microsecond))
}

// Say prints a line about the server on standard error.
func (t *Target) Say(format string, args ...any) {
	t.run.say(fmt.Errorf("%s: %s", text.Bounded(t.Name, 80), fmt.Sprintf(format, args...)))
}
