package verdict

import (
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// mergeScorecard makes each part of c the worse of itself and the same part of other.
func mergeScorecard(c, other *record.Scorecard) {
	c.Overall = c.Overall.Worst(other.Overall)
	if c.Session == "" || other.Session == record.SessionInvalid || c.Session == record.SessionAbsent && other.Session != "" {
		c.Session = other.Session
	}
	if other.Reliability != nil {
		if c.Reliability == nil {
			c.Reliability = new(record.Reliability)
		}
		c.Reliability.Overall = c.Reliability.Overall.Worst(other.Reliability.Overall)
	}
	for _, part := range spec.Parts {
		if status := part.Status(other); status != "" {
			part.Set(c, part.Status(c).Worst(status))
		}
	}
}
