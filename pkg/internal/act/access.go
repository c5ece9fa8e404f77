package act

import (
	"crypto/tls"
	"errors"
	"fmt"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/record"
)

// AccessOptions are the flags that supply credentials, and show why a server refuses a request.
type AccessOptions struct {
	EnvFile    []string `long:"env-file" value-name:"FILE" description:"Take variables that are not set from this file of NAME=VALUE lines; each still needs --allow-env"`
	ClientCert string   `long:"client-cert" value-name:"FILE" description:"Show this PEM certificate to planned servers that ask for one (mutual TLS)"`
	ClientKey  string   `long:"client-key" value-name:"FILE" description:"The PEM private key of --client-cert, unless that file holds it too"`
	ShowErrors bool     `long:"show-errors" description:"Print each failed reply's status, request id and error text on standard error, with credentials masked"`
}

// access is what a run may read and present.
type access struct {
	variables   *variables
	certificate *tls.Certificate
	// afterProbe says that the input came from probe, which has reported the unused grants.
	afterProbe bool
}

func (r *run) configureAccess() (err error) {
	if r.variables, err = newVariables(r.settings.AllowEnv, r.settings.EnvFile); err != nil {
		return err
	}
	if r.certificate, err = r.settings.readCertificate(); err != nil {
		return err
	}
	r.guard, err = r.settings.guard(r.variables)
	return err
}

func (o *AccessOptions) readCertificate() (*tls.Certificate, error) {
	if o.ClientCert == "" {
		if o.ClientKey != "" {
			return nil, errors.New("--client-key needs --client-cert")
		}
		return nil, nil
	}
	chain, err := document.ReadText(o.ClientCert)
	if err != nil {
		return nil, fmt.Errorf("--client-cert: %w", err)
	}
	key, flags := chain, "--client-cert "+o.ClientCert+", without --client-key"
	if o.ClientKey != "" {
		if key, err = document.ReadText(o.ClientKey); err != nil {
			return nil, fmt.Errorf("--client-key: %w", err)
		}
		flags = "--client-cert " + o.ClientCert + " and --client-key " + o.ClientKey
	}
	certificate, err := tls.X509KeyPair(chain, key)
	if err != nil {
		return nil, fmt.Errorf("%s: not a PEM certificate and its unencrypted PEM key (%w)", flags, err)
	}
	return &certificate, nil
}

func (a *access) notePlan(s *record.Server) {
	if s != nil && s.Plan.Active() {
		a.variables.markNeeded(&s.Plan)
		a.afterProbe = a.afterProbe || s.Probe != nil
	}
}

func (r *run) reportUnusedGrants() {
	if r.afterProbe {
		return
	}
	for _, message := range r.variables.unused() {
		r.say(message)
	}
}
