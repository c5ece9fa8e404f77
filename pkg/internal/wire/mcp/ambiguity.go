package mcp

import (
	"bytes"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// ambiguities finds what JSON parsers disagree about, in one pass over valid JSON.
func ambiguities(data []byte) (repeatedName, loneSurrogate bool) {
	var open []map[string]bool // the member names of each enclosing object
	var last []byte            // the latest string
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '{':
			open = append(open, map[string]bool{})
		case '}':
			open = open[:len(open)-1]
		case '"':
			length, lone := scanString(data[i+1:])
			last = data[i : i+length+2]
			loneSurrogate = loneSurrogate || lone
			i += length + 1
		case ':':
			names, name := open[len(open)-1], gjson.ParseBytes(last).Str
			repeatedName = repeatedName || names[name]
			if len(names) < maxRemembered {
				names[name] = true
			}
		}
	}
	return repeatedName, loneSurrogate
}

// scanString takes what follows an opening quote, and returns the length up to the closing one.
func scanString(data []byte) (length int, loneSurrogate bool) {
	const escapeLength = len(`\u0000`)
	for i := 0; ; {
		i += bytes.IndexAny(data[i:], `"\`)
		if data[i] == '"' {
			return i, loneSurrogate
		}
		switch first := escapedRune(data[i:]); {
		case !utf16.IsSurrogate(first):
			i += 2
		case utf16.DecodeRune(first, escapedRune(data[i+escapeLength:])) != utf8.RuneError:
			i += 2 * escapeLength
		default:
			loneSurrogate = true
			i += escapeLength
		}
	}
}

// escapedRune returns 0 unless data begins with \u.
func escapedRune(data []byte) rune {
	digits, found := bytes.CutPrefix(data, []byte(`\u`))
	if !found {
		return 0
	}
	code, _ := strconv.ParseUint(string(digits[:4]), 16, 16)
	return rune(code)
}
