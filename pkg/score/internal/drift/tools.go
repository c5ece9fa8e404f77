package drift

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/schemadiff"
)

// maxSchemaChanges is how many of one tool's are listed one by one.
const maxSchemaChanges = 50

const noLongerReadOnly = "it is no longer read-only"

// aspect is a part of a tool that has a digest of its own.
type aspect struct {
	kind   record.DriftKind
	noun   string
	digest func(record.Tool) string
	// harmless says that no change to it can break a caller.
	harmless bool
	// explain lists the changes, given the tool as it was served before and now.
	explain func(before, now *document.Node) []schemadiff.Change
}

var aspects = []aspect{
	{record.DriftSchemaChanged, "schema", func(t record.Tool) string { return t.SchemaDigest }, false, schemaChanges},
	{record.DriftDescriptionChanged, "description", func(t record.Tool) string { return t.DescriptionDigest }, true, textChanges("description")},
	{record.DriftTitleChanged, "title", func(t record.Tool) string { return t.TitleDigest }, true, textChanges("title", "annotations/title")},
	{record.DriftAnnotationsChanged, "annotations", func(t record.Tool) string { return t.AnnotationsDigest }, false, hintChanges},
}

// toolIndex finds tools by the digest of their name.
type toolIndex struct {
	// versions has several for a name that is listed twice. Any order of them is the same catalog.
	versions map[string][]record.Tool
	served   map[string][]byte
}

func indexTools(probe *record.Probe) toolIndex {
	index := toolIndex{make(map[string][]record.Tool, len(probe.Tools)), map[string][]byte{}}
	for _, tool := range probe.Tools {
		index.versions[tool.NameDigest] = append(index.versions[tool.NameDigest], tool)
	}
	if probe.Catalog != nil {
		for _, item := range probe.Catalog.Tools {
			if digest := record.Digest([]byte(gjson.GetBytes(item, "name").Str)); len(index.versions[digest]) == 1 {
				index.served[digest] = item
			}
		}
	}
	return index
}

func (c *changes) compareTools(before, now *record.Probe) {
	former, current := indexTools(before), indexTools(now)
	for _, tool := range now.Tools {
		if versions := former.versions[tool.NameDigest]; versions != nil {
			c.compareTool(tool, versions, former.served[tool.NameDigest], current.served[tool.NameDigest])
		} else {
			c.addValues(aboutTool(record.DriftToolAdded, tool, " was added"), nil, parse(current.served[tool.NameDigest]), false)
		}
	}
	for _, tool := range before.Tools {
		if current.versions[tool.NameDigest] == nil {
			c.addValues(aboutTool(record.DriftToolRemoved, tool, " was removed"), parse(former.served[tool.NameDigest]), nil, true)
		}
	}
}

// compareTool lets the digests say what changed, and the catalogs how.
func (c *changes) compareTool(tool record.Tool, versions []record.Tool, servedBefore, servedNow []byte) {
	tool.Name = cmp.Or(tool.Name, versions[0].Name)
	var before, now *document.Node
	if servedBefore != nil && servedNow != nil && !bytes.Equal(servedBefore, servedNow) {
		before, now = parse(servedBefore), parse(servedNow)
	}
	explainable := before != nil && now != nil
	for _, a := range aspects {
		if slices.ContainsFunc(versions, func(v record.Tool) bool { return !differ(a.digest(v), a.digest(tool)) }) {
			continue
		}
		var details []schemadiff.Change
		if explainable {
			details = a.explain(before, now)
		} else if a.kind == record.DriftAnnotationsChanged && versions[0].Facts.Has(record.TraitReadOnly) && !tool.Facts.Has(record.TraitReadOnly) {
			details = []schemadiff.Change{{Message: noLongerReadOnly, Breaking: true}}
		}
		if len(details) == 0 {
			c.add(aboutTool(a.kind, tool, " changed its "+a.noun), !a.harmless)
		}
		c.addDetails(a.kind, tool, details)
	}
	if explainable {
		c.addDetails(record.DriftAnnotationsChanged, tool, taskChanges(before, now))
	}
}

func (c *changes) addDetails(kind record.DriftKind, tool record.Tool, details []schemadiff.Change) {
	for _, detail := range details {
		d := aboutTool(kind, tool, ": "+detail.Message)
		d.Member = detail.Member
		c.addValues(d, detail.Before, detail.After, detail.Breaking)
	}
}

func aboutTool(kind record.DriftKind, tool record.Tool, ending string) record.Drift {
	const shown = 12
	digest := strings.TrimPrefix(tool.NameDigest, "sha256:")
	label := cmp.Or(tool.Name, digest[:min(shown, len(digest))])
	return record.Drift{Kind: kind, Subject: tool.NameDigest, Tool: label, Message: "Tool " + label + ending + "."}
}

func schemaChanges(before, now *document.Node) []schemadiff.Change {
	list := schemadiff.Compare(schemadiff.Input, before.Get("inputSchema"), now.Get("inputSchema"))
	switch was, is := before.Get("outputSchema"), now.Get("outputSchema"); {
	case was == nil && is != nil:
		list = append(list, schemadiff.Change{Member: "outputSchema", Message: "an outputSchema was added", After: is})
	case was != nil && is == nil:
		list = append(list, schemadiff.Change{Member: "outputSchema", Message: "the outputSchema was removed", Before: was, Breaking: true})
	default:
		list = append(list, schemadiff.Compare(schemadiff.Output, was, is)...)
	}
	var breaking, compatible []schemadiff.Change
	for _, change := range list {
		if change.Breaking {
			breaking = append(breaking, change)
		} else {
			compatible = append(compatible, change)
		}
	}
	list = append(breaking, compatible...)
	if len(list) <= maxSchemaChanges {
		return list
	}
	rest := schemadiff.Change{Message: fmt.Sprintf("further changes to its schemas are not listed (%d)", len(list)-maxSchemaChanges), Breaking: len(breaking) > maxSchemaChanges}
	return append(list[:maxSchemaChanges], rest)
}

func textChanges(paths ...string) func(before, now *document.Node) []schemadiff.Change {
	return func(before, now *document.Node) (list []schemadiff.Change) {
		for _, path := range paths {
			keys := strings.Split(path, "/")
			if was, is := before.Get(keys...), now.Get(keys...); !was.Equal(is) {
				list = append(list, schemadiff.Change{Member: path, Message: "its " + keys[len(keys)-1] + " changed", Before: was, After: is})
			}
		}
		return list
	}
}

func hintChanges(before, now *document.Node) (list []schemadiff.Change) {
	for _, hint := range [][2]string{{"readOnlyHint", "false"}, {"destructiveHint", "true"}, {"idempotentHint", "false"}, {"openWorldHint", "true"}} {
		name, byDefault := hint[0], &document.Node{Kind: document.Literal, Text: hint[1]}
		was, is := cmp.Or(before.Get("annotations", name), byDefault), cmp.Or(now.Get("annotations", name), byDefault)
		if was.Equal(is) {
			continue
		}
		change := schemadiff.Change{Member: "annotations/" + name, Message: name + " is now " + schemadiff.JSON(is), Before: was, After: is}
		if name == "readOnlyHint" && was.Text == "true" {
			change.Message, change.Breaking = noLongerReadOnly, true
		}
		list = append(list, change)
	}
	return list
}

// taskChanges needs both catalogs, since no digest covers the member.
func taskChanges(before, now *document.Node) []schemadiff.Change {
	was, is := before.Get("execution", "taskSupport"), now.Get("execution", "taskSupport")
	support := cmp.Or(is.Str(), "forbidden")
	if support == cmp.Or(was.Str(), "forbidden") {
		return nil
	}
	// Only optional serves both the callers that use a task and those that do not.
	return []schemadiff.Change{{Member: "execution/taskSupport", Message: "taskSupport is now " + support, Before: was, After: is, Breaking: support != "optional"}}
}
