package config

import (
	"errors"
	"maps"
	"os"
	"sync"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/record"
)

// Secrets reads withheld values from their config files again, and parses each
// file once. The zero value is ready, and safe for concurrent use.
type Secrets struct {
	files sync.Map // Path to func() (entryIndex, error)
}

type entryKey struct{ name, scope string }

type entryIndex map[entryKey][]*Entry

var (
	errNoFile     = errors.New("the secret did not come from a file that can be read again")
	errUnreadable = errors.New("the config file cannot be read again")
	errChanged    = errors.New("the config's entry differs from the plan")
	errExpanded   = errors.New("a variable that plan --expand-env filled in decides where the secret goes; set it to the same value for this stage")
	errDenied     = errors.New("the entry, with its withheld values, is denied")
)

// Reveal returns the server's plan with its withheld values restored, still as
// templates. It does so only if the config's entry masks to exactly what the
// record says, so an edited record cannot send a secret elsewhere.
func (c *Secrets) Reveal(s *record.Server) (record.Plan, error) {
	if s.Source == nil || s.Source.Path == record.UnnamedFile {
		return record.Plan{}, errNoFile
	}
	index, err := c.index(Path{s.Source.Path, s.Source.Client})
	if err != nil {
		return record.Plan{}, err
	}
	settings := Settings{Public: s.Plan.Expanded, KeepURL: s.Plan.KeepURL}
	for _, name := range s.Plan.AddedHeaders {
		settings.Headers = with(settings.Headers, name, s.Plan.Headers[name])
	}
	for _, entry := range index[entryKey{s.Name, s.Source.Scope}] {
		masked, revealed := entry.plans(settings)
		switch {
		case !planning.SameTarget(&masked, &s.Plan):
			continue
		case unconfirmedExpansion(entry, settings, &masked):
			return record.Plan{}, errExpanded
		case planning.Denied(&masked):
			return record.Plan{}, errDenied
		}
		return planning.WithTarget(s.Plan, revealed), nil
	}
	return record.Plan{}, errChanged
}

func (c *Secrets) index(path Path) (entryIndex, error) {
	load, _ := c.files.LoadOrStore(path, sync.OnceValues(func() (entryIndex, error) {
		file, err := Load(path)
		if err != nil {
			return nil, errUnreadable
		}
		index := entryIndex{}
		for i, entry := range file.Entries {
			key := entryKey{entry.Name, entry.Source.Scope}
			index[key] = append(index[key], &file.Entries[i])
		}
		return index, nil
	}))
	return load.(func() (entryIndex, error))()
}

// unconfirmedExpansion reports whether a variable that the record claims was
// expanded decides where a secret goes. Records are untrusted, so such a value
// counts only when this process's environment has it too.
func unconfirmedExpansion(entry *Entry, settings Settings, claimed *record.Plan) bool {
	if settings.Public = nil; len(claimed.Expanded) == 0 || sameRecipient(entry, settings, claimed) {
		return false
	}
	settings.Public = maps.Clone(claimed.Expanded)
	maps.DeleteFunc(settings.Public, func(name, value string) bool { return value == "" || os.Getenv(name) != value })
	return !sameRecipient(entry, settings, claimed)
}

func sameRecipient(entry *Entry, settings Settings, claimed *record.Plan) bool {
	confirmed, _ := entry.plans(settings)
	if !claimed.Remote() {
		return planning.SameTarget(&confirmed, claimed)
	}
	a, refusedA := address.ParsePlanned(confirmed.URL)
	b, refusedB := address.ParsePlanned(claimed.URL)
	return refusedA == "" && refusedB == "" && a.Origin() == b.Origin()
}
