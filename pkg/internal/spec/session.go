package spec

import "mcplumb/pkg/record"

// RefusesSession reports whether a request that carried a session was turned
// away for that session, and not for its method.
func RefusesSession(e *record.Exchange) bool {
	return e != nil && (e.Status == 404 || e.Status == 400) && !e.Answered() && e.Code != CodeUnknownMethod
}
