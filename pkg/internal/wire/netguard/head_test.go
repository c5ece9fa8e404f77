package netguard

import (
	"io"
	"net"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// piecemeal delivers its text a few bytes at a time.
type piecemeal struct {
	net.Conn
	text io.Reader
	most int
}

func (c piecemeal) Read(p []byte) (int, error) { return c.text.Read(p[:min(len(p), c.most)]) }

func readHead(text string, most int) (string, *quirks, error) {
	conn, q := &headConn{Conn: piecemeal{text: strings.NewReader(text), most: most}}, new(quirks)
	conn.expected.Store(q)
	read, err := io.ReadAll(conn)
	return string(read), q, err
}

func TestSoundReplyPassesUnchanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		reply := "HTTP/1.1 200 OK\r\n" + rapid.StringMatching(`(X-[a-z]{1,9}: [ -~]{0,190}\r\n){0,5}`).Draw(t, "headers") + "\r\n" +
			rapid.StringMatching(`(?s).{0,900}`).Draw(t, "body")
		if got, q, err := readHead(reply, rapid.IntRange(1, 2000).Draw(t, "most")); got != reply || err != nil || q.signs != nil {
			t.Fatalf("got %q, %v, %v", got, q.signs, err)
		}
	})
}

func TestAnyHeadIsReadAlikeInAnyPieces(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"HTTP/1.1", " ", "100", "200", "\r\n", "\n", "Content-Length:", "Transfer-Encoding:", "chunked", ",", "x"})
	rapid.Check(t, func(t *rapid.T) {
		text := "HTTP/1.1" + strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "")
		whole, _, wholeErr := readHead(text, len(text))
		if got, _, err := readHead(text, 1); got != whole || err != wholeErr {
			t.Fatalf("%q, %v in pieces, and %q, %v whole", got, err, whole, wholeErr)
		}
	})
}
