package trial

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// callOutcome compares what the server answered with what the client told the model.
func callOutcome(seen traffic, told gjson.Result) record.RunCall {
	switch {
	case !seen.called:
		return record.RunCallNotSent
	case !seen.result.Exists():
		return record.RunCallNoResult
	}
	var prose []string
	for _, block := range seen.result.Get("content").Array() {
		// A server may send a bare string where a block is due.
		prose = append(prose, pieces(cmp.Or(block.Get("text").Str, block.Get("resource.text").Str, block.Str))...)
	}
	var structured []string
	if content := seen.result.Get("structuredContent"); content.Type != gjson.Null {
		structured = pieces(content.Raw)
	}
	if len(prose) == 0 {
		prose, structured = structured, nil
	}
	heard := plain(strings.Join(leaves(told), " "))
	all, some := found(heard, prose)
	allStructured, someStructured := found(heard, structured)
	switch {
	case len(prose) == 0:
		return record.RunCallNoText
	case all:
		return record.RunCallWhole
	case allStructured && len(structured) > 0:
		return record.RunCallStructured
	// A client may put a long result in its home, and tell the model only where.
	case some || someStructured || strings.Contains(told.Raw, folderPrefix):
		return record.RunCallPartial
	}
	return record.RunCallLost
}

// found looks for a few hundred of the pieces, evenly spread.
func found(heard string, pieces []string) (all, some bool) {
	// Shorter pieces turn up in any error message.
	const looks, telling = 300, 4
	all = true
	for i := len(pieces) - 1; i >= 0; i -= max(min(len(pieces)/looks, i), 1) {
		there := strings.Contains(heard, pieces[i])
		all, some = all && there, some || there && len(pieces[i]) >= telling
	}
	return all, some
}

// pieces cuts a text into parts that survive when a client wraps it, or writes its JSON out again.
func pieces(s string) (parts []string) {
	const size = 60
	values := []string{s}
	if document := parse([]byte(s)); document.Type == gjson.JSON {
		values = leaves(document)
	}
	for _, value := range values {
		for line := range strings.Lines(value) {
			for chunk := range slices.Chunk([]byte(plain(line)), size) {
				parts = append(parts, string(chunk))
			}
		}
	}
	return parts
}

var escapes = text.Pattern(`\\+(u[0-9a-fA-F]{4}|[bfnrt])`)

// plain keeps the letters and digits, which are the same however often a text was quoted as JSON.
func plain(s string) string {
	s = escapes().ReplaceAllStringFunc(s, func(escape string) string {
		return gjson.Parse(`"` + escape[strings.LastIndexByte(escape, '\\'):] + `"`).Str
	})
	return strings.Map(func(r rune) rune {
		// What lies beyond 16 bits is escaped as two halves, which are not joined here.
		if r <= 0xffff && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return -1
	}, s)
}

// leaves lists the strings and numbers in a value. A string that holds JSON also gives its own.
func leaves(value gjson.Result) (all []string) {
	switch value.Type {
	case gjson.JSON:
		value.ForEach(func(_, member gjson.Result) bool {
			all = append(all, leaves(member)...)
			return true
		})
	case gjson.String:
		if inner := parse([]byte(value.Str)); inner.Type == gjson.JSON {
			return leaves(inner)
		}
		all = append(all, value.Str)
	case gjson.Number:
		// 1.0 and 1 are one number, and a client may round a long one.
		whole, _, _ := strings.Cut(value.Raw, ".")
		all = append(all, whole[:min(len(whole), 15)])
	}
	return all
}
