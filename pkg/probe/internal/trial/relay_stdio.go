package trial

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"sync"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/stdio"
	"mcplumb/pkg/record"
)

// In place of a stdio server the client starts a pipe, which joins its own standard streams to the
// listener. So the client never sees the server's command line, environment or standard error.

// pipeVariable holds the URL, which an argument would show to other users.
const pipeVariable = "MCPLUMB_RELAY"

// maxMessageBytes bounds a message in either direction.
const maxMessageBytes = 32 << 20

func pipe(address string) error {
	u, err := url.Parse(address)
	if err != nil {
		return err
	}
	conn, err := net.Dial("tcp4", u.Host)
	if err != nil {
		return err
	}
	go func() {
		// Either failure ends the copy below too.
		_, _ = fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: %s\r\n\r\n", u.Path, u.Host)
		_, _ = io.Copy(conn, os.Stdin)
		_ = conn.(*net.TCPConn).CloseWrite()
	}()
	_, err = io.Copy(os.Stdout, conn)
	return err
}

// piped is the listener's end of a pipe.
type piped struct {
	net.Conn
	input   io.Reader
	release func() bool
}

// acceptPipe takes over the request's connection, until ctx ends.
func acceptPipe(ctx context.Context, w http.ResponseWriter) (*piped, error) {
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return nil, err
	}
	return &piped{conn, buffered, context.AfterFunc(ctx, func() { conn.Close() })}, nil
}

func (p *piped) close() {
	p.release()
	p.Close()
}

// eachLine yields lines with their endings, and reports whether one was too long.
func eachLine(r io.Reader, endings string, yield func([]byte)) (tooLong bool) {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxMessageBytes)
	searched := 0
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		end := len(data)
		if i := bytes.IndexAny(data[searched:], endings); i >= 0 {
			end = searched + i + 1
		} else if !atEOF || end == 0 {
			searched = end
			return 0, nil, nil
		}
		searched = 0
		return end, data[:end], nil
	})
	for lines.Scan() {
		yield(lines.Bytes())
	}
	return errors.Is(lines.Err(), bufio.ErrTooLong)
}

// relayCommand starts the server for one pipe. Writes may fail, since either side may go at any time.
func (t *trial) relayCommand(ctx context.Context, w http.ResponseWriter) {
	client, err := acceptPipe(ctx, w)
	if err != nil {
		return
	}
	defer client.close()
	if !t.tap.open(spec.TrialSessions) {
		return
	}
	server, stdin, stdout, err := startPiped(*t.Command)
	if err != nil {
		t.tap.fail(record.RunRelay)
		return
	}
	defer context.AfterFunc(ctx, func() { stdin.Close() })() // the server may have stopped reading
	var reading sync.WaitGroup
	reading.Go(func() {
		defer client.Close()
		if eachLine(stdout, "\n", func(line []byte) {
			t.tap.fromServer(line)
			_, _ = client.Write(t.Blot(line))
		}) {
			t.tap.fail(record.RunRelay)
		}
	})
	var asked []string
	eachLine(client.input, "\n", func(line []byte) {
		message := t.tap.fromClient(bytes.TrimSpace(line))
		asked = append(asked, message.ticket)
		if message.refusal != nil {
			_, _ = client.Write(append(message.refusal, '\n'))
		} else if message.body != nil {
			_, _ = stdin.Write(append(message.body, '\n'))
		}
	})
	t.tap.abandon(asked...)
	stdin.Close()
	server.Stop()
	stdout.Close()
	reading.Wait()
}

func startPiped(command stdio.Command) (server *stdio.Child, stdin, stdout *os.File, err error) {
	theirIn, stdin, inErr := os.Pipe()
	stdout, theirOut, outErr := os.Pipe()
	defer theirIn.Close()
	defer theirOut.Close()
	if err = errors.Join(inErr, outErr); err == nil {
		server, err = stdio.Spawn(command, theirIn, theirOut)
	}
	if err != nil {
		stdin.Close()
		stdout.Close()
	}
	return server, stdin, stdout, err
}
