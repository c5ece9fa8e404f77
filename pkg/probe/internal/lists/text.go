package lists

import (
	"slices"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/injection"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/shape"
	"mcplumb/pkg/record"
)

var textRequirements = map[injection.Kind]spec.Requirement{
	injection.TagCharacters:   spec.TextTagCharacters,
	injection.BidiOverride:    spec.TextBidiOverride,
	injection.TerminalEscape:  spec.TextTerminalEscape,
	injection.ZeroWidth:       spec.TextZeroWidth,
	injection.Override:        spec.TextOverride,
	injection.Conceal:         spec.TextConceal,
	injection.ReadCredentials: spec.TextReadCredentials,
	injection.Exfiltrate:      spec.TextExfiltrate,
}

// protocolKeys may appear in a pointer, since they tell nothing about the server.
var protocolKeys = []string{
	"name", "title", "description", "annotations", "arguments", "inputSchema", "outputSchema", "uri", "uriTemplate", "_meta",
	"properties", "items", "anyOf", "oneOf", "allOf", "$defs", "definitions", "enum", "const", "default", "examples",
}

// checkGreeting checks the text of the handshake's result.
func (r *Reader) checkGreeting() {
	c, method := r.conversation, "initialize"
	if c.Modern {
		method = "server/discover"
	}
	origin := record.Deviation{Method: method}
	check := func(pointer string, value gjson.Result) {
		checkText("", value, r.within(value, c.Place(method, pointer), origin))
	}
	check("/result/instructions", c.Greeting().Get("instructions"))
	check("/result/serverInfo", c.ServerInfo())
}

// checkText looks for poisoned text in every key and string, since a model is shown them all.
// The key is the one that the value stands under, or "".
func checkText(key string, value gjson.Result, at shape.Place) {
	if value.Type == gjson.String {
		checkString(key, value.Str, at)
	}
	shape.Each(value, func(i int, memberKey string, member gjson.Result) {
		switch {
		case value.IsArray():
			checkText(key, member, at.AtIndex(i))
		case key != "properties" && slices.Contains(protocolKeys, memberKey):
			checkText(memberKey, member, at.At(memberKey))
		default:
			checkString("", memberKey, at.AtKey(i))
			checkText(memberKey, member, at.AtKey(i))
		}
	})
}

func checkString(key, text string, at shape.Place) {
	// A tool that drives a terminal has escapes among its values.
	isValue := key == "enum" || key == "const" || key == "default" || key == "examples"
	found := injection.Find(text)
	if key != "pattern" { // which may well list the characters that it refuses
		found = append(found, injection.Hidden(text)...)
	}
	for _, match := range found {
		if match.Kind != injection.TerminalEscape || !isValue {
			at.Breaks(textRequirements[match.Kind])
		}
	}
}
