// Package drift lists what changed between two runs on one server, and says
// which changes may break existing callers. Whatever a run did not establish
// is not compared.
package drift

import (
	"strings"
	"unicode/utf8"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/schemadiff"
)

// The bounds on a server's own text, which keep a record within its limit.
const (
	maxValueBytes  = 4 << 10
	maxServerBytes = 1 << 20
)

// changes collects the drift of one server.
type changes struct {
	list      []record.Drift
	textBytes int
}

// Between compares a server with its earlier self.
func Between(before, now *record.Server) []record.Drift {
	if before.Probe == nil || now.Probe == nil {
		return nil
	}
	var c changes
	if guarded, _ := access(before); guarded != 0 {
		if _, open := access(now); open >= guarded {
			c.add(record.Drift{Kind: record.DriftAuthDropped, Message: "The server no longer asks a stranger for authorization."}, true)
		}
	}
	for _, revision := range revisionsOf(now.Probe).droppedSince(revisionsOf(before.Probe)) {
		c.add(record.Drift{Kind: record.DriftRevisionDropped, Subject: revision, Message: "Revision " + revision + " is no longer served."}, true)
	}
	if Listed(before) && Listed(now) {
		c.compareTools(before.Probe, now.Probe)
	}
	c.compareCatalogs(before.Probe, now.Probe)
	return c.list
}

// Listed reports whether a run read all of a server's tools.
func Listed(s *record.Server) bool { return s.Probe != nil && s.Probe.Tools != nil }

// step is a point in a conversation. Zero is none.
type step int

const (
	atHandshake step = iota + 1
	atLists
)

// access says where a client without a credential was turned away, or else how far the run got.
func access(server *record.Server) (guardedAt, openTo step) {
	probe := server.Probe
	anonymous := probe.Credential == nil || !probe.Credential.Sent
	switch {
	case probe.Auth != nil && probe.Connected() && anonymous:
		return atLists, 0
	case probe.Auth != nil:
		return atHandshake, 0
	case !probe.Connected() || probe.CutShort():
		return 0, 0
	case anonymous && server.Plan.Checks != record.LevelBasic:
		return 0, atLists
	}
	return 0, atHandshake
}

func (c *changes) add(d record.Drift, breaking bool) {
	d.Breaking = &breaking
	d.Before, d.After = excerpts(d.Before, d.After)
	if c.textBytes += len(d.Before) + len(d.After); c.textBytes > maxServerBytes {
		d.Before, d.After = "", ""
	}
	// A server chooses the names in these, and so their length.
	for _, text := range []*string{&d.Message, &d.Member, &d.Subject} {
		*text = cut(*text, maxValueBytes/8)
	}
	c.list = append(c.list, d)
}

// addValues adds a change to a JSON member.
func (c *changes) addValues(d record.Drift, before, after *document.Node, breaking bool) {
	show := schemadiff.JSON
	if last := d.Member[strings.LastIndex(d.Member, "/")+1:]; last == "description" || last == "title" {
		show = prose
	}
	if c.textBytes <= maxServerBytes {
		d.Before, d.After = show(before), show(after)
	}
	c.add(d, breaking)
}

func prose(n *document.Node) string {
	if n.Is(document.String) {
		return n.Text
	}
	return schemadiff.JSON(n)
}

// excerpts shortens long values, and keeps the place where they start to differ.
func excerpts(before, after string) (string, string) {
	const context = 200
	if max(len(before), len(after)) <= maxValueBytes {
		return before, after
	}
	shared := 0
	for shared < min(len(before), len(after)) && before[shared] == after[shared] {
		shared++
	}
	if shared > context {
		start := runeStart(before, shared-context)
		before, after = "…"+before[start:], "…"+after[start:]
	}
	return cut(before, maxValueBytes), cut(after, maxValueBytes)
}

func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:runeStart(text, limit)] + "…"
}

func runeStart(text string, offset int) int {
	for offset > 0 && !utf8.RuneStart(text[offset]) {
		offset--
	}
	return offset
}

// differ is false where either run lacks the digest.
func differ(before, now string) bool { return before != "" && now != "" && before != now }

// parse returns nil for an item that is absent, or too deep to read.
func parse(item []byte) *document.Node {
	root, _, _ := document.ParseJSON(item)
	return root
}
