package main

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"mcplumb/pkg/record"
)

const (
	fleetPorts = 200
	replyDelay = 50 * time.Millisecond

	accept      = "application/json, text/event-stream"
	initialize  = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}`
	initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
)

// single sets the five processes against one curl request.
func (b *bench) single() ([]row, error) {
	f, err := startFarm(farmSpec{Ports: 1})
	if err != nil {
		return nil, err
	}
	defer f.stop()
	j := job{target: f.endpoint(0, "healthy"), level: record.LevelBasic, servers: 1}
	if _, err := b.checked(j)(); err != nil {
		return nil, err
	}
	curl := []string{"curl", "--disable", "--silent", "--show-error", "--fail", "--noproxy", "*",
		"--header", "Content-Type: application/json", "--header", "Accept: " + accept, "--data", initialize, j.target}
	// A run takes milliseconds, so its median needs many more.
	c, err := medians(33*b.Runs, pipeline{commands: b.stages(j)}.run, pipeline{commands: [][]string{curl}}.run)
	if err != nil {
		return nil, err
	}
	ratio := c[0].times(c[1])
	return []row{{"One server, basic", fmt.Sprintf("%s (%.2fx)", c[0], ratio), "one curl request: " + c[1].String(), "at most 3x", ratio <= 3}}, nil
}

// fleet sets the pipeline against the release, and against a checker that takes one server at a time.
func (b *bench) fleet() ([]row, error) {
	f, err := startFarm(farmSpec{Ports: fleetPorts, Delay: replyDelay})
	if err != nil {
		return nil, err
	}
	defer f.stop()
	j, err := b.fleetJob(f, record.LevelBasic, b.Servers)
	old, releaseErr := b.release()
	if err := errors.Join(err, releaseErr); err != nil {
		return nil, err
	}
	c, err := medians(2*b.Runs+1, b.checked(j), old.captured(j))
	if err != nil {
		return nil, err
	}
	visited := min(b.Serial, b.Servers)
	wall, err := visitSerially(f, visited)
	if err != nil {
		return nil, err
	}
	serial := cost{wall: wall * time.Duration(b.Servers) / time.Duration(visited)}
	baseline := "3 serial requests each: " + serial.String()
	if visited < b.Servers {
		baseline += fmt.Sprintf(" (scaled from %d)", visited)
	}
	work := fmt.Sprintf("%d servers, basic", b.Servers)
	return []row{
		b.againstRelease(work, c[0], c[1], 1.25),
		{work: work, measured: fmt.Sprintf("%s (%.0fx faster)", c[0], serial.times(c[0])), baseline: baseline},
	}, nil
}

// againstRelease has no target when least is 0.
func (b *bench) againstRelease(work string, now, then cost, least float64) row {
	r := row{
		work:     work,
		measured: fmt.Sprintf("%s (%.2fx faster), processor %.1f s", now, then.times(now), now.processor.Seconds()),
		baseline: fmt.Sprintf("%s: %s, processor %.1f s", b.Release, then, then.processor.Seconds()),
		holds:    then.times(now) >= least,
	}
	if least > 0 {
		r.target = fmt.Sprintf("at least %gx", least)
	}
	return r
}

func visitSerially(f *farm, servers int) (time.Duration, error) {
	began := time.Now()
	for i := range servers {
		for _, step := range [][2]string{{http.MethodPost, initialize}, {http.MethodPost, initialized}, {http.MethodGet, ""}} {
			request, err := http.NewRequest(step[0], f.endpoint(i, "healthy"), strings.NewReader(step[1]))
			if err != nil {
				return 0, err
			}
			request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {accept}}
			response, err := http.DefaultClient.Do(request)
			if err != nil {
				return 0, err
			}
			_, _ = io.Copy(io.Discard, response.Body)
			response.Body.Close()
		}
	}
	http.DefaultClient.CloseIdleConnections()
	return time.Since(began), nil
}

// fleetOverTLS has sessions and quiet streams. One server alone is the floor, with nothing to wait for but its round trips.
func (b *bench) fleetOverTLS() ([]row, error) {
	f, err := startFarm(farmSpec{Ports: fleetPorts, Delay: replyDelay, Streams: true, CAFile: filepath.Join(b.dir, "ca.pem")})
	if err != nil {
		return nil, err
	}
	defer f.stop()
	fleet, err := b.fleetJob(f, record.LevelStandard, b.Servers)
	old, releaseErr := b.release()
	if err := errors.Join(err, releaseErr); err != nil {
		return nil, err
	}
	one := job{target: f.endpoint(0, "healthy"), level: record.LevelStandard, servers: 1, caFile: f.caFile}
	c, err := medians(b.Runs, b.checked(fleet), old.captured(fleet), b.checked(one))
	if err != nil {
		return nil, err
	}
	fleet.deletes = true
	deleting, err := medians(1, b.checked(fleet), old.captured(fleet))
	if err != nil {
		return nil, err
	}
	work := fmt.Sprintf("%d servers, standard, TLS", b.Servers)
	return []row{
		b.againstRelease(work, c[0], c[1], 2),
		{work: work, measured: fmt.Sprintf("%s (%.1fx)", c[0], c[0].times(c[2])), baseline: "one server alone: " + c[2].String()},
		b.againstRelease(work+", deleting sessions", deleting[0], deleting[1], 0),
	}, nil
}

// scale looks for time or memory that grows faster than the fleet.
func (b *bench) scale() ([]row, error) {
	f, err := startFarm(farmSpec{Ports: fleetPorts, Delay: replyDelay})
	if err != nil {
		return nil, err
	}
	defer f.stop()
	c, err := b.measureFleets(f, record.LevelBasic, 10*b.Servers, b.Servers)
	if err != nil {
		return nil, err
	}
	large, small := c[0], c[1]
	work, baseline, growth := fmt.Sprintf("%d servers, basic: ", 10*b.Servers), fmt.Sprintf("%d servers: ", b.Servers), large.times(small)
	memory := func(c cost) string { return fmt.Sprintf("%.0f MB (%s)", c.peakMB, c.hungriest) }
	return []row{
		{work + "time", fmt.Sprintf("%s (%.1fx)", large, growth), baseline + small.String(), "linear, at most 11x", growth <= 11},
		{work + "largest stage", memory(large), baseline + memory(small), "at most 150 MB", large.peakMB <= 150},
	}, nil
}

func (b *bench) measureFleets(f *farm, level record.Level, sizes ...int) ([]cost, error) {
	var jobs []func() (cost, error)
	for _, size := range sizes {
		j, err := b.fleetJob(f, level, size)
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, b.checked(j))
	}
	return medians(b.Runs, jobs...)
}
