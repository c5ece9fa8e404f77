package edit

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/text"
)

type tomlSyntax struct{}

// tomlTable is a table that headers or dotted keys spell out, perhaps in several parts of the file.
type tomlTable struct {
	path Path
	// statements are the headers and pairs at or below it.
	statements []document.Span
	// lastOwn is the end of its last pair or of its header, or zero with neither. A new pair goes there.
	lastOwn  int
	hasPairs bool
	// prefix is the dotted key that leads to it from the header above lastOwn.
	prefix Path
}

func (tomlSyntax) parse(text []byte) (*document.Node, *document.Error) {
	return document.ParseTOML(text)
}

func (tomlSyntax) outline(text string, _ *document.Node) *place {
	root := &place{style: lines, table: new(tomlTable)}
	section := []*place{root}
	var parser unstable.Parser
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		expression := parser.Expression()
		if expression.Kind != unstable.KeyValue {
			section = descend([]*place{root}, expression.Key())
			header := section[len(section)-1]
			key := header.keys[len(header.keys)-1]
			header.table.lastOwn = key.End
			noteStatement(section, key)
			continue
		}
		chain := outlinePair(text, slices.Clone(section), expression)
		pair := chain[len(chain)-1]
		noteStatement(chain, document.Span{Start: pair.head, End: pair.End})
		for _, p := range chain[len(section)-1 : len(chain)-1] {
			p.table.lastOwn, p.table.hasPairs, p.table.prefix = pair.End, true, p.table.path[len(section)-1:]
		}
	}
	return root
}

// descend extends a chain of tables along a dotted key.
func descend(chain []*place, key unstable.Iterator) []*place {
	for key.Next() {
		parent, name := chain[len(chain)-1], string(key.Node().Data)
		i := parent.index(name)
		if i < 0 {
			i = len(parent.children)
			parent.children = append(parent.children, &place{key: name, style: lines, table: &tomlTable{path: parent.table.path.To(name)}})
		}
		child := parent.children[i]
		child.keys = append(child.keys, rawSpan(key.Node()))
		chain = append(chain, child)
	}
	return chain
}

func noteStatement(chain []*place, statement document.Span) {
	for _, p := range chain {
		p.table.statements = append(p.table.statements, statement)
	}
}

func rawSpan(n *unstable.Node) document.Span {
	return document.Span{Start: int(n.Raw.Offset), End: int(n.Raw.Offset + n.Raw.Length)}
}

func outlinePair(text string, chain []*place, pair *unstable.Node) []*place {
	chain = descend(chain, pair.Key())
	p := chain[len(chain)-1]
	p.head = rawSpan(pair).Start
	equals := skipBlank(text, p.keys[len(p.keys)-1].End)
	outlineValue(text, p, pair.Value(), skipBlank(text, equals+1))
	return chain
}

func outlineValue(text string, p *place, value *unstable.Node, start int) {
	if value.Kind != unstable.Array && value.Kind != unstable.InlineTable {
		p.style, p.Span = scalar, rawSpan(value)
		return
	}
	p.style, p.Start, p.isList = bracketed, start, value.Kind == unstable.Array
	end := start + 1
	for children := value.Children(); children.Next(); {
		if p.isList {
			item := &place{head: nextInBrackets(text, end), table: new(tomlTable)}
			outlineValue(text, item, children.Node(), item.head)
			p.children, end = append(p.children, item), item.End
		} else {
			outlinePair(text, []*place{p}, children.Node())
			end = rawSpan(children.Node()).End
		}
	}
	p.End = nextInBrackets(text, end) + 1
}

var bareKey = text.Pattern(`^[A-Za-z0-9_-]+$`)

func (tomlSyntax) key(key string) string {
	if bareKey().MatchString(key) {
		return key
	}
	return quote(key)
}

func (s tomlSyntax) label(key string) string { return s.key(key) + " = " }

func (s tomlSyntax) dotted(path Path) string {
	keys := make([]string, len(path))
	for i, key := range path {
		keys[i] = s.key(key)
	}
	return strings.Join(keys, ".")
}

// create is never needed: even empty TOML has its top table.
func (tomlSyntax) create(*document.Node) string { return "" }

func (s tomlSyntax) replace(_ string, _, old *place, value *document.Node) []splice {
	if old.style == lines {
		return nil
	}
	return []splice{{old.Start, old.End, oneLine(value, s.label)}}
}

func (s tomlSyntax) insert(text string, parent *place, index int, values ...*document.Node) (splices []splice) {
	if parent.style == bracketed {
		return insertInBrackets(text, parent, index, childText(parent, values, s.label))
	}
	for _, value := range values {
		splices = append(splices, s.addToTable(text, parent.table, value)...)
	}
	return splices
}

func (s tomlSyntax) addToTable(text string, table *tomlTable, value *document.Node) []splice {
	isTop := len(table.path) == 0
	pair := s.dotted(table.prefix.To(value.Key)) + " = " + oneLine(value, s.label)
	switch {
	case value.Is(document.Object) && (isTop || !table.hasPairs):
		return addSection(text, table, s.sections(table.path.To(value.Key), value))
	case table.lastOwn > 0:
		return []splice{insertAt(lineEnd(text, table.lastOwn), "\n"+indentAt(text, table.lastOwn)+pair)}
	case isTop:
		return []splice{insertAt(0, pair+"\n")}
	}
	return addSection(text, table, s.sections(table.path, Object(value)))
}

// addSection puts new headers behind the rest of their table.
func addSection(text string, table *tomlTable, sections string) []splice {
	if len(table.path) > 0 {
		return []splice{insertAt(lineEnd(text, table.statements[len(table.statements)-1].End), "\n\n"+sections)}
	}
	if text != "" {
		sections = missingLineEnd(text) + "\n" + sections
	}
	return []splice{insertAt(len(text), sections+"\n")}
}

// sections writes a table under its header. One that holds only tables needs no header of its own.
func (s tomlSyntax) sections(path Path, table *document.Node) string {
	var parts []string
	if hasChildren(table) && !slices.ContainsFunc(table.Children, func(n *document.Node) bool { return !n.Is(document.Object) }) {
		for _, child := range table.Children {
			parts = append(parts, s.sections(path.To(child.Key), child))
		}
		return strings.Join(parts, "\n\n")
	}
	parts = append(parts, "["+s.dotted(path)+"]")
	for _, child := range table.Children {
		parts = append(parts, s.label(child.Key)+oneLine(child, s.label))
	}
	return strings.Join(parts, "\n")
}

func (tomlSyntax) remove(text string, parent *place, index int) (splices []splice) {
	if parent.style == bracketed {
		return removeInBrackets(text, parent, index)
	}
	for _, statement := range parent.children[index].table.statements {
		splices = append(splices, removeLines(text, statement.Start, statement.End))
	}
	return splices
}
