package schemadiff

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/document"
)

var (
	conditionals = []string{"not", "if", "then", "else"}
	// unevaluated keywords depend on all their siblings.
	unevaluated = []string{"unevaluatedProperties", "unevaluatedItems"}
	// assertions are the keywords that can refuse a value.
	assertions = slices.Concat(conditionals, unevaluated, []string{
		"$ref", "allOf", "anyOf", "oneOf", "type", "nullable", "enum", "const", "format",
		"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "pattern",
		"properties", "required", "additionalProperties", "patternProperties", "propertyNames", "minProperties", "maxProperties",
		"dependencies", "dependentRequired", "dependentSchemas",
		"items", "prefixItems", "additionalItems", "minItems", "maxItems", "uniqueItems", "contains", "minContains", "maxContains",
	})
	// dialectal keywords do not mean the same in every draft.
	dialectal = slices.Concat(unevaluated, []string{
		"prefixItems", "additionalItems", "minContains", "maxContains", "dependencies", "dependentRequired", "dependentSchemas",
	})
)

// isAnnotation also holds for unknown keywords, which validators ignore. Definitions count where they are used.
func isAnnotation(keyword string) bool {
	return !slices.Contains(assertions, keyword) && keyword != "$defs" && keyword != "definitions"
}

// version is one of the two schemas, as a whole.
type version struct {
	root *node
	// draft is 4 for any up to draft 4, 7 for drafts 6 and 7, and else the year.
	draft int
	// uses holds every key, and so some names of properties as well.
	uses map[string]bool
	// foreignRefs says that some reference is not a plain pointer from the root.
	foreignRefs bool
	// needsDraft says that something would be read differently under another draft.
	needsDraft bool
}

func newVersion(root *node) *version {
	v := &version{root: root, draft: draftOf(root.Get("$schema").Str()), uses: map[string]bool{}}
	rebased := false
	walk(root, func(n *node) {
		v.uses[n.Key] = true
		switch isText := n.Is(document.String); {
		case isText && n.Key == "$ref":
			v.foreignRefs = v.foreignRefs || n.Text != "#" && !strings.HasPrefix(n.Text, "#/")
		case isText && (n.Key == "$dynamicRef" || n.Key == "$recursiveRef"):
			v.foreignRefs = true
		case isText && n.Key == "$id":
			rebased = rebased || n != root.Get("$id")
		case slices.Contains(dialectal, n.Key), n.Key == "items" && n.Is(document.List):
			v.needsDraft = true
		case n.Get("$ref").Is(document.String):
			v.needsDraft = v.needsDraft || read(n).onlyAssertion() != "$ref"
		}
	})
	v.foreignRefs = v.foreignRefs || rebased && v.uses["$ref"]
	return v
}

func draftOf(uri string) int {
	for _, known := range []struct {
		mark  string
		draft int
	}{{"draft-03", 4}, {"draft-04", 4}, {"draft-06", 7}, {"draft-07", 7}, {"2019-09", 2019}} {
		if strings.Contains(uri, known.mark) {
			return known.draft
		}
	}
	return 2020
}

// comparableTo reports whether a keyword means the same in both versions.
func (v *version) comparableTo(after *version) bool {
	switch {
	case v.foreignRefs || after.foreignRefs:
		return false
	case v.draft == 4 || after.draft == 4:
		return v.draft == after.draft && !v.uses["const"] && !after.uses["const"]
	case v.draft == after.draft:
		return true
	}
	formatsNowAsserted := after.draft == 7 && after.uses["format"]
	return !v.needsDraft && !after.needsDraft && !formatsNowAsserted
}

var pointerUnescapes = strings.NewReplacer("~1", "/", "~0", "~")

// resolve returns nil for a reference that leads nowhere.
func (v *version) resolve(ref string) *node {
	pointer, err := url.PathUnescape(ref)
	if err != nil || !strings.HasPrefix(pointer, "#") {
		return nil
	}
	n := v.root
	for _, token := range strings.Split(pointer, "/")[1:] {
		if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(n.Items()) {
			n = n.Items()[i]
		} else {
			n = n.Get(pointerUnescapes.Replace(token))
		}
	}
	return n
}

// schema is a subschema by keyword. With no keyword, it accepts everything.
type schema struct {
	node     *node
	keywords map[string]*node
	// never is the schema false.
	never      bool
	unreadable bool
}

func read(n *node) schema {
	s := schema{node: n, keywords: n.ByKey(), never: isLiteral(n, "false")}
	s.unreadable = n != nil && !n.Is(document.Object) && !s.never && !isLiteral(n, "true")
	return s
}

// load reads a subschema, and replaces a mere wrapper by what it wraps. The wrapper's annotations win.
func (v *version) load(n *node) schema {
	s := read(n)
	for range maxDepth {
		var inner *node
		switch keyword := s.onlyAssertion(); keyword {
		case "$ref":
			if inner = v.resolve(s.keywords[keyword].Str()); inner == nil {
				return schema{node: n, unreadable: true}
			}
		case "allOf", "anyOf", "oneOf":
			if list := s.keywords[keyword].Items(); len(list) == 1 {
				inner = list[0]
			}
		}
		if inner == nil {
			return s
		}
		wrapper := s
		s = read(inner)
		maps.Copy(s.keywords, wrapper.filter(isAnnotation).keywords)
	}
	return schema{node: n, unreadable: true}
}

func (s schema) has(keywords ...string) bool {
	return slices.ContainsFunc(keywords, func(keyword string) bool { return s.keywords[keyword] != nil })
}

// onlyAssertion is empty unless the schema has exactly one.
func (s schema) onlyAssertion() (only string) {
	for keyword := range s.keywords {
		if !slices.Contains(assertions, keyword) {
			continue
		}
		if only != "" {
			return ""
		}
		only = keyword
	}
	return only
}

// filter returns a copy with some of the keywords.
func (s schema) filter(keep func(keyword string) bool) schema {
	s.keywords = maps.Clone(s.keywords)
	maps.DeleteFunc(s.keywords, func(keyword string, _ *node) bool { return !keep(keyword) })
	return s
}

// reference is what is known of the target of one $ref.
type reference struct {
	equal bool
	// leadsTo lists the references inside the target.
	leadsTo []string
}

// unchanged reports whether two subschemas are equal, and so is all that they refer to.
func (d *differ) unchanged(before, after *node) bool {
	if !before.Equal(after) {
		return false
	}
	seen := map[string]bool{}
	for queue := referencesIn(before); len(queue) > 0; queue = queue[1:] {
		ref := queue[0]
		if seen[ref] {
			continue
		}
		seen[ref] = true
		known, found := d.references[ref]
		if !found {
			target := d.before.resolve(ref)
			known = reference{target.Equal(d.after.resolve(ref)), referencesIn(target)}
			d.references[ref] = known
		}
		if !known.equal {
			return false
		}
		queue = append(queue, known.leadsTo...)
	}
	return true
}

func referencesIn(root *node) (refs []string) {
	walk(root, func(n *node) {
		if n.Key == "$ref" && n.Is(document.String) {
			refs = append(refs, n.Text)
		}
	})
	return refs
}
