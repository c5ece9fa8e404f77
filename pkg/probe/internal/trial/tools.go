package trial

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/record"
)

// maxTools bounds the tools that are followed, since renamed ones are compared each with each.
const maxTools = 5000

// served is a tool as the client got it.
type served struct {
	// digest is that of its name, as in [record.Tool].
	digest            string
	name, description string
	schema            gjson.Result
	// forApp marks a tool of MCP Apps that its server hides from models.
	forApp bool
}

func newServed(tool gjson.Result, blot func([]byte) []byte) served {
	shown := gjson.ParseBytes(blot([]byte(tool.Raw)))
	visibility := tool.Get("_meta.ui.visibility")
	return served{
		digest: record.Digest([]byte(tool.Get("name").Str)),
		name:   shown.Get("name").Str, description: shown.Get("description").Str, schema: shown.Get("inputSchema"),
		forApp: visibility.IsArray() && !visibility.Get(`#(=="model")`).Exists(),
	}
}

// trace follows each tool to the model. It gives their fates in the order of
// [record.ClientRun.Tools], and those that arrived by their names on the server.
func trace(listed []record.Tool, seen traffic, tools []offered, prefix string) ([]record.RunTool, map[string]offered) {
	matches := match(seen.tools, ownTools(tools, prefix))
	arrived := map[string]offered{}
	fates := make([]record.RunTool, len(listed))
	places := map[string][]int{}
	for i, tool := range listed {
		places[tool.NameDigest] = append(places[tool.NameDigest], i)
		if fates[i].Fate = record.ToolNotFetched; seen.complete {
			fates[i].Fate = record.ToolWithheld
		}
	}
	for i, tool := range seen.tools {
		fate := record.RunTool{Fate: record.ToolDropped}
		if o := matches[i]; o != nil {
			arrived[tool.name] = *o
			fate = record.RunTool{
				Fate: record.ToolReached, Renamed: !strings.HasSuffix(o.name, tool.name),
				SchemaChanged:      !keeps(o.schema, tool.schema),
				DescriptionChanged: !strings.Contains(plain(o.description), plain(tool.description)),
			}
		} else if tool.forApp {
			fate.Fate = record.ToolWithheld
		}
		if free := places[tool.digest]; len(free) > 0 {
			fates[free[0]], places[tool.digest] = fate, free[1:]
		} else {
			fates = append(fates, fate)
		}
	}
	return fates, arrived
}

// fold keeps of a name what no client rewrites.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return -1
	}, strings.ToLower(name))
}

// candidate is a tool in the model's request that may be the server's.
type candidate struct {
	*offered
	// bare is its name without the prefix, and folded the same after [fold].
	bare, folded string
}

// ownTools leaves out the control's tool, and those of the client itself.
func ownTools(tools []offered, prefix string) (own []candidate) {
	const surePart = 20 // a client may cut a long name anywhere after this
	for i, tool := range tools {
		full := tool.name
		if tool.namespace != "" {
			full = strings.TrimSuffix(tool.namespace, "__") + "__" + tool.name
		}
		head := min(len(prefix), surePart)
		if len(full) >= head && separators.Replace(full[:head]) == separators.Replace(prefix[:head]) && !strings.Contains(full, controlTool) {
			bare := full[min(len(prefix), len(full)):]
			own = append(own, candidate{&tools[i], bare, fold(bare)})
		}
	}
	return own
}

var separators = strings.NewReplacer("-", "_")

// match pairs the served tools with the candidates, the most alike first. A tool that was lost gets nil.
func match(tools []served, candidates []candidate) []*offered {
	matches := make([]*offered, len(tools))
	for i, tool := range tools {
		if j := slices.IndexFunc(candidates, func(c candidate) bool {
			return c.bare == tool.name && strings.Contains(c.description, tool.description)
		}); j >= 0 {
			matches[i] = candidates[j].offered
			candidates = slices.Delete(candidates, j, j+1)
		}
	}
	type pair struct{ tool, candidate, likeness int }
	var pairs []pair
	for i, tool := range tools {
		if matches[i] != nil {
			continue
		}
		folded := fold(tool.name)
		for j, c := range candidates {
			if n := likeness(tool, folded, c); n > 0 {
				pairs = append(pairs, pair{i, j, n})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.likeness, a.likeness) })
	taken := map[int]bool{}
	for _, p := range pairs {
		if matches[p.tool] == nil && !taken[p.candidate] {
			matches[p.tool], taken[p.candidate] = candidates[p.candidate].offered, true
		}
	}
	return matches
}

// likeness weighs the description above the name, which clients cut, rewrite and end with hashes.
func likeness(tool served, folded string, c candidate) (n int) {
	const sampled = 200
	if description := strings.TrimSpace(tool.description); description != "" && strings.Contains(c.description, description[:min(len(description), sampled)]) {
		n += 1000
	}
	if folded == c.folded {
		return n + 500
	}
	shorter := min(len(folded), len(c.folded))
	for i := 0; i < shorter && folded[i] == c.folded[i]; i++ {
		n++
	}
	for i := 1; i <= shorter && folded[len(folded)-i] == c.folded[len(c.folded)-i]; i++ {
		n++
	}
	return n
}

// keeps reports whether all that a schema says about the arguments is still in the one
// that the model got. What a client adds, and the keywords that name a schema, do not count.
func keeps(got, want gjson.Result) bool {
	switch {
	case want.Type == gjson.Null: // it says nothing
		return true
	case want.IsObject():
		members := got.Map()
		for name, member := range want.Map() {
			naming := name == "$schema" || name == "$id" || name == "$comment" || name == "title" && member.Type == gjson.String
			empty := member.Raw == "[]" || member.Raw == "{}" && name == "properties"
			if !naming && !empty && !keeps(members[name], member) || name == "default" && !members[name].Exists() {
				return false
			}
		}
		return got.IsObject()
	case want.IsArray():
		return slices.EqualFunc(got.Array(), want.Array(), keeps)
	}
	return reflect.DeepEqual(got.Value(), want.Value())
}
