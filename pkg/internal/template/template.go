// Package template handles the variable references in a plan's values.
//
// ${NAME} and ${NAME:-default} refer to the environment, and $${ is a literal ${.
package template

import "strings"

// Mask stands in a plan where a secret was withheld.
const Mask = "***"

// Part is a piece of literal text, or a reference when Name is set.
type Part struct {
	// Text is the literal text, or the reference's default.
	Text       string
	Name       string
	HasDefault bool
}

// Parse splits a template. Anything that is not a well-formed reference is text.
func Parse(template string) []Part {
	var parts []Part
	var literal strings.Builder
	flush := func() {
		if literal.Len() > 0 {
			parts = append(parts, Part{Text: literal.String()})
			literal.Reset()
		}
	}
	// No reference starts behind the last brace, and searching there would take quadratic time.
	tail := len(template) - strings.LastIndexByte(template, '}') - 1
	for rest := template; rest != ""; {
		if after, escaped := strings.CutPrefix(rest, "$${"); escaped {
			literal.WriteString("${")
			rest = after
		} else if reference, after, ok := cutReference(rest[:max(0, len(rest)-tail)]); ok {
			flush()
			parts, rest = append(parts, reference), rest[len(rest)-tail-len(after):]
		} else {
			literal.WriteByte(rest[0])
			rest = rest[1:]
		}
	}
	flush()
	return parts
}

func cutReference(s string) (reference Part, rest string, ok bool) {
	inner, ok := strings.CutPrefix(s, "${")
	if !ok {
		return Part{}, "", false
	}
	length := len(inner) - len(strings.TrimLeftFunc(inner, IsNameCharacter))
	reference.Name, rest = inner[:length], inner[length:]
	if !ValidName(reference.Name) {
		return Part{}, "", false
	}
	if rest, reference.HasDefault = strings.CutPrefix(rest, ":-"); reference.HasDefault {
		reference.Text, rest, ok = strings.Cut(rest, "}")
	} else {
		rest, ok = strings.CutPrefix(rest, "}")
	}
	return reference, rest, ok
}

// ValidName reports whether name can stand in a reference.
func ValidName(name string) bool {
	return name != "" && (name[0] < '0' || name[0] > '9') && strings.TrimLeftFunc(name, IsNameCharacter) == ""
}

// IsNameCharacter reports whether r can be part of a variable's name.
func IsNameCharacter(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'A' <= r && r <= 'Z' || 'a' <= r && r <= 'z'
}

// String writes the part in template syntax.
func (p Part) String() string {
	switch {
	case p.Name == "":
		return strings.ReplaceAll(p.Text, "${", "$${")
	case p.HasDefault:
		return "${" + p.Name + ":-" + p.Text + "}"
	}
	return "${" + p.Name + "}"
}

// Expand replaces each reference with what fill gives for it. What was filled
// in is never expanded again.
func Expand(template string, fill func(reference Part) string) string {
	if !strings.Contains(template, "${") {
		return template
	}
	var expanded strings.Builder
	for _, part := range Parse(template) {
		if part.Name == "" {
			expanded.WriteString(part.Text)
		} else {
			expanded.WriteString(fill(part))
		}
	}
	return expanded.String()
}
