package netguard

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"io"
	"slices"

	"github.com/andybalholm/brotli"

	"mcplumb/pkg/record"
)

// decoded undoes a Content-Encoding as Node's fetch does, which takes a name that it does not know for none.
func decoded(body io.Reader, codings []string, q *quirks) (io.Reader, error) {
	const mostCodings = 2 // the server's, and a proxy's
	if len(codings) > mostCodings || slices.Contains(codings, "zstd") {
		return nil, failure(record.FailureEncoding)
	}
	for i, coding := range slices.Backward(codings) {
		if !slices.Contains([]string{"gzip", "x-gzip", "deflate", "br"}, coding) {
			break
		}
		q.noteIf(coding != "gzip" || i > 0, record.SignContentEncoding)
		body = &decoder{coding: coding, source: bufio.NewReader(body), quirks: q}
	}
	return body, nil
}

// decoder needs a source whose errors are already classified, so that the others are its own.
type decoder struct {
	coding string
	source *bufio.Reader
	quirks *quirks
	// member is nil before each compressed stream. Only gzip has several.
	member io.Reader
	ended  bool
}

func (d *decoder) Read(p []byte) (n int, err error) {
	if d.member == nil {
		err = d.open()
	}
	if err == nil {
		if n, err = d.member.Read(p); err == io.EOF {
			d.member, d.ended, err = nil, true, nil
		}
	}
	if _, classified := err.(failure); err == nil || err == io.EOF || classified {
		return n, err
	}
	if err == io.ErrUnexpectedEOF {
		d.quirks.noteIf(true, record.SignRaggedEnd)
		return n, io.EOF
	}
	return n, failure(record.FailureEncoding)
}

func (d *decoder) open() (err error) {
	const zlibMethod = 8
	switch next, peekErr := d.source.Peek(2); {
	case len(next) == 0:
		return peekErr
	case d.ended && (len(next) == 1 || next[0] == 0 || d.coding == "deflate"):
		return io.ErrUnexpectedEOF // padding
	case d.coding == "br":
		d.member = brotli.NewReader(d.source)
	case d.coding == "deflate" && next[0]&0x0f == zlibMethod:
		d.member, err = zlib.NewReader(d.source)
	case d.coding == "deflate":
		d.member = flate.NewReader(d.source)
	default:
		member := new(gzip.Reader)
		d.member, err = member, member.Reset(d.source)
		member.Multistream(false)
	}
	return err
}

// classifying gives every error of a body but io.EOF as a [failure].
type classifying struct{ io.Reader }

func (c classifying) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	if err != nil && err != io.EOF {
		err = failure(classify(err))
	}
	return n, err
}
