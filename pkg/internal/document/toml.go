package document

import (
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"mcplumb/pkg/internal/text"
)

// ParseTOML builds on the library's expression parser, which alone tells where each key stands.
func ParseTOML(data []byte) (*Node, *Error) {
	if len(data) > maxMarkupBytes {
		return nil, tooLarge(maxMarkupBytes)
	}
	tree := tomlTree{lines: text.LineCounter{Data: data}, index: map[tomlKey]*Node{}, defined: map[*Node]bool{}}
	root := &Node{Kind: Object, Line: 1}
	table, depth := root, 1
	var parser unstable.Parser
	for parser.Reset(data); tree.err == nil && parser.NextExpression(); {
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			tree.assign(table, expression, depth)
		} else {
			table, depth = tree.open(root, expression)
		}
	}
	if err, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		// The message may go on to quote the text. The highlight is a slice of data.
		cause := err.Message[:strings.IndexAny(err.Message+":", `:'"`)]
		cause, _, _ = strings.Cut(cause, "U+")
		if strings.Contains(cause, "nested") {
			cause = tooDeep()
		}
		return nil, errorAt(data, cap(data)-cap(err.Highlight), "not valid TOML: "+strings.TrimSpace(cause))
	}
	return root, tree.err
}

type tomlKey struct {
	table *Node
	name  string
}

type tomlTree struct {
	lines   text.LineCounter
	index   map[tomlKey]*Node
	defined map[*Node]bool
	values  int
	err     *Error
}

func (t *tomlTree) fail(cause string) {
	if t.err == nil {
		t.err = errorAt(t.lines.Data, t.lines.Offset(), cause)
	}
}

func (t *tomlTree) add(parent *Node, key string, depth int) *Node {
	if t.values++; t.values > maxValues {
		t.fail(tooMany())
	} else if depth > MaxDepth+1 {
		t.fail(tooDeep())
	}
	n := &Node{Kind: Object, Key: key, Line: t.lines.LineAt(0)}
	parent.Children = append(parent.Children, n)
	return n
}

// descend follows a dotted key, making tables on the way, and says whether its last part is new.
func (t *tomlTree) descend(n *Node, key unstable.Iterator, depth int) (_ *Node, depthAtEnd int, isNew bool) {
	for t.err == nil && key.Next() {
		t.lines.LineAt(int(key.Node().Raw.Offset))
		if items := n.Items(); len(items) > 0 {
			n = items[len(items)-1]
		}
		if !n.Is(Object) {
			t.fail("not valid TOML: a value is used as a table")
		}
		place := tomlKey{n, string(key.Node().Data)}
		depth++
		if isNew = t.index[place] == nil; isNew {
			t.index[place] = t.add(n, place.name, depth)
			t.index[place].KeySpan = tomlSpan(key.Node())
		}
		n = t.index[place]
	}
	return n, depth, isNew
}

func (t *tomlTree) open(root *Node, header *unstable.Node) (*Node, int) {
	table, depth, isNew := t.descend(root, header.Key(), 1)
	if header.Kind == unstable.ArrayTable && (isNew || table.Is(List)) {
		table.Kind = List
		return t.add(table, "", depth+1), depth + 1
	}
	if t.defined[table] || !table.Is(Object) || header.Kind == unstable.ArrayTable {
		t.fail("not valid TOML: a table is defined twice")
	}
	t.defined[table] = true
	return table, depth
}

func (t *tomlTree) assign(table *Node, pair *unstable.Node, depth int) {
	n, depth, isNew := t.descend(table, pair.Key(), depth)
	if !isNew {
		t.fail("not valid TOML: a key is defined twice")
	}
	t.fill(n, pair.Value(), depth)
}

func (t *tomlTree) fill(n *Node, value *unstable.Node, depth int) {
	switch value.Kind {
	case unstable.InlineTable:
		t.defined[n] = true
		for pairs := value.Children(); t.err == nil && pairs.Next(); {
			t.assign(n, pairs.Node(), depth)
		}
	case unstable.Array:
		n.Kind = List
		for items := value.Children(); t.err == nil && items.Next(); {
			t.fill(t.add(n, "", depth+1), items.Node(), depth+1)
		}
	case unstable.String:
		n.Kind, n.Text, n.Span = String, string(value.Data), tomlSpan(value)
	default:
		n.Kind, n.Text, n.Span = Literal, string(value.Data), tomlSpan(value)
	}
}

func tomlSpan(n *unstable.Node) Span {
	return Span{int(n.Raw.Offset), int(n.Raw.Offset + n.Raw.Length)}
}
