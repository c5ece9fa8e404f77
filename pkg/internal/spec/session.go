package spec

import "mcplumb/pkg/record"

// RefusesSession reports whether a request that carried a session was turned
// away for that session, and not for its method.
func RefusesSession(e *record.Exchange) bool {
	return e != nil && (e.Status == 404 || e.Status == 400) && !e.Answered() && e.Code != CodeUnknownMethod
}

// LacksAffinity reports whether a session worked on some connections and was refused on others.
func LacksAffinity(era *record.Era) bool {
	return era != nil && era.Affinity != nil && era.Affinity.Refused > 0 && era.Affinity.Answered > 0
}
