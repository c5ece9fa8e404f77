package lists

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/jq"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/internal/wire/shape"
	"mcplumb/pkg/record"
)

// The bounds on a recorded catalog, which keep its record within what a stage reads.
const (
	maxKeptTools    = 3 << 20
	maxKeptOthers   = 512 << 10
	maxKeptGreeting = 128 << 10
	maxKeptDepth    = 100
)

// keptItems is what --record-catalog keeps of one list.
type keptItems struct {
	items []json.RawMessage
	bytes int
	cut   bool
}

func (k *keptItems) add(item gjson.Result, room int, mask func(string) string) {
	kept := keep(item, room-k.bytes, mask)
	if kept == nil {
		k.cut = true
		return
	}
	k.items = append(k.items, kept)
	k.bytes += len(kept)
}

// keep returns a masked, compact copy of an object, or nil when it does not fit.
func keep(value gjson.Result, room int, mask func(string) string) json.RawMessage {
	if !value.IsObject() || len(value.Raw) > 4*room || text.NestedDeeper([]byte(value.Raw), maxKeptDepth) {
		return nil
	}
	if kept := maskedJSON(value, mask); len(kept) <= room {
		return kept
	}
	return nil
}

// maskedJSON decodes each string, so that no escape can hide a credential from mask.
func maskedJSON(value gjson.Result, mask func(string) string) []byte {
	return shape.Rewrite(nil, "", value, func(out []byte, _ string, scalar gjson.Result) []byte {
		plain := scalar.Raw
		if scalar.Type == gjson.String {
			plain = scalar.Str
		}
		if masked := mask(plain); masked != plain || strings.Contains(scalar.Raw, `\u`) { // jq refuses half a surrogate pair
			quoted, _ := json.Marshal(masked) // a string always encodes
			return append(out, quoted...)
		}
		return append(out, scalar.Raw...)
	})
}

// Catalog returns nil without --record-catalog. The lists were asked for if listed is true.
func (r *Reader) Catalog(listed bool) *record.Catalog {
	if !r.options.RecordCatalog {
		return nil
	}
	greeting := r.conversation.Greeting()
	catalog := &record.Catalog{
		Instructions: r.options.Mask(greeting.Get("instructions").Str),
		Capabilities: keep(greeting.Get("capabilities"), maxKeptGreeting, r.options.Mask),
	}
	catalog.Truncated = len(catalog.Instructions) > maxKeptGreeting || catalog.Capabilities == nil
	if len(catalog.Instructions) > maxKeptGreeting {
		catalog.Instructions = ""
	}
	items := func(member string) []json.RawMessage {
		l := r.listingOf(member)
		catalog.Truncated = catalog.Truncated || l.kept.cut || l.facts != nil && l.facts.Pages > 0 && !l.whole()
		if l.kept.items == nil && r.known(l, listed) {
			return []json.RawMessage{}
		}
		return l.kept.items
	}
	catalog.Tools = items("tools")
	catalog.Prompts = items("prompts")
	catalog.ResourceTemplates = items("resourceTemplates")
	return catalog
}

// known reports whether all of a list's items are known, which may be because there are none.
func (r *Reader) known(l *listing, listed bool) bool {
	return l.whole() || listed && !r.conversation.Declares(l.capability)
}

// Summary describes the catalog without its text. The lists were asked for if listed is true.
func (r *Reader) Summary(listed bool) *record.CatalogSummary {
	greeting := r.conversation.Greeting()
	instructions := greeting.Get("instructions").Str
	digest := func(member string) string {
		l := r.listingOf(member)
		if !r.known(l, listed) {
			return ""
		}
		return shortDigest([]byte(strings.Join(slices.Sorted(slices.Values(l.digests)), "")))
	}
	summary := &record.CatalogSummary{
		InstructionsDigest: shortDigest([]byte(instructions)),
		InstructionsLength: utf8.RuneCountInString(instructions),
		CapabilitiesDigest: shortDigest(canonical(greeting.Get("capabilities"))),
		PromptsDigest:      digest("prompts"),
		TemplatesDigest:    digest("resourceTemplates"),
	}
	if r.tools.tokens > 0 || r.known(r.listingOf("tools"), listed) {
		summary.Tokens = r.tools.tokens + estimateTokens(instructions)
	}
	return summary
}

func nameDigest(item gjson.Result) string { return record.Digest([]byte(item.Get("name").Str)) }

// shortDigest keeps 128 bits, which no one can forge either, so that a fleet's records stay small.
func shortDigest(data []byte) string { return strings.TrimPrefix(record.Digest(data), "sha256:")[:32] }

const maxCanonicalBytes = 128 << 10

// canonical sorts keys, so that a digest does not change with their order.
func canonical(value gjson.Result) []byte {
	if len(value.Raw) > maxCanonicalBytes { // decoding takes many times the size
		return []byte(value.Raw)
	}
	decoded, _ := jq.Decode([]byte(value.Raw)) // an absent value is null
	sorted, _ := json.Marshal(decoded)         // what was just decoded encodes
	return sorted
}
