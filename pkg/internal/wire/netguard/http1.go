package netguard

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"net"
	"net/http"
	"sync"
	"syscall"

	"mcplumb/pkg/record"
)

// http1Conn makes requests on the caller's goroutine. http.Transport starts three
// more for each connection, which costs more than the few requests it carries here.
type http1Conn struct {
	// socket lies under any TLS. It is the only part that another goroutine may touch.
	socket net.Conn
	out    *bufio.Writer
	in     *bufio.Reader
	// limit is what in reads from. It bounds a reply's headers.
	limit io.LimitedReader
}

func newHTTP1Conn(conn, socket net.Conn) *http1Conn {
	const usualRequest = 1 << 10
	c := &http1Conn{socket: socket, out: bufio.NewWriterSize(conn, usualRequest), limit: io.LimitedReader{R: conn}}
	c.in = bufio.NewReader(&c.limit)
	return c
}

// roundTrip hands the connection to pool once the reply has been read to its end.
// It closes it when that does not happen, or pool is nil.
func (c *http1Conn) roundTrip(request *http.Request, pool *http1Pool) (*http.Response, error) {
	request.Close = pool == nil
	body := &http1Body{conn: c, detach: context.AfterFunc(request.Context(), func() { c.socket.Close() })}
	sendErr := request.Write(c.out)
	if sendErr == nil {
		sendErr = c.out.Flush()
	}
	// A server may refuse a request before it has read all of it.
	reply, err := c.readHeaders(request)
	if err != nil {
		body.Close()
		return nil, err
	}
	if sendErr == nil && !reply.Close && reply.StatusCode >= http.StatusOK {
		body.pool = pool
	}
	body.content, reply.Body = reply.Body, body
	return reply, nil
}

// readHeaders passes over interim replies, such as 103 Early Hints.
func (c *http1Conn) readHeaders(request *http.Request) (*http.Response, error) {
	c.limit.N = maxHeaderBytes
	for {
		reply, err := http.ReadResponse(c.in, request)
		switch {
		case err != nil && c.limit.N <= 0:
			return nil, failure(record.FailureTooLarge)
		case err != nil:
			return nil, err
		case reply.StatusCode/100 != 1 || reply.StatusCode == http.StatusSwitchingProtocols:
			c.limit.N = math.MaxInt64
			return reply, nil
		}
	}
}

// quiet reports whether the server has neither closed the connection nor sent anything since its last reply.
func (c *http1Conn) quiet() (quiet bool) {
	socket, isSocket := c.socket.(syscall.Conn)
	if !isSocket || c.in.Buffered() > 0 {
		return false
	}
	raw, err := socket.SyscallConn()
	if err != nil {
		return false
	}
	err = raw.Control(func(fd uintptr) {
		_, err := syscall.Read(int(fd), make([]byte, 1))
		quiet = errors.Is(err, syscall.EAGAIN)
	})
	return quiet && err == nil
}

type http1Body struct {
	content io.Reader
	conn    *http1Conn
	pool    *http1Pool
	// detach frees the connection from the request's context. It returns false when that has closed it.
	detach func() bool
}

func (b *http1Body) Read(p []byte) (int, error) {
	n, err := b.content.Read(p)
	if err == io.EOF && b.pool != nil && b.detach() {
		b.pool.put(b.conn)
	}
	return n, err
}

func (b *http1Body) Close() error {
	if b.detach() {
		return b.conn.socket.Close()
	}
	return nil
}

// http1Pool holds the idle connections to a site without TLS.
type http1Pool struct {
	mu   sync.Mutex
	idle []*http1Conn
}

// take returns the connection that was used last, or nil when none is left open.
func (p *http1Pool) take() *http1Conn {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.idle) > 0 {
		conn := p.idle[len(p.idle)-1]
		p.idle = p.idle[:len(p.idle)-1]
		if conn.quiet() {
			return conn
		}
		conn.socket.Close()
	}
	return nil
}

func (p *http1Pool) put(conn *http1Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, conn)
}

func (p *http1Pool) closeIdle() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, conn := range p.idle {
		conn.socket.Close()
	}
	p.idle = nil
}

// batchedConn holds writes back until the next read, so that the end of a
// TLS handshake and the request leave in one packet.
type batchedConn struct {
	net.Conn
	unsent bytes.Buffer
}

func (c *batchedConn) Write(p []byte) (int, error) { return c.unsent.Write(p) }

func (c *batchedConn) Read(p []byte) (int, error) {
	_, _ = c.unsent.WriteTo(c.Conn) // what the server has sent, or the same error, comes with the read
	return c.Conn.Read(p)
}
