package observe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/sse"
	"mcplumb/pkg/record"
)

// describer writes a record for each frame of captured event streams.
type describer struct {
	output      *record.Writer
	start, last time.Time
	frames      int
}

func describeCaptures(ctx context.Context, opts Options, stdin io.Reader, stdout io.Writer) error {
	if opts.Where != "" {
		return errors.New("--where picks servers, and --raw has none; filter its records with jq")
	}
	d := &describer{output: record.NewWriter(stdout), start: time.Now()}
	d.last = d.start
	err := d.output.Write(record.New(record.KindBegin, nil))
	for _, file := range stream.FilesOrStdin(opts.Files) {
		if err == nil {
			err = d.describeFile(ctx, file, stdin)
		}
	}
	if err == nil && d.frames == 0 && !opts.AllowEmpty {
		err = errors.New("the input holds no frame; pass --allow-empty if that is expected")
	}
	end := record.New(record.KindEnd, record.End{Complete: err == nil && ctx.Err() == nil})
	return cmp.Or(d.output.Write(end), d.output.Flush(), err)
}

func (d *describer) describeFile(ctx context.Context, file string, stdin io.Reader) error {
	opened, err := stream.Open(ctx, file, stdin)
	if err != nil {
		return err
	}
	defer opened.Close()
	source, path := text.NewReader(opened), stream.DisplayName(file)
	parser := sse.Parser{Limit: mcp.MaxPageBytes}
	for buffer := make([]byte, 32<<10); ; {
		n, readErr := source.Read(buffer)
		if err := parser.Feed(buffer[:n], func(frame *sse.Frame) { d.describe(frame, true) }); err != nil {
			return fmt.Errorf("%s: frame %d is over the limit of %d MiB", path, d.frames+1, parser.Limit>>20)
		}
		if errors.Is(readErr, io.EOF) {
			if rest := parser.Rest(); rest != nil {
				d.describe(rest, false)
			}
			return nil
		}
		if readErr != nil {
			return fmt.Errorf("%s: %w", path, readErr)
		}
		if err := d.output.Flush(); err != nil {
			return err
		}
	}
}

func (d *describer) describe(f *sse.Frame, finished bool) {
	now := time.Now()
	d.frames++
	// A write error sticks, and the next flush reports it.
	_ = d.output.Write(record.New(record.KindFrame, record.Frame{
		Index: d.frames, Bytes: f.Bytes, AtMillis: record.Millis(now.Sub(d.start)), GapMillis: record.Millis(now.Sub(d.last)),
		Event: f.IsEvent(), DataLines: f.DataLines, DataBytes: len(f.Data), Comments: f.Comments, UnknownFields: f.UnknownFields,
		HasType: f.HasType, HasID: f.HasID, BadID: f.BadID, HasRetry: f.HasRetry, BadRetry: f.BadRetry,
		LineEnds: f.LineEnds, Finished: finished,
	}))
	d.last = now
}
