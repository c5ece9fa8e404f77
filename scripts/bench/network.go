package main

import (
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

// fleet sets the pipeline against a checker that takes one server at a time.
func (b *bench) fleet() ([]row, error) {
	f, err := startFarm(farmSpec{Ports: fleetPorts, Delay: replyDelay})
	if err != nil {
		return nil, err
	}
	defer f.stop()
	c, err := b.measureFleets(f, record.LevelBasic, b.Servers)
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
	speedup := serial.times(c[0])
	return []row{{fmt.Sprintf("%d servers, basic", b.Servers), fmt.Sprintf("%s (%.0fx faster)", c[0], speedup), baseline, "at least 100x", speedup >= 100}}, nil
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

// fleetOverTLS takes one server alone as the floor: its round trips and its quiet stream, with nothing to wait for.
func (b *bench) fleetOverTLS() ([]row, error) {
	f, err := startFarm(farmSpec{Ports: fleetPorts, Delay: replyDelay, Streams: true, CAFile: filepath.Join(b.dir, "ca.pem")})
	if err != nil {
		return nil, err
	}
	defer f.stop()
	c, err := b.measureFleets(f, record.LevelStandard, b.Servers, 1)
	if err != nil {
		return nil, err
	}
	requests, err := f.requests()
	return []row{{
		work:     fmt.Sprintf("%d servers, standard, TLS, quiet streams", b.Servers),
		measured: fmt.Sprintf("%s, %.0f requests a server", c[0], float64(requests)/float64(b.Runs*(b.Servers+1))),
		baseline: "floor, one server alone: " + c[1].String(),
	}}, err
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
