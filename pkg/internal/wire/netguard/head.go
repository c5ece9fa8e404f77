package netguard

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"mcplumb/pkg/record"
)

// Node's fetch, which the TypeScript clients use, reads headers and trailers
// below nodeHeaderBytes. Go's client reads trailers below goTrailerBytes.
const (
	nodeHeaderBytes = 16 << 10
	goTrailerBytes  = 4 << 10
)

// quirks collects those of one reply, from net/http's goroutines and its reader's.
type quirks struct {
	mu    sync.Mutex
	signs []record.Sign
}

func (q *quirks) noteIf(seen bool, sign record.Sign) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if seen && !slices.Contains(q.signs, sign) {
		q.signs = append(q.signs, sign)
	}
}

// headConn is an HTTP/1.1 connection that looks at the head of each reply before
// net/http does, which forgives some things that Node refuses, and the reverse.
type headConn struct {
	net.Conn
	// expected is set while the next bytes are the start of a reply.
	expected atomic.Pointer[quirks]
	unread   bytes.Buffer
}

func (c *headConn) Read(p []byte) (int, error) {
	if c.unread.Len() == 0 {
		n, err := c.Conn.Read(p)
		if n == 0 || c.expected.Load() == nil {
			return n, err
		}
		rest := &io.LimitedReader{R: c.Conn, N: maxHeaderBytes}
		first := bytes.NewReader(p[:n])
		in := bufio.NewReaderSize(io.MultiReader(first, rest), 256)
		if err := copyHeads(&c.unread, in, c.expected.Swap(nil)); rest.N <= 0 {
			return 0, failure(record.FailureTooLarge)
		} else if err != nil {
			return 0, err
		}
		body, _ := in.Peek(in.Buffered())
		c.unread.Write(body)
		_, _ = first.WriteTo(&c.unread)
	}
	return c.unread.Read(p)
}

// copyHeads passes over interim replies, such as 103 Early Hints, and copies the head of the final one.
func copyHeads(out *bytes.Buffer, in *bufio.Reader, q *quirks) error {
	for {
		line, err := in.ReadString('\n')
		fields := strings.Fields(line)
		switch {
		case len(fields) > 0 && !strings.HasPrefix(line, "HTTP/") && !strings.HasPrefix("HTTP/", line):
			return failure(record.FailureNotHTTP)
		case err != nil:
			return err
		case len(fields) == 0:
			continue
		}
		out.Reset()
		out.WriteString(line)
		if err := copyHeaders(out, in, q); err != nil || len(fields) < 2 || fields[1][0] != '1' || fields[1] == "101" {
			return err
		}
		q.noteIf(fields[1] == "100", record.SignUnaskedContinue)
	}
}

// copyHeaders leaves a single "Transfer-Encoding: chunked" or none, since net/http takes nothing else.
func copyHeaders(out *bytes.Buffer, in *bufio.Reader, q *quirks) error {
	var lengths int
	var codings []string
	for {
		line, err := in.ReadString('\n')
		if err != nil {
			return err
		}
		if line == "\r\n" || line == "\n" {
			break
		}
		q.noteIf(!strings.HasSuffix(line, "\r\n"), record.SignBareLineFeed)
		name, value, _ := strings.Cut(line, ":")
		if strings.EqualFold(name, "Transfer-Encoding") {
			codings = append(codings, tokens(value)...)
			continue
		}
		if strings.EqualFold(name, "Content-Length") {
			lengths++
		}
		out.WriteString(line)
	}
	q.noteIf(lengths > 1, record.SignRepeatedLength)
	q.noteIf(lengths > 0 && len(codings) > 0, record.SignLengthAndEncoding)
	q.noteIf(len(codings) > 0 && !slices.Equal(codings, []string{"chunked"}), record.SignTransferEncoding)
	if len(codings) > 0 && codings[len(codings)-1] == "chunked" {
		out.WriteString("Transfer-Encoding: chunked\r\n")
	}
	out.WriteString("\r\n")
	return nil
}

// tokens splits a header's list.
func tokens(list string) []string {
	return strings.Fields(strings.ToLower(strings.ReplaceAll(list, ",", " ")))
}

// size counts names and values, as Node does.
func size(header http.Header) (total int) {
	for name, values := range header {
		for _, value := range values {
			total += len(name) + len(value)
		}
	}
	return total
}
