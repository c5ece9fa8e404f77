// Package guess makes up the arguments of a call from what a server lists.
package guess

import (
	"cmp"
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/wire/shape"
)

// anyText is the string that a made-up argument gets.
const anyText = "mcplumb"

// The bounds on made-up arguments, against schemas that refer to themselves.
const (
	maxSampleValues = 200
	maxSampleWidth  = 32
	maxSampleBytes  = 32 << 10
)

// sampler makes the smallest value that a schema is likely to accept.
type sampler struct {
	root gjson.Result
	made int
}

// Arguments makes up the required arguments of an inputSchema, unless it has an example of them all.
func Arguments(schema gjson.Result) map[string]json.RawMessage {
	var arguments map[string]json.RawMessage
	s := &sampler{root: schema}
	if example := schema.Get("examples.0"); example.IsObject() && json.Unmarshal([]byte(example.Raw), &arguments) == nil {
		return arguments
	}
	return s.object(schema)
}

// PromptArguments makes up those that a prompt requires.
func PromptArguments(prompt gjson.Result) map[string]string {
	arguments := map[string]string{}
	for _, argument := range shape.First(maxSampleWidth, prompt.Get("arguments")) {
		if argument.Get("required").Type == gjson.True {
			arguments[argument.Get("name").Str] = anyText
		}
	}
	return arguments
}

func (s *sampler) object(schema gjson.Result) map[string]json.RawMessage {
	members, size := map[string]json.RawMessage{}, 0
	// More may be required by a $ref, or by the first of several choices.
	if other := s.substitute(schema); other.IsObject() && s.made < maxSampleValues {
		s.made++
		members = s.object(other)
		for name := range members {
			if own := schema.Get("properties").Get(gjson.Escape(name)); own.Exists() && !other.Get("properties").Get(gjson.Escape(name)).Exists() {
				members[name] = s.value(own)
			}
		}
	}
	for _, name := range shape.First(maxSampleWidth, schema.Get("required")) {
		if s.made < maxSampleValues && size < maxSampleBytes {
			value := s.value(schema.Get("properties").Get(gjson.Escape(name.Str)))
			members[name.Str] = value
			size += len(value)
		}
	}
	return members
}

func (s *sampler) value(schema gjson.Result) json.RawMessage {
	s.made++
	if s.made > maxSampleValues {
		return json.RawMessage("null")
	}
	for _, given := range []string{"const", "examples.0", "example", "default", "enum.0"} {
		if value := schema.Get(given); value.Exists() && value.Type != gjson.Null {
			return json.RawMessage(value.Raw)
		}
	}
	if other := s.substitute(schema); other.Exists() && (!schema.Get("type").Exists() || schema.Get(`\$ref`).Exists()) {
		return s.value(other)
	}
	switch {
	case shape.HasType(schema, "object"):
		encoded, _ := json.Marshal(s.object(schema)) // its members are valid JSON
		return encoded
	case shape.HasType(schema, "array"):
		item := "," + string(s.value(schema.Get("items")))
		count := min(max(schema.Get("minItems").Int(), 0), int64(maxSampleBytes/len(item)), maxSampleWidth)
		return json.RawMessage("[" + strings.TrimPrefix(strings.Repeat(item, int(count)), ",") + "]")
	case shape.HasType(schema, "integer"), shape.HasType(schema, "number"):
		return json.RawMessage(strconv.FormatFloat(sampleNumber(schema), 'f', -1, 64))
	case shape.HasType(schema, "boolean"):
		return json.RawMessage("false")
	case schema.Get("type").Str == "null":
		return json.RawMessage("null")
	}
	return json.RawMessage(strconv.Quote(sampleString(schema)))
}

// substitute is the schema that a local $ref names, or the first of several choices.
func (s *sampler) substitute(schema gjson.Result) gjson.Result {
	if pointer, local := strings.CutPrefix(schema.Get(`\$ref`).Str, "#/"); local {
		target := s.root
		for step := range strings.SplitSeq(pointer, "/") {
			target = target.Get(gjson.Escape(step))
		}
		return target
	}
	for _, choices := range []string{"anyOf.0", "oneOf.0", "allOf.0"} {
		if first := schema.Get(choices); first.Exists() {
			return first
		}
	}
	return gjson.Result{}
}

func sampleNumber(schema gjson.Result) float64 {
	const largest = 1 << 53
	low, high := float64(-largest), float64(largest)
	if bound := schema.Get("minimum"); bound.Type == gjson.Number {
		low = bound.Num
	} else if bound := schema.Get("exclusiveMinimum"); bound.Type == gjson.Number {
		low = math.Floor(bound.Num) + 1
	}
	if bound := schema.Get("maximum"); bound.Type == gjson.Number {
		high = bound.Num
	} else if bound := schema.Get("exclusiveMaximum"); bound.Type == gjson.Number {
		high = math.Ceil(bound.Num) - 1
	}
	return max(min(max(cmp.Or(schema.Get("multipleOf").Num, 1), low), high, largest), -largest)
}

func sampleString(schema gjson.Result) string {
	formatted := map[string]string{
		"date": "2025-01-01", "date-time": "2025-01-01T00:00:00Z", "time": "00:00:00Z", "duration": "PT1S",
		"email": "mcplumb@example.invalid", "hostname": "example.invalid", "uri": "https://example.invalid/",
		"uuid": "00000000-0000-4000-8000-000000000000", "ipv4": "127.0.0.1", "ipv6": "::1",
	}
	if sample, known := formatted[schema.Get("format").Str]; known {
		return sample
	}
	length := max(int64(len(anyText)), schema.Get("minLength").Int())
	if longest := schema.Get("maxLength"); longest.Exists() {
		length = min(length, max(longest.Int(), 0))
	}
	length = min(length, 1<<10)
	return strings.Repeat(anyText, int(length))[:length]
}
