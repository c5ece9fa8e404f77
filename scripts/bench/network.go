package main

import (
	"fmt"
	"path/filepath"
	"time"

	"mcplumb/pkg/record"
)

const (
	fleetPorts = 200
	replyDelay = 50 * time.Millisecond

	initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}`
)

// curl posts initialize.
func curl(args ...string) pipeline {
	return pipeline{commands: [][]string{append([]string{"curl", "--disable", "--no-progress-meter", "--fail", "--noproxy", "*",
		"--header", "Content-Type: application/json", "--header", "Accept: application/json, text/event-stream", "--data", initialize}, args...)}}
}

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
	// A run takes milliseconds, so its median needs many more.
	c, err := medians(33*b.Runs, pipeline{commands: b.stages(j)}.run, curl(j.target).run)
	if err != nil {
		return nil, err
	}
	ratio := c[0].times(c[1])
	return []row{{"One server, basic", fmt.Sprintf("%s (%.2fx)", c[0], ratio), "one curl request: " + c[1].String(), "at most 4x", ratio <= 4}}, nil
}

// trips measures one server at the default level in round trips' time. With
// replies that outlast all other waits, that is the number which follow one another.
func (b *bench) trips() ([]row, error) {
	const longDelay = 500 * time.Millisecond
	usual, err := b.oneOverTLS(replyDelay, 3*b.Runs)
	if err != nil {
		return nil, err
	}
	slow, err := b.oneOverTLS(longDelay, 1)
	if err != nil {
		return nil, err
	}
	trips := usual.times(cost{wall: replyDelay})
	return []row{
		{"One server, standard, TLS", fmt.Sprintf("%s (%.1fx)", usual, trips), fmt.Sprint("one round trip: ", replyDelay), "at most 18x", trips <= 18},
		{work: "The same, slow replies", measured: fmt.Sprintf("%s (%d in a row)", slow, slow.wall/longDelay), baseline: fmt.Sprint("one round trip: ", longDelay)},
	}, nil
}

func (b *bench) oneOverTLS(delay time.Duration, runs int) (cost, error) {
	f, err := b.startTLSFarm(1, delay)
	if err != nil {
		return cost{}, err
	}
	defer f.stop()
	c, err := medians(runs, b.checked(job{target: f.endpoint(0, "healthy"), level: record.LevelStandard, servers: 1, caFile: f.caFile}))
	if err != nil {
		return cost{}, err
	}
	return c[0], nil
}

// startTLSFarm gives the servers sessions and quiet streams.
func (b *bench) startTLSFarm(ports int, delay time.Duration) (*farm, error) {
	return startFarm(farmSpec{Ports: ports, Delay: delay, Streams: true, CAFile: filepath.Join(b.dir, "ca.pem")})
}

// fleet sets the pipeline against curl, which sends each server one request, as many at once as it can.
func (b *bench) fleet() ([]row, error) {
	f, err := startFarm(farmSpec{Ports: fleetPorts, Delay: replyDelay})
	if err != nil {
		return nil, err
	}
	defer f.stop()
	j, err := b.fleetJob(f, record.LevelBasic, b.Servers)
	if err != nil {
		return nil, err
	}
	args := []string{"--parallel", "--parallel-immediate", "--parallel-max", "300"}
	for i := range b.Servers {
		args = append(args, f.endpoint(i, "healthy"))
	}
	c, err := medians(b.Runs, b.checked(j), curl(args...).run)
	if err != nil {
		return nil, err
	}
	return []row{{
		work: fmt.Sprintf("%d servers, basic", b.Servers), measured: fmt.Sprintf("%s (%.1fx)", c[0], c[0].times(c[1])),
		baseline: "curl --parallel, one request each: " + c[1].String(),
	}}, nil
}

// fleetOverTLS also measures servers that share no origin, and so no connection.
func (b *bench) fleetOverTLS() ([]row, error) {
	shared, err := b.measureOverTLS(fleetPorts, b.Runs)
	if err != nil {
		return nil, err
	}
	apart, err := b.measureOverTLS(b.Servers, 1)
	return []row{shared, apart}, err
}

func (b *bench) measureOverTLS(ports, runs int) (row, error) {
	f, err := b.startTLSFarm(ports, replyDelay)
	if err != nil {
		return row{}, err
	}
	defer f.stop()
	j, err := b.fleetJob(f, record.LevelStandard, b.Servers)
	if err != nil {
		return row{}, err
	}
	c, err := medians(runs, b.checked(j))
	if err != nil {
		return row{}, err
	}
	sent, err := f.count()
	each := func(count int) float64 { return float64(count) / float64(runs*b.Servers) }
	return row{
		fmt.Sprintf("%d servers on %d origins, standard, TLS", b.Servers, ports),
		fmt.Sprintf("%s, processor %.1f s, %s", c[0], c[0].processor.Seconds(), c[0].memory()),
		fmt.Sprintf("%.1f handshakes and %.1f requests each", each(sent.connections), each(sent.requests)),
		"at most 150 MB", c[0].peakMB <= 150,
	}, err
}

// Ten times the work may take half as long again as linear growth would, since single runs vary.
const (
	mostGrowth = 15
	linear     = "at most 15x"
)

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
	return []row{
		{work + "time", fmt.Sprintf("%s (%.1fx)", large, growth), baseline + small.String(), linear, growth <= mostGrowth},
		{work + "largest stage", large.memory(), baseline + small.memory(), "at most 150 MB", large.peakMB <= 150},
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
	return medians(1, jobs...)
}
