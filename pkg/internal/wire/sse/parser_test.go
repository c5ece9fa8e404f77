package sse

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"
)

func parse(input string, chunk int) (frames []Frame, p *Parser) {
	p = &Parser{Limit: 1 << 20}
	for rest := []byte(input); len(rest) > 0; rest = rest[min(chunk, len(rest)):] {
		_ = p.Feed(rest[:min(chunk, len(rest))], func(f *Frame) { frames = append(frames, *f) })
	}
	return frames, p
}

func TestParsing(t *testing.T) {
	for _, c := range []struct {
		input, data, lastID string
		events              int
		retry               time.Duration
		unfinished          bool
	}{
		{input: "id: 1\ndata:\n\n", lastID: "1", events: 1},
		{input: ": hi\n\n\n\n"},
		{input: "data: a\rdata:  b\r\r", data: "a\n b", events: 1},
		{input: "\ufeffdata: a\r\ndata\r\n\r\n", data: "a\n", events: 1},
		{input: "id: 1\n\nid: x\x00y\ndata: a\n\n", data: "a", lastID: "1", events: 2},
		{input: "id: 1\n\nid\n\n", events: 2},
		{input: "id: 2\ndata: a\n", unfinished: true},
		{input: "da", unfinished: true},
		{input: ": keep-al"},
		{input: "Data: a\n\n"},
		{input: "retry: 15\nretry: 1.5\nretry:\n", retry: 15 * time.Millisecond},
		{input: "retry: 99999999999999999999999\n", retry: maxRetry},
	} {
		frames, p := parse(c.input, 1)
		data, events := "", 0
		for _, f := range frames {
			if data += string(f.Data); f.IsEvent() {
				events++
			}
		}
		if data != c.data || events != c.events || p.LastID != c.lastID || p.Retry != c.retry || p.MidEvent() != c.unfinished {
			t.Errorf("%q: data %q, %d events, id %q, retry %v, unfinished %v", c.input, data, events, p.LastID, p.Retry, p.MidEvent())
		}
	}
}

func TestLimitIsPerFrame(t *testing.T) {
	p := &Parser{Limit: 16}
	if err := p.Feed([]byte(strings.Repeat("data: x\n\n", 10)), func(*Frame) {}); err != nil {
		t.Errorf("small frames: %v", err)
	}
	if err := p.Feed([]byte(strings.Repeat(": x\n", 5)), func(*Frame) {}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a large frame: %v", err)
	}
}

func sameInAnyChunks(t *testing.T, input string, chunk int) {
	whole, a := parse(input, len(input)+1)
	pieces, b := parse(input, chunk)
	if !reflect.DeepEqual(whole, pieces) || a.LastID != b.LastID || a.MidEvent() != b.MidEvent() {
		t.Fatalf("%q reads differently in chunks of %d:\n%+v\n%+v", input, chunk, whole, pieces)
	}
}

func TestChunksDoNotMatter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"data", "id", "event", "retry", ":", " ", "x", "1", "\n", "\n", "\r", "\r\n", "\ufeff", "\x00"}
	for range 3000 {
		var input strings.Builder
		for range random.IntN(30) {
			input.WriteString(pieces[random.IntN(len(pieces))])
		}
		sameInAnyChunks(t, input.String(), 1+random.IntN(5))
	}
}

func FuzzParser(f *testing.F) {
	f.Add("\ufeffid: 1\r\ndata: a\rretry: 5\n\n: x", uint8(2))
	f.Fuzz(func(t *testing.T, input string, chunk uint8) { sameInAnyChunks(t, input, int(chunk)+1) })
}
