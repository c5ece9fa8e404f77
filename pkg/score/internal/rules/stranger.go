package rules

import (
	"slices"

	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/record"
)

// strangerRule has no check of its own, since only --require-authorization applies it.
var strangerRule = Rule{
	ID: "mcp.auth.stranger_served", Severity: fail, Clients: harmless, Blocking: true,
	Summary:  "A client without a credential is served (with --require-authorization)",
	Why:      "Anyone who can reach the server can use it.",
	Fix:      "Switch authorization on for this route, and answer 401 to every request without a credential.",
	Example:  "A deploy lost the variable that enables the auth middleware",
	Citation: authSpec + "#error-handling",
}

// RequireAuthorization gives the findings of score --require-authorization.
func RequireAuthorization(s *record.Server) []record.Finding {
	v := newView(s)
	// A server that nobody could connect to either refused the probe, or fails for that.
	if !s.Plan.Active() || !s.Plan.Remote() || !v.probe.Connected() && !v.probe.Stranger.Served() {
		return nil
	}
	var h hit
	switch stranger := v.stranger(); {
	case stranger == nil:
		h = hit{message: "the capture does not show what a client without a credential gets", fix: "Run probe again."}
	case stranger.Served() && hasKeyInURL(&s.Plan):
		h = hit{
			message: "it is unknown whether a client without a credential is served: the URL holds a secret, and no request is made without it",
			fix:     "Send the key in a header, or waive this finding if the server refuses the URL without its key.",
		}
	case stranger.Served() && stranger.List.Answered():
		h = about("POST", stranger.List, "a client without a credential was given a list")
	case stranger.Served():
		h = about("POST", &stranger.Handshake, "a client without a credential completed the handshake")
	case stranger.List != nil, v.turnedAway(&stranger.Handshake):
		return nil
	default:
		h = about("POST", &stranger.Handshake, "it is unknown whether a client without a credential is served: its handshake "+outcome(&stranger.Handshake))
		h.fix = "Answer 401 to a request without a credential, and run probe again."
	}
	return findings([]match{{&strangerRule, h}}, s)
}

func hasKeyInURL(p *record.Plan) bool {
	return slices.Contains(p.Withheld, "url") || slices.ContainsFunc(template.Parse(p.URL), func(part template.Part) bool { return part.Name != "" })
}

// stranger is what a client without a credential got. A probe that had none was that client itself.
func (v *view) stranger() *record.Stranger {
	if v.probe.Stranger != nil || v.signedIn() || v.probe.ClientCertificate == record.CertificateSent {
		return v.probe.Stranger
	}
	var stranger *record.Stranger
	for _, era := range v.eras {
		if stranger.Served() {
			break
		}
		stranger = &record.Stranger{Handshake: era.Handshake}
		for _, method := range listMethods {
			if list := era.Lists[method]; list != nil && !stranger.List.Answered() {
				stranger.List = &list.Last
			}
		}
	}
	return stranger
}

// turnedAway tells a refusal from a request that merely failed.
func (v *view) turnedAway(e *record.Exchange) bool {
	if e.Failure != "" {
		return v.probe.ClientCertificate == record.CertificateSent && slices.Contains(certificateFailures, e.Failure)
	}
	// A server that says it lacks the method has let the request in.
	return e.Status != statusTooManyRequests && e.Status < statusInternalServerError && !alive(e)
}
