package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// pipeline is commands joined by pipes. No shell runs it, so none is timed.
type pipeline struct {
	commands [][]string
	stdin    io.Reader
	stdout   io.Writer
	// worstCode is the highest exit code that is no error.
	worstCode int
}

// cost is what one run took. Linux starts a child's peak at its parent's, so
// this process stays small: it streams its data, and its servers run apart.
type cost struct {
	// processor is the user and system time of all the commands.
	wall, processor time.Duration
	// peakMB is the resident memory of the hungriest command, and totalMB the sum of all peaks.
	peakMB, totalMB float64
	hungriest       string
}

func (p pipeline) run() (cost, error) {
	began := time.Now()
	started, err := p.start()
	var c cost
	for _, cmd := range started {
		waitErr := cmd.Wait()
		name := filepath.Base(cmd.Path)
		if code := cmd.ProcessState.ExitCode(); code < 0 || code > p.worstCode {
			err = errors.Join(err, fmt.Errorf("%s: %w", name, waitErr))
		}
		c.processor += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		mb := peakMB(cmd.ProcessState)
		c.totalMB += mb
		if mb > c.peakMB {
			c.peakMB, c.hungriest = mb, name
		}
	}
	c.wall = time.Since(began)
	return c, err
}

// runInto writes the output to a file.
func (p pipeline) runInto(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	p.stdout = file
	_, err = p.run()
	return errors.Join(err, file.Close())
}

func (p pipeline) start() (started []*exec.Cmd, err error) {
	stdin := p.stdin
	for i, argv := range p.commands {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, p.stdout, os.Stderr
		if i < len(p.commands)-1 {
			reader, writer, err := os.Pipe()
			if err != nil {
				return started, err
			}
			defer reader.Close()
			defer writer.Close()
			cmd.Stdout, stdin = writer, reader
		}
		if err := cmd.Start(); err != nil {
			return started, err
		}
		started = append(started, cmd)
	}
	return started, nil
}

func peakMB(state *os.ProcessState) float64 {
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return peak / 1e6
}

// medians runs the jobs in turn, so that a busy moment hits all alike. It gives
// each job's median times, with the most memory that any of its runs took.
func medians(runs int, jobs ...func() (cost, error)) ([]cost, error) {
	samples := make([][]cost, len(jobs))
	for range runs {
		for i, job := range jobs {
			c, err := job()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], c)
		}
	}
	result := make([]cost, len(jobs))
	for i, costs := range samples {
		slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
		result[i] = slices.MaxFunc(costs, func(a, b cost) int { return cmp.Compare(a.peakMB, b.peakMB) })
		result[i].wall = costs[runs/2].wall
		slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.processor, b.processor) })
		result[i].processor = costs[runs/2].processor
	}
	return result, nil
}

func (c cost) String() string {
	if c.wall < time.Second {
		return fmt.Sprintf("%.1f ms", c.wall.Seconds()*1000)
	}
	return fmt.Sprintf("%.2f s", c.wall.Seconds())
}

// times says how many times as long as other c took.
func (c cost) times(other cost) float64 { return float64(c.wall) / float64(other.wall) }

func (c cost) memory() string { return fmt.Sprintf("%.0f MB (%s)", c.peakMB, c.hungriest) }

func (c cost) peakMiB() float64 { return c.peakMB * 1e6 / (1 << 20) }
