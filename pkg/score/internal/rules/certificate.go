package rules

import (
	"slices"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// certificateFailures are how a TLS server drops a client whose certificate is missing or refused.
var certificateFailures = []record.Failure{record.FailureTLS, record.FailureReset}

func certificateRules() []Rule {
	const citation = "https://www.rfc-editor.org/rfc/rfc8446#section-4.4.2.4"
	effects := []ID{transportFailedID, badStatusID, badContentTypeID, credentialRefusedID, filteredID, metadataUnavailableID}
	return []Rule{{
		ID: "mcp.tls.client_certificate_required", Severity: fail, Clients: unsure, Blocking: true, parts: parts{spec.PartTransport}, explains: effects,
		Summary:  "The server demands a client certificate",
		Why:      "Nothing behind mutual TLS could be checked. Most hosted clients cannot show a certificate at all.",
		Fix:      "Give --client-cert FILE and --client-key FILE to both probe and sse-observe.",
		Example:  "nginx with ssl_verify_client on",
		Citation: citation,
		seen:     certificateRefusal(record.CertificateAsked, "the server asked for a client certificate, which needs --client-cert; without one, "),
	}, {
		ID: "mcp.tls.client_certificate_refused", Severity: fail, Clients: unsure, Blocking: true, parts: parts{spec.PartTransport}, explains: effects,
		Summary:  "The server refuses the client certificate",
		Why:      "Nothing behind mutual TLS could be checked.",
		Fix:      "Check that --client-cert is current, is meant for client authentication, and holds the chain up to an authority that the server trusts.",
		Example:  "A certificate from another environment's authority",
		Citation: citation,
		seen:     certificateRefusal(record.CertificateSent, "the server seems to refuse the certificate of --client-cert: it asked for one, and then "),
	}}
}

// certificateRefusal needs more than the server's request, since a certificate may be optional.
func certificateRefusal(use record.CertificateUse, cause string) func(*view) []hit {
	return func(v *view) (hits []hit) {
		for _, o := range v.openings {
			visit, connected := &v.probe.Visit, v.probe.Connected()
			if v.Probe == nil || o.era == v.stream.Legacy {
				visit, connected = &v.stream.Visit, v.stream.Legacy.Ready() || v.stream.Modern.Ready()
			}
			// Proxies such as nginx finish the TLS handshake, and refuse over HTTP: 495 and 496 are theirs.
			byProxy := o.Reply == "" && o.Sign == "" && (slices.Contains([]int{statusBadRequest, 495, 496}, o.Status) ||
				o.Status == statusForbidden && (use == record.CertificateAsked || !v.signedIn()))
			if visit.ClientCertificate == use && !connected && (byProxy || slices.Contains(certificateFailures, o.Failure)) {
				h := about(o.method, o.Exchange, cause+o.method+" "+outcome(o.Exchange))
				h.evidence.Flag = "--client-cert"
				hits = append(hits, h)
			}
		}
		return hits
	}
}
