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

// MaxSessions is how many sessions both acting stages together open on a server where they cannot delete them.
// sse-observe may also replace its own once, after the server has said that it is gone.
const MaxSessions = 3

// LostAtOnce reports whether the server refused a session on the first request after it had issued it.
func LostAtOnce(era *record.Era) bool {
	return era != nil && era.Session == record.SessionValid && RefusesSession(era.Initialized)
}

// Alive reports whether the server itself answered, if only that it lacks the method.
func Alive(e *record.Exchange) bool { return e.Answered() || e != nil && e.Code == CodeUnknownMethod }

// Conclusive is false for a request that was not made, was rate-limited, or was asked to sign in.
func Conclusive(e *record.Exchange) bool {
	return e != nil && e.Status != 429 && e.Failure != record.FailureOutOfBudget && !e.Unauthorized()
}

// LostWithSecondClient reports whether a session that was alive was refused once a second client had come.
func LostWithSecondClient(first *record.Era) bool {
	return first != nil && Alive(first.Trials[record.TrialPing]) && RefusesSession(first.Trials[record.TrialAfterSecond])
}
