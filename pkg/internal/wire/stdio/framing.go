package stdio

import (
	"context"
	"fmt"
	"strings"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/mcp"
)

// Some servers frame their messages as language servers do, with a
// Content-Length header and no newline. MCP clients cannot talk to them.

func isLengthHeader(line []byte) bool {
	const header = "Content-Length:"
	return len(line) > len(header) && strings.EqualFold(string(line[:len(header)]), header)
}

func (p *Process) frame(message []byte) []byte {
	if !p.sendsHeaders.Load() {
		return append(message, '\n')
	}
	// The server may take the first header for part of the line that it was sent before.
	return fmt.Appendf(nil, "Content-Length: %d\r\nContent-Length: %[1]d\r\n\r\n%s", len(message), message)
}

// TryHeaders finds out whether a server that has stayed silent waits for a
// Content-Length header. The conversation is of no use afterwards.
func (p *Process) TryHeaders(ctx context.Context) {
	if p.wroteOutput.Load() || p.port != 0 {
		return
	}
	p.sendsHeaders.Store(true)
	// No newline ends this message, so a server that reads lines cannot answer it.
	era, _ := p.Conversation.Initialize(ctx, spec.Rev20251125, mcp.Call{})
	p.needsHeaders = era.Revision != "" || p.wroteHeaders.Load()
}
