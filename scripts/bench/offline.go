package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// writeScored leaves the records of so many servers in two files, before and after score.
func (b *bench) writeScored(servers int) (unscored, scored string, err error) {
	if _, unscored, err = b.writeRecords(servers); err != nil {
		return "", "", err
	}
	scored = filepath.Join(b.dir, "scored.ndjson")
	return unscored, scored, b.alone("score", unscored).runInto(scored)
}

func (b *bench) alone(program string, args ...string) pipeline {
	return pipeline{commands: [][]string{b.command(program, args...)}}
}

// memory measures the two jobs that must remember something of every server.
func (b *bench) memory() ([]row, error) {
	servers := 40 * b.Servers
	unscored, scored, err := b.writeScored(servers)
	if err != nil {
		return nil, err
	}
	c, err := medians(1, b.alone("render", "--format", "text", scored).run, b.alone("score", "--baseline", scored, unscored).run)
	if err != nil {
		return nil, err
	}
	limit := func(work string, c cost, most float64) row {
		return row{fmt.Sprintf("%s, %d servers", work, servers), fmt.Sprintf("%.0f MiB", c.peakMiB()), "-", fmt.Sprintf("at most %.0f MiB", most), c.peakMiB() <= most}
	}
	return []row{limit("render as text", c[0], 100), limit("score --baseline", c[1], 120)}, nil
}

// sign sets the processor time of signing and verifying against that of scoring the same servers.
func (b *bench) sign() ([]row, error) {
	servers := 5 * b.Servers
	key, signed := filepath.Join(b.dir, "bench"), filepath.Join(b.dir, "signed.ndjson")
	unscored, scored, err := b.writeScored(servers)
	if err == nil {
		_, err = b.alone("sign", "keygen", key).run()
	}
	signing := b.alone("sign", "--key", key+".key", "--allow-partial", scored)
	if err == nil {
		err = signing.runInto(signed)
	}
	if err != nil {
		return nil, err
	}
	c, err := medians(b.Runs, signing.run, b.alone("sign", "verify", "--key", key+".pub", signed).run, b.alone("score", unscored).run)
	if err != nil {
		return nil, err
	}
	var rows []row
	for i, work := range []string{"sign", "sign verify"} {
		ratio := c[i].processor.Seconds() / c[2].processor.Seconds()
		rows = append(rows, row{
			fmt.Sprintf("%s, %d servers: processor time", work, servers), fmt.Sprintf("%.2f s (%.2fx)", c[i].processor.Seconds(), ratio),
			fmt.Sprintf("score: %.2f s", c[2].processor.Seconds()), "at most 2x", ratio <= 2,
		})
	}
	return rows, nil
}

// approval gives no consent, so that only the approval is timed and nothing is contacted.
func (b *bench) approval() ([]row, error) {
	var jobs []func() (cost, error)
	for _, servers := range []int{30 * b.Servers, 3 * b.Servers} {
		var list strings.Builder
		for i := range servers {
			fmt.Fprintf(&list, "http://127.0.0.1:1/%d/mcp\n", i)
		}
		planning, plan := b.alone("plan", "-"), filepath.Join(b.dir, fmt.Sprint("plan-", servers))
		planning.stdin = strings.NewReader(list.String())
		if err := planning.runInto(plan); err != nil {
			return nil, err
		}
		defer os.Remove(plan)
		jobs = append(jobs, b.alone("probe", "--approved-plan", plan, plan).run)
	}
	c, err := medians(b.Runs, jobs...)
	if err != nil {
		return nil, err
	}
	growth := c[0].times(c[1])
	return []row{{
		fmt.Sprintf("probe --approved-plan, %d servers", 30*b.Servers), fmt.Sprintf("%s (%.1fx)", c[0], growth),
		fmt.Sprintf("%d servers: %s", 3*b.Servers, c[1]), linear, growth <= mostGrowth,
	}}, nil
}
