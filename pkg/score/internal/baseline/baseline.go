// Package baseline compares a run with an earlier scored capture. Memory holds
// only an index of that capture, and a record is read again when its turn comes.
package baseline

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync/atomic"

	"mcplumb/pkg/internal/spool"
	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/record"
)

// Baseline is safe for concurrent use.
type Baseline struct {
	Digest string

	path    string
	spool   spool.Spool
	sources map[string][]stored
	servers []*formerServer
	// byEntry has several servers for one name where only their destinations differ.
	byEntry       map[entry][]*formerServer
	byDestination map[destination]*formerServer
}

// entry is a server's place in a config. One from the command line has only its name.
type entry struct{ path, scope, name string }

type destination struct {
	entry
	target string
}

// stored is a record in the spool.
type stored struct {
	spool.Entry
	line int
}

type formerServer struct {
	name   string
	active bool
	// records has several where captures were concatenated. The last is the one compared.
	records []stored
	// present and enabled say what this run found of the server.
	present, enabled atomic.Bool
}

// Load reads a capture. The caller must close the result.
func Load(path string) (*Baseline, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	b := &Baseline{path: path, sources: map[string][]stored{}, byEntry: map[entry][]*formerServer{}, byDestination: map[destination]*formerServer{}}
	if err := b.index(record.NewReader(file, path)); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

// Close frees the spool.
func (b *Baseline) Close() { b.spool.Close() }

func (b *Baseline) index(reader *record.Reader) error {
	var frames stream.Frames
	var line []byte
	hash := sha256.New()
	for {
		r, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		line = append(r.AppendJSON(line[:0]), '\n')
		hash.Write(line)
		if err := cmp.Or(frames.Read(r), b.add(r, line[:len(line)-1])); err != nil {
			return err
		}
	}
	switch {
	case frames.Open():
		return fmt.Errorf("%s was cut: it has a begin record but no end", b.path)
	case len(b.servers) == 0 && len(frames.Summaries) == 0:
		return fmt.Errorf("%s holds no scored capture", b.path)
	}
	b.Digest = record.FormatDigest(hash.Sum(nil))
	return nil
}

func (b *Baseline) add(r *record.Record, text []byte) error {
	switch r.Kind {
	case record.KindSource:
		source, err := r.Source()
		if err == nil && source.Score != nil {
			b.sources[source.Path] = append(b.sources[source.Path], stored{b.spool.Add(text), r.Line})
		}
		return err
	case record.KindServer:
		if score := r.Get("score"); score == nil || string(score) == "null" {
			return &record.LineError{File: r.File, Line: r.Line, Cause: "the server has no .score; a baseline is the output of score"}
		}
		r.Delete("probe", "stream", "score") // the index does not need them decoded
		server, err := r.Server()
		if err == nil {
			b.addServer(server, stored{b.spool.Add(text), r.Line})
		}
		return err
	}
	return nil
}

func (b *Baseline) addServer(server *record.Server, at stored) {
	key := destinationOf(server)
	former := b.byDestination[key]
	if former == nil {
		former = &formerServer{name: key.name}
		b.servers = append(b.servers, former)
		b.byDestination[key] = former
		b.byEntry[key.entry] = append(b.byEntry[key.entry], former)
	}
	former.active = server.Plan.Active()
	former.records = append(former.records, at)
}

func destinationOf(server *record.Server) destination {
	key := destination{entry{name: server.Name}, server.Plan.Destination()}
	if source := server.Source; source != nil {
		key.path, key.scope = source.Path, source.Scope
	}
	return key
}

// counterpart pairs a server by its config and name, and by its destination where those are not enough.
func (b *Baseline) counterpart(server *record.Server) (former *formerServer, sameDestination bool) {
	key := destinationOf(server)
	if former := b.byDestination[key]; former != nil {
		return former, true
	}
	if candidates := b.byEntry[key.entry]; len(candidates) == 1 {
		return candidates[0], false
	}
	return nil, false
}

// readAll decodes stored records.
func readAll[T any](b *Baseline, records []stored, decode func(*record.Record) (*T, error)) (values []*T, _ error) {
	for _, at := range records {
		text, err := b.spool.Read(at.Entry)
		if err != nil {
			return nil, err
		}
		r, err := record.Parse(text, b.path, at.line)
		if err != nil {
			return nil, err
		}
		value, err := decode(r)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

// Gone lists the servers that this run lacks. It is only meaningful once a whole stream has been compared.
func (b *Baseline) Gone() []record.Drift {
	var gone []record.Drift
	for _, former := range b.servers {
		d := record.Drift{Kind: record.DriftServerGone, Server: former.name, Breaking: &former.active}
		switch {
		case !former.present.Load():
			d.Message = "The server is no longer in the plan."
		case former.active && !former.enabled.Load():
			d.Message = "The server is now switched off, or has nothing to probe."
		default:
			continue
		}
		gone = append(gone, d)
	}
	slices.SortStableFunc(gone, func(a, b record.Drift) int { return cmp.Compare(a.Server, b.Server) })
	return gone
}
