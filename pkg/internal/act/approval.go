package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/record"
)

const maxDifferences = 20

func newTraffic(entries []string) string {
	return fmt.Sprintf("this release adds traffic that the approval does not cover, %q; the rest is unchanged", entries)
}

// heldInput is the whole input, while it awaits approval. Servers are decoded
// again on use, since they take several times the memory of their records.
type heldInput []heldRecord

type heldRecord struct {
	*record.Record
	name             string
	isServer, active bool
}

func hold(jobs iter.Seq[job]) (held heldInput) {
	for j := range jobs {
		h := heldRecord{Record: j.record}
		if j.server != nil {
			h.name, h.isServer, h.active = j.server.Name, true, j.server.Plan.Active()
		}
		held = append(held, h)
	}
	return held
}

func (h heldRecord) server() (server *record.Server) {
	if h.isServer {
		server, _ = h.Server() // it was decoded once before
	}
	return server
}

func (held heldInput) jobs(yield func(job) bool) {
	for i, h := range held {
		held[i] = heldRecord{}
		if !yield(job{h.Record, h.server()}) {
			return
		}
	}
}

func (held heldInput) earlierDigest() (digest string, added []string) {
	var digests []string
	for _, h := range held {
		if h.isServer {
			digest, entries := planning.EarlierDigest(*h.server())
			digests, added = append(digests, digest), append(added, entries...)
		}
	}
	slices.Sort(added)
	return stream.PlanDigest(digests), slices.Compact(added)
}

// approve returns an error unless the whole input is what was approved.
func approve(ctx context.Context, settings *Settings, held heldInput, plan *planSummary, input *stream.Input) error {
	if !input.End().Complete {
		return errors.New("approval refused: the plan is incomplete; nothing was contacted")
	}
	if digest := stream.PlanDigest(plan.digests); settings.ApprovalDigest != nil && strings.TrimSpace(*settings.ApprovalDigest) != digest {
		if earlier, added := held.earlierDigest(); strings.TrimSpace(*settings.ApprovalDigest) == earlier {
			return fmt.Errorf("approval refused: %s; nothing was contacted. Review the plan with render --format markdown, and approve %s", newTraffic(added), digest)
		}
		return fmt.Errorf("approval refused: the plan's digest is %s, not the approved one; nothing was contacted. Review it with render --format markdown", digest)
	}
	if settings.ApprovedPlan == nil {
		return nil
	}
	differences, err := compareWithApproved(ctx, held, *settings.ApprovedPlan)
	if len(differences) > 0 {
		return errors.Join(append(differences, fmt.Errorf("approval refused: the plan differs from %s; nothing was contacted", *settings.ApprovedPlan))...)
	}
	return err
}

// compareWithApproved reads the approved plan one server at a time, so that only one of the two plans is held.
func compareWithApproved(ctx context.Context, held heldInput, path string) (differences []error, _ error) {
	unmatched := map[string][]int{}
	reasons := make([]string, len(held))
	for i, h := range held {
		if h.active {
			unmatched[h.name], reasons[i] = append(unmatched[h.name], i), "not in the approved plan"
		}
	}
	err := readApproved(ctx, path, func(approved *record.Server) {
		unmatched[approved.Name] = slices.DeleteFunc(unmatched[approved.Name], func(i int) bool {
			reasons[i] = compare(held[i].server(), &approved.Plan)
			return reasons[i] == ""
		})
	})
	if err != nil {
		return nil, err
	}
	for i, reason := range reasons {
		if reason != "" && len(differences) < maxDifferences {
			differences = append(differences, fmt.Errorf("%s: %s", held[i].name, reason))
		}
	}
	return differences, nil
}

func readApproved(ctx context.Context, path string, each func(*record.Server)) error {
	var complaints strings.Builder
	input, err := stream.NewInput(ctx, "--approved-plan", cli.Selection{}, cli.Streams{In: strings.NewReader(""), Out: io.Discard, Err: &complaints})
	if err != nil {
		return err
	}
	for rec := range input.Records([]string{path}) {
		if rec.Kind != record.KindServer {
			continue
		}
		if server, err := rec.Server(); err != nil {
			input.Complain(err)
		} else {
			each(server)
		}
	}
	if first, _, _ := strings.Cut(complaints.String(), "\n"); first != "" {
		return errors.New(first)
	}
	return nil
}

// compare returns "" when the plan is the approved one. The visible members must
// agree as well as the digest, since those are what a reviewer read.
func compare(s *record.Server, approved *record.Plan) (difference string) {
	changed := planning.Changed(&s.Plan, approved)
	if len(changed) == 0 && s.Plan.Digest == approved.Digest {
		return ""
	}
	if earlier, added := planning.EarlierDigest(*s); slices.Equal(changed, []string{"probeMethods"}) && len(added) > 0 && earlier == approved.Digest {
		return newTraffic(added) + ". Write the plan anew, and approve that"
	}
	return "changed: " + cmp.Or(strings.Join(changed, ", "), "digest")
}
