package drift

import (
	"encoding/json"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/schemadiff"
)

// listing is a list of a catalog, other than its tools.
type listing struct {
	noun                    string
	key                     string
	added, removed, changed record.DriftKind
}

var (
	prompts   = listing{"Prompt", "name", record.DriftPromptAdded, record.DriftPromptRemoved, record.DriftPromptsChanged}
	templates = listing{"Resource template", "uriTemplate", record.DriftTemplateAdded, record.DriftTemplateRemoved, record.DriftTemplatesChanged}
)

// compareCatalogs covers all but the tools. A change that only the digests show cannot be classified.
func (c *changes) compareCatalogs(before, now *record.Probe) {
	a, b := before.Summary, now.Summary
	if a == nil || b == nil {
		return
	}
	var was, is record.Catalog
	if before.Catalog != nil && now.Catalog != nil {
		was, is = *before.Catalog, *now.Catalog
	}
	if differ(a.InstructionsDigest, b.InstructionsDigest) {
		c.add(record.Drift{
			Kind: record.DriftInstructionsChanged, Member: "instructions", Message: "The instructions changed.", Before: was.Instructions, After: is.Instructions,
		}, false)
	}
	explainable := before.Catalog != nil && now.Catalog != nil && !was.Truncated && !is.Truncated
	compare := func(digestBefore, digestNow string, kind record.DriftKind, noun string, explain func()) {
		if !differ(digestBefore, digestNow) {
			return
		}
		count := len(c.list)
		if explainable {
			explain()
		}
		if len(c.list) == count {
			c.add(record.Drift{Kind: kind, Message: "The " + noun + " changed."}, true)
		}
	}
	compare(a.CapabilitiesDigest, b.CapabilitiesDigest, record.DriftCapabilitiesChanged, "capabilities", func() {
		if from, to := parse(was.Capabilities), parse(is.Capabilities); from != nil && to != nil {
			c.compareCapabilities("capabilities", from, to)
		}
	})
	compare(a.PromptsDigest, b.PromptsDigest, prompts.changed, "prompts", func() { c.compareItems(prompts, was.Prompts, is.Prompts) })
	compare(a.TemplatesDigest, b.TemplatesDigest, templates.changed, "resource templates", func() {
		c.compareItems(templates, was.ResourceTemplates, is.ResourceTemplates)
	})
}

// compareCapabilities calls a change compatible only where nothing was declared before.
func (c *changes) compareCapabilities(path string, before, now *document.Node) {
	if before.Equal(now) {
		return
	}
	if before.Is(document.Object) && now.Is(document.Object) {
		former, current := before.ByKey(), now.ByKey()
		for _, key := range schemadiff.Keys(former, current) {
			c.compareCapabilities(path+"/"+key, former[key], current[key])
		}
		return
	}
	declared := func(n *document.Node) bool { return n != nil && !n.Is(document.Null) && n.Text != "false" }
	ending := " changed."
	if was, is := declared(before), declared(now); was && !is {
		ending = " is no longer declared."
	} else if is && !was {
		ending = " is now declared."
	}
	name := strings.ReplaceAll(strings.TrimPrefix(path, "capabilities/"), "/", ".")
	c.addValues(record.Drift{Kind: record.DriftCapabilitiesChanged, Member: path, Message: "Capability " + name + ending}, before, now, declared(before))
}

func (c *changes) compareItems(l listing, before, now []json.RawMessage) {
	former, current := byKey(parseAll(before), l.key), byKey(parseAll(now), l.key)
	for _, name := range schemadiff.Keys(former, current) {
		about := func(kind record.DriftKind, member, ending string) record.Drift {
			return record.Drift{Kind: kind, Subject: name, Member: member, Message: l.noun + " " + name + ending + "."}
		}
		was, is := former[name], current[name]
		switch {
		case was == nil:
			c.addValues(about(l.added, "", " was added"), nil, is, false)
		case is == nil:
			c.addValues(about(l.removed, "", " was removed"), was, nil, true)
		default:
			for _, change := range itemChanges(was, is) {
				c.addValues(about(l.changed, change.Member, ": "+change.Message), change.Before, change.After, change.Breaking)
			}
		}
	}
}

func itemChanges(before, now *document.Node) (list []schemadiff.Change) {
	former, current := before.ByKey(), now.ByKey()
	for _, key := range schemadiff.Keys(former, current) {
		switch was, is := former[key], current[key]; {
		case was.Equal(is):
		case key == "arguments":
			list = append(list, argumentChanges(was, is)...)
		default:
			list = append(list, schemadiff.Change{Member: key, Message: "its " + key + " changed", Before: was, After: is, Breaking: key == "mimeType" && was != nil})
		}
	}
	return list
}

func argumentChanges(before, now *document.Node) (list []schemadiff.Change) {
	former, current := byKey(before.Items(), "name"), byKey(now.Items(), "name")
	for _, name := range schemadiff.Keys(former, current) {
		was, is := former[name], current[name]
		newlyRequired := is.Get("required").Str() == "true" && was.Get("required").Str() != "true"
		ending := " changed"
		switch {
		case was.Equal(is):
			continue
		case is == nil:
			ending = " was removed"
		case newlyRequired:
			ending = " is now required"
		case was == nil:
			ending = " was added"
		}
		list = append(list, schemadiff.Change{Member: "arguments/" + name, Message: "argument " + name + ending, Before: was, After: is, Breaking: is == nil || newlyRequired})
	}
	if len(list) == 0 {
		return []schemadiff.Change{{Member: "arguments", Message: "its arguments were reordered", Before: before, After: now}}
	}
	return list
}

func parseAll(items []json.RawMessage) (nodes []*document.Node) {
	for _, item := range items {
		nodes = append(nodes, parse(item))
	}
	return nodes
}

// byKey indexes items by one of their members.
func byKey(items []*document.Node, key string) map[string]*document.Node {
	index := make(map[string]*document.Node, len(items))
	for _, item := range items {
		if item != nil {
			index[item.Get(key).Str()] = item
		}
	}
	return index
}
