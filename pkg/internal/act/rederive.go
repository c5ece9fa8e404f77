package act

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"reflect"

	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/record"
)

// planSummary is what the end record says of the plan, from the plans as they were derived here.
type planSummary struct {
	digests  []string
	decision record.Decision
}

// rederive corrects a record whose derived members do not follow from the rest of its plan.
func (p *planSummary) rederive(j job) {
	claimed := j.server.Plan
	j.server.Plan.Checks = cmp.Or(claimed.Checks, record.LevelStandard)
	planning.Derive(j.server)
	derived := &j.server.Plan
	p.digests, p.decision = append(p.digests, derived.Digest), p.decision.Strongest(derived.Decision)
	if reflect.DeepEqual(&claimed, derived) {
		return
	}
	// Decoding over the old members keeps those that this release does not know.
	members := map[string]json.RawMessage{}
	encoded, err := json.Marshal(derived)
	err = errors.Join(err, json.Unmarshal(j.record.Get("plan"), &members))
	maps.DeleteFunc(members, func(name string, _ json.RawMessage) bool { return planning.IsDerived(name) })
	if errors.Join(err, json.Unmarshal(encoded, &members)) == nil {
		j.record.Set("plan", members)
	}
}

func (p *planSummary) correct(end *record.End) {
	if end.PlanDigest != "" {
		end.PlanDigest, end.Decision = stream.PlanDigest(p.digests), p.decision
	}
}
