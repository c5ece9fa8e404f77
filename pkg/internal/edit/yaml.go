package edit

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"mcplumb/pkg/internal/document"
)

type yamlSyntax struct{}

func (yamlSyntax) parse(text []byte) (*document.Node, *document.Error) {
	return document.ParseYAML(text)
}

func (yamlSyntax) key(key string) string { return YAMLString(key) }

// YAMLString writes a string on one line, in quotes only where YAML needs them.
func YAMLString(s string) string {
	plain, err := yaml.Marshal(s)
	if err != nil || string(plain) != s+"\n" || s == "<<" {
		return quote(s)
	}
	return s
}

func (yamlSyntax) create(value *document.Node) string { return yamlBlock(value) }

func (yamlSyntax) replace(text string, parent, old *place, value *document.Node) []splice {
	if parent.style == bracketed {
		return []splice{{old.Start, old.End, oneLine(value, jsonLabel)}}
	}
	if old.style == scalar && old.Start < old.End && !hasChildren(value) {
		return []splice{{old.Start, old.End, quotedLike(text[old.Start], value)}}
	}
	afterLabel, indent := old.head+len("-"), columnOf(text, old.head)+"  "
	if !parent.isList {
		afterLabel = afterColon(text, old.keys[0].End)
	}
	if parent.isList || !hasChildren(value) {
		return []splice{{afterLabel, old.End, " " + indented(yamlBlock(value), indent)}}
	}
	// The block goes below any comment on the key's line.
	return []splice{{start: afterLabel, end: old.End}, insertAt(lineEnd(text, old.End), indented("\n"+yamlBlock(value), indent))}
}

func quotedLike(first byte, value *document.Node) string {
	switch {
	case !value.Is(document.String):
	case first == '\'' && quote(value.Text) == `"`+value.Text+`"`:
		return "'" + strings.ReplaceAll(value.Text, "'", "''") + "'"
	case first == '\'', first == '"':
		return quote(value.Text)
	}
	return yamlBlock(value)
}

func (s yamlSyntax) insert(text string, parent *place, index int, values ...*document.Node) []splice {
	alone := parent.holding(values)
	if parent.style == bracketed {
		// An empty [] or {} that is alone on its key's line grows into a block.
		rest := strings.TrimSpace(text[parent.End:lineEnd(text, parent.End)])
		if len(parent.children) == 0 && parent.inBlock && len(parent.keys) > 0 && (rest == "" || rest[0] == '#') {
			return s.replace(text, &place{style: lines}, parent, alone)
		}
		return insertInBrackets(text, parent, index, childText(parent, values, jsonLabel))
	}
	indent := columnOf(text, parent.children[0].head)
	if index < len(parent.children) {
		return []splice{insertAt(parent.children[index].head, indented(yamlBlock(alone)+"\n", indent))}
	}
	return []splice{insertAt(lineEnd(text, parent.End), indented("\n"+yamlBlock(alone), indent))}
}

func (yamlSyntax) remove(text string, parent *place, index int) []splice {
	if parent.style == bracketed {
		return removeInBrackets(text, parent, index)
	}
	child, empty := parent.children[index], "{}"
	if parent.isList {
		empty = "[]"
	}
	switch {
	case len(parent.children) == 1 && len(parent.keys) > 0:
		return []splice{insertAt(afterColon(text, parent.keys[0].End), " "+empty), removeLines(text, child.head, child.End)}
	case len(parent.children) == 1:
		return []splice{{child.head, child.End, empty}}
	case !startsLine(text, child.head) && index == 0: // it shares its line with a dash
		return []splice{{start: child.head, end: parent.children[1].head}}
	}
	return []splice{removeLines(text, child.head, child.End)}
}

// columnOf gives the spaces that line a block up with the offset.
func columnOf(text string, offset int) string {
	return strings.Repeat(" ", offset-lineStart(text, offset))
}

func afterColon(text string, keyEnd int) int {
	return keyEnd + strings.IndexByte(text[keyEnd:], ':') + 1
}

func yamlBlock(n *document.Node) string {
	if n.Is(document.String) {
		return YAMLString(n.Text)
	}
	if !hasChildren(n) {
		return oneLine(n, jsonLabel)
	}
	children := make([]string, len(n.Children))
	for i, child := range n.Children {
		label := "- "
		if n.Is(document.Object) && hasChildren(child) {
			label = YAMLString(child.Key) + ":\n  "
		} else if n.Is(document.Object) {
			label = YAMLString(child.Key) + ": "
		}
		children[i] = label + indented(yamlBlock(child), "  ")
	}
	return strings.Join(children, "\n")
}
