package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mcplumb/pkg/record"
)

// brokenEvery puts failing servers into a fleet, so that passing everything is no way to be fast.
const brokenEvery = 100

// job is one use of the whole pipeline.
type job struct {
	target  string
	level   record.Level
	servers int
	caFile  string
	// deletes gives the consent to delete sessions.
	deletes bool
}

// fleetJob writes a config that spreads the servers over the farm's ports.
func (b *bench) fleetJob(f *farm, level record.Level, servers int) (job, error) {
	entries := map[string]map[string]string{}
	for i := range servers {
		name := fmt.Sprint("healthy-", i)
		if (i+1)%brokenEvery == 0 {
			name = fmt.Sprint("broken-", i)
		}
		entries[name] = map[string]string{"type": "http", "url": f.endpoint(i, name)}
	}
	config, err := json.Marshal(map[string]any{"mcpServers": entries})
	if err != nil {
		return job{}, err
	}
	path := filepath.Join(b.dir, fmt.Sprintf("fleet-%d.json", servers))
	return job{target: path, level: level, servers: servers, caFile: f.caFile}, os.WriteFile(path, config, 0o644)
}

// stages is the pipeline from plan to render, with nothing but the consent that loopback needs.
func (b *bench) stages(j job) [][]string {
	consent := []string{"--allow-network", "--allow-local-network"}
	if j.deletes {
		consent = append(consent, "--allow-session-lifecycle")
	}
	if j.caFile != "" {
		consent = append(consent, "--ca-file", j.caFile)
	}
	return [][]string{
		b.command("plan", "--checks", string(j.level), j.target),
		b.command("probe", consent...),
		b.command("sse-observe", consent...),
		b.command("score"),
		b.command("render"),
	}
}

func (b *bench) command(program string, args ...string) []string {
	return append([]string{filepath.Join(b.Bin, program)}, args...)
}

func (b *bench) capture() string { return filepath.Join(b.dir, "run.ndjson") }

// captured runs the job with tee before render.
func (b *bench) captured(j job) func() (cost, error) {
	stages := b.stages(j)
	return pipeline{commands: append(stages[:4:4], []string{"tee", b.capture()}, stages[4]), worstCode: 1}.run
}

// checked also checks every verdict in the capture.
func (b *bench) checked(j job) func() (cost, error) {
	return func() (cost, error) {
		c, err := b.captured(j)()
		if err != nil {
			return c, err
		}
		return c, b.eachServer(j.servers, func(s *record.Server) error {
			if !rightVerdict(s) {
				return fmt.Errorf("wrong verdict for %s: %+v", s.Name, s.Score)
			}
			return nil
		})
	}
}

// eachServer reads the capture, which must hold so many servers.
func (b *bench) eachServer(want int, visit func(*record.Server) error) error {
	file, err := os.Open(b.capture())
	if err != nil {
		return err
	}
	defer file.Close()
	seen := 0
	for decoder := json.NewDecoder(file); decoder.More(); {
		var server record.Server
		if err := decoder.Decode(&server); err != nil {
			return err
		}
		if server.Name == "" {
			continue
		}
		if err := visit(&server); err != nil {
			return err
		}
		seen++
	}
	if seen != want {
		return fmt.Errorf("%d of %d servers were scored", seen, want)
	}
	return nil
}

func rightVerdict(s *record.Server) bool {
	if s.Score == nil {
		return false
	}
	if strings.HasPrefix(s.Name, "broken-") {
		return s.Score.Gate == record.StatusFail
	}
	card := s.Score.Scorecard
	return s.Score.Status == record.StatusPass && s.Score.Gate == record.StatusPass &&
		card != nil && card.Reliability != nil && card.Reliability.Overall == record.StatusPass
}
