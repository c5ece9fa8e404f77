package main

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"mcplumb/pkg/record"
)

// score sets scoring against merely reading and printing the same records.
func (b *bench) score() ([]row, error) {
	records := 15 * b.Servers
	sample, input, err := b.writeRecords(records)
	if err != nil {
		return nil, err
	}
	c, err := medians(b.Runs,
		pipeline{commands: [][]string{b.command("score", input)}}.run,
		pipeline{commands: [][]string{{"jq", "-c", ".", input}}}.run)
	if err != nil {
		return nil, err
	}
	m, err := medians(1, b.scoreStream(sample, 5*records), b.scoreStream(sample, records))
	if err != nil {
		return nil, err
	}
	speedup, growth := c[1].times(c[0]), m[0].peakMB/m[1].peakMB
	return []row{
		{
			fmt.Sprintf("score, %d records of %d bytes", records, len(sample.line)),
			fmt.Sprintf("%s (%.1fx faster)", c[0], speedup), "jq -c .: " + c[1].String(), "faster", speedup > 1,
		},
		{
			fmt.Sprintf("score, %d records: memory", 5*records), fmt.Sprintf("%.0f MB (%.2fx)", m[0].peakMB, growth),
			fmt.Sprintf("%d records: %.0f MB", records, m[1].peakMB), "flat, at most 1.25x", growth <= 1.25,
		},
	}, nil
}

// scoreStream feeds score through a pipe, to keep a gigabyte off the disk, and checks its summary.
func (b *bench) scoreStream(s *sample, records int) func() (cost, error) {
	return func() (cost, error) {
		reader, writer := io.Pipe()
		defer reader.Close()
		go func() { writer.CloseWithError(s.repeat(writer, records)) }()
		var last bytes.Buffer
		c, err := pipeline{commands: [][]string{b.command("score"), {"tail", "-n", "1"}}, stdin: reader, stdout: &last}.run()
		if err != nil {
			return c, err
		}
		var end record.End
		if json.Unmarshal(last.Bytes(), &end) != nil || end.Summary == nil || end.Summary.Servers.Pass != records {
			return c, fmt.Errorf("%d servers should pass, but score ended with %s", records, &last)
		}
		return c, nil
	}
}

// writeRecords fills a file with copies of a record that is not yet scored.
func (b *bench) writeRecords(copies int) (s *sample, path string, err error) {
	if s, err = b.sampleRecord(); err != nil {
		return nil, "", err
	}
	file, err := os.Create(filepath.Join(b.dir, "records.ndjson"))
	if err != nil {
		return nil, "", err
	}
	return s, file.Name(), errors.Join(s.repeat(file, copies), file.Close())
}

// sample is one server's record as sse-observe wrote it.
type sample struct {
	line         []byte
	name, digest []byte
}

func (b *bench) sampleRecord() (*sample, error) {
	f, err := startFarm(farmSpec{Ports: 1, Streams: true})
	if err != nil {
		return nil, err
	}
	defer f.stop()
	j, err := b.fleetJob(f, record.LevelStandard, 1)
	if err != nil {
		return nil, err
	}
	var output bytes.Buffer
	if _, err := (pipeline{commands: b.stages(j)[:3], stdout: &output}).run(); err != nil {
		return nil, err
	}
	for line := range bytes.Lines(output.Bytes()) {
		var server record.Server
		if json.Unmarshal(line, &server) == nil && server.Stream != nil {
			return &sample{line, []byte(server.Name), []byte(server.Plan.Digest)}, nil
		}
	}
	return nil, fmt.Errorf("sse-observe wrote no server: %s", &output)
}

// repeat gives each copy its own name, URL and digest, so that nothing keyed on those looks smaller than it is.
func (s *sample) repeat(w io.Writer, copies int) error {
	buffered := bufio.NewWriterSize(w, 64<<10)
	for i := range copies {
		name := fmt.Append(nil, "healthy-", i)
		line := bytes.ReplaceAll(s.line, s.digest, fmt.Appendf(nil, "sha256:%x", sha256.Sum256(name)))
		if _, err := buffered.Write(bytes.ReplaceAll(line, s.name, name)); err != nil {
			return err
		}
	}
	return buffered.Flush()
}
