package plan

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/secret"
	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/plan/internal/archive"
	"mcplumb/pkg/record"
)

func (p *planner) readArgument(argument string) {
	if p.stop != nil {
		return
	}
	if argument == "-" {
		p.readStream("stdin", p.streams.In, false)
		return
	}
	info, err := os.Stat(argument)
	switch {
	case err != nil && config.LooksLikeURL(argument):
		entry := p.names.URL(argument)
		entry.Name = cmp.Or(p.opts.Name, entry.Name)
		p.addServer(entry.Server(p.settings))
	case err != nil:
		p.refuseTyped(fmt.Errorf("%s: %w; a URL starts with https://", secret.Argument("", argument, false).Text, errors.Unwrap(err)))
	case info.IsDir():
		p.readFolder(argument)
	case archive.IsArchive(argument) && info.Mode().IsRegular():
		p.readArchive(argument)
	default:
		p.readFile(argument, info)
	}
}

func (p *planner) readFile(name string, info fs.FileInfo) {
	file, err := os.Open(name)
	if err != nil {
		p.refuseTyped(err)
		return
	}
	defer file.Close()
	inherited := name == "/dev/stdin" || strings.HasPrefix(name, "/dev/fd/") // means something else to the next stage
	p.readStream(name, file, info.Mode().IsRegular() && !inherited)
}

// readStream takes records, and lists from a pipe, as they arrive.
func (p *planner) readStream(name string, source io.Reader, regular bool) {
	if !regular {
		source = flushing{stream.Draining(p.ctx, source), p.out}
	}
	input := bufio.NewReader(text.NewReader(source))
	format, head, err := sniff(input)
	whole := io.MultiReader(bytes.NewReader(head), input)
	switch {
	case err != nil:
		p.in.Complain(fmt.Errorf("%s: %w", name, err))
	case format == config.RecordFormat:
		p.readRecords(record.NewReader(whole, name))
	case regular:
		p.readConfig(config.Path{Name: name, Client: p.opts.Client}, true)
	case format == config.ListFormat:
		p.readList(name, whole)
	case len(bytes.TrimSpace(head)) == 0:
		p.say("%s: the input is empty", name)
	default:
		data, err := io.ReadAll(io.LimitReader(whole, document.MaxBytes+1))
		if err != nil {
			p.in.Complain(fmt.Errorf("%s: %w", name, err))
			return
		}
		p.addFile(config.Parse(config.Path{Name: record.UnnamedFile, Client: p.opts.Client}, data), true)
	}
}

// sniff reads until the format shows. Past the first few lines it looks again
// only when the text has doubled, which keeps the work linear.
func sniff(input *bufio.Reader) (format config.Format, head []byte, err error) {
	const eager = 4 << 10
	for next := 0; format == config.UnknownFormat && len(head) <= record.MaxBytes; {
		line, err := input.ReadSlice('\n')
		head = append(head, line...)
		switch {
		case errors.Is(err, io.EOF):
			head = document.WithLineFeeds(head)
			return config.Sniff(head), head, nil
		case errors.Is(err, bufio.ErrBufferFull):
		case err != nil:
			return format, head, err
		case len(head) < eager || len(head) >= next:
			format, next = config.Sniff(head), 2*len(head)
		}
	}
	return format, head, nil
}

// flushing passes on what is ready before each wait for more input.
type flushing struct {
	source io.Reader
	out    *record.Writer
}

func (f flushing) Read(buffer []byte) (int, error) {
	_ = f.out.Flush() // the error sticks, and the next write reports it
	return f.source.Read(buffer)
}

func (p *planner) readList(name string, source io.Reader) {
	for entry, err := range config.List(source) {
		if err != nil {
			p.in.Complain(fmt.Errorf("%s:%w", name, err))
		} else if p.addServer(entry.Server(p.settings)); p.stop != nil {
			return
		}
	}
}

func (p *planner) say(format string, args ...any) {
	cli.Say(p.streams.Err, "plan", fmt.Errorf(format, args...))
}
