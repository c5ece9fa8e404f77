package act

import (
	"cmp"
	"context"
	"crypto/tls"
	"net/http"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/internal/wire/oauth"
	"mcplumb/pkg/record"
)

// uncertifiedRequests is the part of a server's request ceiling that is kept for a client without the certificate.
const uncertifiedRequests = 6

// newSite prepares a client's settings, for the server or for its issuer.
func (t *Target) newSite(u address.URL, ceiling int) netguard.Site {
	site := netguard.Site{URL: u, Ceiling: ceiling, ClientCertificate: t.clientCertificate}
	if t.Settings.Verbose {
		site.Transcript = t.Transcribe
	}
	if t.Settings.ShowErrors {
		site.Failed = t.noteFailure
	}
	return site
}

// clientCertificate answers a peer that asks for one. Only the planned server gets it, and no host that the server names.
func (t *Target) clientCertificate(origin string) *tls.Certificate {
	if origin != t.PlannedURL().Origin() {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.certificateUse = record.CertificateAsked
	if t.run.certificate != nil {
		t.certificateUse = record.CertificateSent
	}
	return t.run.certificate
}

// noteFailure keeps the reason for which the credential was refused, and shows the reply.
func (t *Target) noteFailure(reply netguard.FailedReply) {
	signedIn := len(t.credentials) > 0
	for name := range t.credentials {
		sent := reply.Sent.Get(name)
		signedIn = signedIn && (sent == t.credentials.Get(name) || name == "Authorization" && reply.Renewable)
	}
	if signedIn && (reply.Status == http.StatusUnauthorized || reply.Status == http.StatusForbidden) {
		code, cause := oauth.RefusalError(reply.Header, reply.Body)
		t.mu.Lock()
		// The latest counts, since a new token may have cured an earlier one.
		t.refusal, t.refusalCause = cmp.Or(code, t.refusal), cmp.Or(cause, t.refusalCause)
		t.mu.Unlock()
	}
	if t.Settings.ShowErrors {
		t.showFailedReply(reply, signedIn)
	}
}

// openBeside opens a further client, which finish closes and counts.
func (t *Target) openBeside(ctx context.Context, site netguard.Site) (*netguard.Client, record.RefusalReason) {
	client, reason := t.run.guard.Open(ctx, site)
	if reason == "" {
		t.beside = append(t.beside, client)
	}
	return client, reason
}

// WithoutCertificate opens a client for the same server that has neither a credential nor
// the client certificate. It returns nil unless the server was shown the certificate.
func (t *Target) WithoutCertificate(ctx context.Context, client *netguard.Client) *netguard.Client {
	t.mu.Lock()
	shown := t.certificateUse == record.CertificateSent
	t.mu.Unlock()
	if !shown {
		return nil
	}
	site := client.Site
	site.Ceiling, site.Credentials, site.Bearer, site.ClientCertificate, site.Failed = uncertifiedRequests, nil, nil, nil, nil
	uncertified, _ := t.openBeside(ctx, site) // the addresses were checked for the first client
	return uncertified
}

// finish adds what the target noted to the facts of the visit.
func (t *Target) finish(visit *record.Visit) {
	for _, client := range t.beside {
		var totals record.Visit
		client.Close(&totals)
		visit.Requests += totals.Requests
		if client.URL.Origin() == t.PlannedURL().Origin() {
			visit.StartMillis = max(visit.StartMillis, totals.StartMillis)
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	visit.ClientCertificate = t.certificateUse
	if visit.Credential != nil {
		visit.Credential.Error, visit.Credential.Cause = t.refusal, t.refusalCause
	}
}
