package render

import (
	"cmp"
	"errors"
	"io"
	"os"
	"slices"

	"mcplumb/pkg/internal/outputs"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/report"
)

// keepsLastRun reports whether this run's capture must go beside the last one.
func (d *destination) keepsLastRun(r *report.Report) bool {
	last := d.inFolder(outputs.Run)
	if !paths.Exists(last) {
		return false
	}
	switch {
	case r.Fault != nil:
		return true // it may be some other command's baseline
	case !d.baseline.Contains(last):
		return false
	case r.GateFailed || r.End.Filtered || d.wrapper.Narrowed:
		return true
	}
	return holdsMore(last, r)
}

// holdsMore reports whether a capture has facts that this run did not look for, and so would lose:
// the servers of another shard, or the tools that a plan alone or a run without a credential lacks.
func holdsMore(path string, r *report.Report) bool {
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer file.Close()
	unpaired := entriesOf(r)
	for reader := record.NewReader(file, path); ; {
		line, err := reader.Next()
		if err != nil {
			return !errors.Is(err, io.EOF)
		} else if line.Kind != record.KindServer {
			continue
		}
		before, err := line.Server()
		if err != nil {
			return true
		}
		switch now := unpaired.take(before); {
		case now == nil && r.End.Partial, before.Probe != nil && !r.Visited:
			return true
		case now != nil && before.Probe != nil && before.Probe.Tools != nil && now.Catalog == nil && now.WhyUnchecked() == "":
			return true
		}
	}
}

// entry is a server's place in a config. A list of URLs can have several servers in one.
type entry struct{ path, scope, name string }

type entries map[entry][]*report.Subject

func entriesOf(r *report.Report) entries {
	all := entries{}
	for _, s := range r.Servers {
		key := entry{s.Source.Path, s.Source.Scope, s.Name}
		all[key] = append(all[key], s)
	}
	return all
}

// take removes the counterpart of an earlier run's server and returns it, or nil.
func (e entries) take(before *record.Server) *report.Subject {
	source := cmp.Or(before.Source, new(record.Location))
	key := entry{source.Path, source.Scope, before.Name}
	if len(e[key]) == 0 {
		return nil
	}
	destination := before.Plan.Destination()
	i := max(slices.IndexFunc(e[key], func(s *report.Subject) bool { return s.Destination() == destination }), 0)
	now := e[key][i]
	e[key] = slices.Delete(e[key], i, i+1)
	return now
}
