package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/record"
)

const maxDifferences = 20

// approve returns an error unless the whole input is what was approved.
func approve(ctx context.Context, settings *Settings, jobs []job, plan *planSummary, input *stream.Input) error {
	if !input.End().Complete {
		return errors.New("approval refused: the plan is incomplete; nothing was contacted")
	}
	if digest := stream.PlanDigest(plan.digests); settings.ApprovalDigest != nil && strings.TrimSpace(*settings.ApprovalDigest) != digest {
		return fmt.Errorf("approval refused: the plan's digest is %s, not the approved one; nothing was contacted. Review it with render --format markdown", digest)
	}
	if settings.ApprovedPlan == nil {
		return nil
	}
	approved, err := readApproved(ctx, *settings.ApprovedPlan)
	if err != nil {
		return err
	}
	var differences []error
	for _, j := range jobs {
		if j.server == nil {
			continue
		}
		if difference := compare(j.server, approved[j.server.Name]); difference != "" && len(differences) < maxDifferences {
			differences = append(differences, fmt.Errorf("%s: %s", j.server.Name, difference))
		}
	}
	if len(differences) > 0 {
		return errors.Join(append(differences, fmt.Errorf("approval refused: the plan differs from %s; nothing was contacted", *settings.ApprovedPlan))...)
	}
	return nil
}

// readApproved returns the plans of a file by server name.
func readApproved(ctx context.Context, path string) (map[string][]record.Plan, error) {
	var complaints strings.Builder
	input, err := stream.NewInput(ctx, "--approved-plan", cli.Selection{}, cli.Streams{In: strings.NewReader(""), Out: io.Discard, Err: &complaints})
	if err != nil {
		return nil, err
	}
	plans := map[string][]record.Plan{}
	for rec := range input.Records([]string{path}) {
		if rec.Kind != record.KindServer {
			continue
		}
		if server, err := rec.Server(); err != nil {
			input.Complain(err)
		} else {
			plans[server.Name] = append(plans[server.Name], server.Plan)
		}
	}
	if first, _, _ := strings.Cut(complaints.String(), "\n"); first != "" {
		return nil, errors.New(first)
	}
	return plans, nil
}

// compare returns "" when the server is approved. The visible members must
// agree as well as the digest, since those are what a reviewer read.
func compare(server *record.Server, candidates []record.Plan) (difference string) {
	if !server.Plan.Active() {
		return ""
	}
	difference = "not in the approved plan"
	for _, approved := range candidates {
		changed := planning.Changed(&server.Plan, &approved)
		if len(changed) == 0 && server.Plan.Digest == approved.Digest {
			return ""
		}
		difference = "changed: " + cmp.Or(strings.Join(changed, ", "), "digest")
	}
	return difference
}
