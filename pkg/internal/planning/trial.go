package planning

import (
	"fmt"
	"slices"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// addTrials adds the traffic and the consent that real clients need.
func addTrials(p *record.Plan) {
	if len(p.TryClients) == 0 {
		return
	}
	p.ProbeMethods = append(append(p.ProbeMethods, spec.TrialTraffic(p)...), fmt.Sprintf("at most %d more requests from probe, for the clients", spec.TrialCeiling(p)))
	p.RequestCeiling += spec.TrialCeiling(p)
	if !slices.Contains(p.ApprovalRequirements, "--allow-exec") {
		p.ApprovalRequirements = append(p.ApprovalRequirements, "--allow-exec")
	}
}
