package stdio

import (
	"slices"
	"sync"

	"mcplumb/pkg/internal/text"
)

// tailLines is enough for a usage text or a traceback, with the line that came before it.
const tailLines = 200

// tail holds the last lines that a server wrote. It is safe for concurrent use, and enters no record.
type tail struct {
	mu     sync.Mutex
	lines  []string
	frozen bool
}

func (t *tail) add(line []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.frozen || len(line) == 0 {
		return
	}
	t.lines = append(t.lines[max(0, len(t.lines)-tailLines+1):], string(line[:min(len(line), maxRelayedBytes)]))
}

func (t *tail) freeze() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.frozen = true
}

var (
	colour = text.Pattern(`\x1b\[[0-9;]*[mK]`)
	// filler is a stack frame of Node, the JVM or .NET, a mark under a line of source, or a blank line.
	filler = text.Pattern(`^\s+at \S|^[\s^~{}]*$`)
)

// read leaves out colours, and the lines that say nothing of a cause.
func (t *tail) read() (lines []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, line := range t.lines {
		lines = append(lines, colour().ReplaceAllString(line, ""))
	}
	return slices.DeleteFunc(lines, filler().MatchString)
}

// LastLines gives the end of standard error, and of the lines on standard output that are no message. They are not masked.
func (p *Process) LastLines() (logged, stray []string) { return p.logged.read(), p.stray.read() }
