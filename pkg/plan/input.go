package plan

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/secret"
	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/internal/text"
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
		p.addServer(entry.Server(p.settings))
	case err != nil:
		p.in.Complain(fmt.Errorf("%s: %w; a URL starts with https://", secret.Argument("", argument, false).Text, errors.Unwrap(err)))
	case info.IsDir():
		found, err := config.Discover(argument)
		if len(found) == 0 {
			p.say("%s: no MCP config was found", argument)
		}
		p.readFound(found, err)
	default:
		p.readFile(argument, info)
	}
}

func (p *planner) readFile(name string, info fs.FileInfo) {
	file, err := os.Open(name)
	if err != nil {
		p.in.Complain(err)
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

func (p *planner) readFound(found []string, err error) {
	if err != nil {
		p.in.Complain(err)
	}
	for _, path := range found {
		p.readConfig(config.Path{Name: path, Client: p.opts.Client}, false)
	}
}

func (p *planner) readConfig(path config.Path, named bool) {
	absolute, _ := filepath.Abs(path.Name)
	real := paths.Real(absolute)
	if p.seen[real] || p.stop != nil {
		return
	}
	p.seen[real] = true
	if file, err := config.Load(path); err != nil {
		p.in.Complain(err)
	} else {
		p.addFile(file, named)
	}
}

// addFile passes over a general settings file without servers, unless it was asked for by name.
func (p *planner) addFile(file *config.File, named bool) {
	for _, err := range file.Errors {
		p.in.Complain(err)
	}
	if len(file.Entries) == 0 && len(file.Errors) == 0 && file.Refers == nil {
		if file.General && !named && len(file.Source.Problems) == 0 {
			return
		}
		p.say("%s: the file holds no server", file.Name())
	}
	if len(p.digests)+len(file.Entries) > stream.MaxServers {
		p.stop = fmt.Errorf("%s: %w", file.Name(), errTooMany)
		return
	}
	source := record.New(record.KindSource, file.Source)
	p.admitFramed(record.End{Complete: true}, func() { p.in.Admit(source) })
	p.addSource(file.Source.Path, source)
	for i := 0; i < len(file.Entries) && p.stop == nil; i++ {
		p.addServer(file.Entries[i].Server(p.settings))
	}
	if file.Refers != nil {
		p.readConfig(*file.Refers, true)
	}
}

func (p *planner) say(format string, args ...any) {
	cli.Say(p.streams.Err, "plan", fmt.Errorf(format, args...))
}
