package stream

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/record"
)

const beginLine = `{"v":1,"kind":"begin"}` + "\n"

func serverLine(name string) string {
	return fmt.Sprintf(`{"v":1,"kind":"server","name":%[1]q,"plan":{"transport":"http","decision":"review","digest":%[1]q}}`+"\n", name)
}

func endLine(end record.End) string {
	return string(record.New(record.KindEnd, end).AppendJSON(nil)) + "\n"
}

// framed is a sound stream, or a sound shard.
func framed(shards *record.Shards, names ...string) string {
	stream := beginLine
	for _, name := range names {
		stream += serverLine(name)
	}
	return stream + endLine(record.End{Complete: true, Partial: shards != nil, Servers: new(len(names)), Shards: shards})
}

// follow reads a stream as a stage does.
func follow(stream string) *Frames {
	frames := new(Frames)
	for reader := record.NewReader(strings.NewReader(stream), "in"); ; {
		r, err := reader.Next()
		switch {
		case errors.Is(err, io.EOF):
			return frames
		case err != nil:
			frames.MarkIncomplete()
		case frames.Read(r) == nil && r.Kind == record.KindServer:
			frames.Keep(r)
		}
	}
}

func TestEveryCutIsIncomplete(t *testing.T) {
	first := strings.TrimSpace(framed(nil, "a", "b"))
	var pretty []string
	for line := range strings.SplitSeq(first, "\n") {
		var indented bytes.Buffer
		if err := json.Indent(&indented, []byte(line), "", "  "); err != nil {
			t.Fatal(err)
		}
		pretty = append(pretty, indented.String())
	}
	for _, stream := range []string{first, strings.Join(pretty, "\n")} {
		if end := follow(stream).End(); !end.Complete || end.Partial {
			t.Fatalf("the whole stream gives %+v", end)
		}
		for cut := 1; cut < len(stream); cut++ {
			for _, input := range []string{stream[:cut], first + "\n" + stream[:cut], stream[:cut] + "\n" + first, stream[:cut] + first} {
				if follow(input).End().Complete {
					t.Fatalf("complete after a cut at %d: %s", cut, input)
				}
			}
		}
	}
}

func TestFraming(t *testing.T) {
	shard := func(number, of int, plan string) string {
		return framed(&record.Shards{Have: []int{number}, Of: of, PlanDigest: plan}, fmt.Sprint(number))
	}
	for name, c := range map[string]struct {
		stream            string
		complete, partial bool
	}{
		"two streams":         {framed(nil, "a") + framed(nil, "b"), true, false},
		"no frame":            {serverLine("a"), true, true},
		"only a source":       {`{"v":1,"kind":"source","path":"a"}`, true, true},
		"server behind end":   {framed(nil, "a") + serverLine("b"), true, true},
		"end without begin":   {strings.TrimPrefix(framed(nil, "a"), beginLine), true, true},
		"line dropped":        {strings.Replace(framed(nil, "a", "b"), serverLine("b"), "", 1), true, true},
		"marked partial":      {beginLine + endLine(record.End{Complete: true, Partial: true}), true, true},
		"marked incomplete":   {beginLine + endLine(record.End{}) + framed(nil, "a"), false, false},
		"end of a wrong type": {beginLine + `{"v":1,"kind":"end","complete":"true"}`, false, false},
		"missing shard":       {shard(1, 3, "p") + shard(3, 3, "p"), true, true},
		"shard twice":         {shard(1, 2, "p") + shard(1, 2, "p"), true, true},
		"all and one again":   {shard(1, 2, "p") + shard(2, 2, "p") + shard(2, 2, "p"), true, true},
		"shards of two plans": {shard(1, 2, "p") + shard(2, 2, "q"), true, true},
		"shards of two sizes": {shard(1, 2, "p") + shard(2, 3, "p"), true, true},
		"shard out of range":  {shard(1, 2, "p") + shard(3, 2, "p"), true, true},
		"shard of nothing":    {framed(&record.Shards{}), true, true},
		"filtered shard":      {shard(1, 2, "p") + strings.Replace(shard(2, 2, "p"), serverLine("2"), "", 1), true, true},
	} {
		if end := follow(c.stream).End(); end.Complete != c.complete || end.Partial != c.partial {
			t.Errorf("%s: got %+v", name, end)
		}
	}
}

// record.Shards are merged two at a time, as stages in between would, in a random order.
func TestShardsMergeIntoTheWholePlan(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	names := strings.Split("abcdefg", "")
	whole := PlanDigest(names)
	for range 100 {
		groups := make([][]string, 2+random.IntN(8))
		for _, name := range names {
			i := random.IntN(len(groups))
			groups[i] = append(groups[i], name)
		}
		var merged string
		var held []string
		var end record.End
		for done, i := range random.Perm(len(groups)) {
			end = follow(merged + framed(&record.Shards{Have: []int{i + 1}, Of: len(groups), PlanDigest: whole}, groups[i]...)).End()
			if end.Partial != (done < len(groups)-1) || end.Filtered {
				t.Fatalf("%d of %d shards give %+v", done+1, len(groups), end)
			}
			held = slices.Concat(held, groups[i])
			merged = framed(end.Shards, held...)
		}
		if end.PlanDigest != whole || *end.Servers != len(names) || end.Shards != nil {
			t.Fatalf("all shards give %+v, want the digest %s", end, whole)
		}
	}
	if PlanDigest(names[1:]) == whole || PlanDigest(append(names, "a")) == whole {
		t.Error("the digest ignores a missing or repeated server")
	}
}

func TestFrameKeepsUnknownMembersAndTheStrongestDecision(t *testing.T) {
	const begin = `{"v":1,"kind":"begin","job":7}`
	denied := strings.Replace(serverLine("b"), "review", "deny", 1)
	frames := follow(begin + denied + serverLine("a") + `{"v":1,"kind":"end","complete":true,"note":[1, 2],"summary":{"gate":"fail"}}`)
	end := frames.EndRecord(frames.End())
	if string(frames.Begin().AppendJSON(nil)) != begin || string(end.Get("note")) != "[1, 2]" || string(end.Get("decision")) != `"deny"` {
		t.Errorf("got %s and %s", frames.Begin().AppendJSON(nil), end.AppendJSON(nil))
	}
	if end.Get("summary") != nil || len(frames.Summaries) != 1 || frames.Summaries[0].Gate != record.StatusFail {
		t.Errorf("the summary must be handed to the stage, not repeated: %s", end.AppendJSON(nil))
	}
}

func FuzzEndRecord(f *testing.F) {
	f.Add(serverLine("a") + `{"v":1,"kind":"end","complete":true,"shards":{"have":[1],"of":2},"x":1}`)
	f.Add(framed(nil, "a", "b") + beginLine)
	f.Fuzz(func(t *testing.T, input string) {
		frames := follow(input)
		line := frames.EndRecord(frames.End()).AppendJSON(nil)
		again, err := record.NewReader(bytes.NewReader(line), "in").Next()
		if err != nil || !json.Valid(line) || !bytes.Equal(again.AppendJSON(nil), line) {
			t.Fatalf("%s was not read again as it is: %v", line, err)
		}
	})
}
