package rules

import "mcplumb/pkg/record"

// RequireAuthorization gives the findings of score --require-authorization.
func RequireAuthorization(s *record.Server) []record.Finding { return nil }
