package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
)

// heaviestTools is how many tools a report names, unless it shows a recorded catalog.
const heaviestTools = 3

// Catalog is what a server's tools are, and what they cost a model.
type Catalog struct {
	Tools int
	// Tokens is an estimate, and zero in an older capture.
	Tokens int
	// Heaviest has the costliest tools first: all of them when Recorded, and otherwise a few.
	Heaviest []Tool
	// Recorded says that the texts are known, and Truncated that some were left out.
	Recorded, Truncated bool
	Instructions        string
	// Unnamed says that tools are shown by their position.
	Unnamed bool
}

// Tool is one entry of a catalog.
type Tool struct {
	Label, Description string
	Tokens             int
}

// newCatalog is nil for a server whose tools were not listed.
func newCatalog(probe *record.Probe, withTexts bool) *Catalog {
	if probe.Tools == nil {
		return nil
	}
	c := &Catalog{Tools: len(probe.Tools)}
	if probe.Summary != nil {
		c.Tokens = probe.Summary.Tokens
	}
	descriptions := map[string]string{}
	if recorded := probe.Catalog; recorded != nil && withTexts {
		c.Recorded, c.Truncated, c.Instructions = true, recorded.Truncated, recorded.Instructions
		for _, tool := range recorded.Tools {
			descriptions[gjson.GetBytes(tool, "name").Str] = gjson.GetBytes(tool, "description").Str
		}
	}
	for i, tool := range probe.Tools {
		if tool.Facts != nil {
			c.Heaviest = append(c.Heaviest, Tool{cmp.Or(tool.Name, positionPrefix+strconv.Itoa(i)), descriptions[tool.Name], tool.Facts.Tokens})
			c.Unnamed = c.Unnamed || tool.Name == ""
		}
	}
	slices.SortStableFunc(c.Heaviest, func(a, b Tool) int { return b.Tokens - a.Tokens })
	if !c.Recorded && len(c.Heaviest) > heaviestTools {
		c.Heaviest = slices.Clone(c.Heaviest[:heaviestTools])
	}
	return c
}

// Size is the number of tools and, where it is known, of tokens.
func (c *Catalog) Size() string { return sizeOf(c.Tools, c.Tokens) }

func sizeOf(tools, tokens int) string {
	return text.Plural(tools, "tool") + phrase.If(tokens > 0, ", about "+phrase.Thousands(tokens)+" tokens")
}

// Cost gives the size, and the heaviest tools if there are several.
func (c *Catalog) Cost() string {
	if len(c.Heaviest) < 2 {
		return c.Size()
	}
	var heaviest []string
	for _, tool := range c.Heaviest[:min(len(c.Heaviest), heaviestTools)] {
		heaviest = append(heaviest, tool.Label+" ("+phrase.Thousands(tool.Tokens)+")")
	}
	return c.Size() + "; heaviest: " + strings.Join(heaviest, ", ")
}

// A tool without a recorded name is shown by its position, and the report then gives the hint.
const (
	positionPrefix = "index "
	NamesHint      = "--record-names gives the names"
)

func (c *Catalog) showsPositions() bool { return c.Unnamed && len(c.Heaviest) > 1 }

// CostWithHint is the Cost of a catalog that is shown by itself.
func (c *Catalog) CostWithHint() string {
	return c.Cost() + phrase.If(c.showsPositions(), "; "+NamesHint)
}

// PositionsNote follows the Cost of several servers. It is empty when every tool has a name.
func PositionsNote(servers []*Subject) string {
	unnamed := slices.ContainsFunc(servers, func(s *Subject) bool { return s.Catalog.showsPositions() })
	return phrase.If(unnamed, "Tools are shown by position; "+NamesHint+".")
}

// Costliest lists the servers whose catalog has a known cost, the highest first.
func (r *Report) Costliest() []*Subject {
	known := slices.DeleteFunc(slices.Clone(r.Servers), func(s *Subject) bool { return s.Catalog == nil || s.Catalog.Tokens == 0 })
	slices.SortStableFunc(known, func(a, b *Subject) int { return b.Catalog.Tokens - a.Catalog.Tokens })
	return known
}

// ConfigCosts lists the configs whose total says more than one server's cost does.
func (r *Report) ConfigCosts() []record.ConfigCost {
	return slices.DeleteFunc(slices.Clone(r.Summary.Configs), func(c record.ConfigCost) bool { return c.Tokens == 0 || c.Servers < 2 })
}

// DescribeCost words a config's total.
func DescribeCost(c record.ConfigCost) string {
	return text.Plural(c.Servers, "server") + ", " + sizeOf(c.Tools, c.Tokens) +
		phrase.If(c.Unlisted > 0, ", and more for "+text.Plural(c.Unlisted, "server")+" whose tools were not all read")
}

func listTimes(probe *record.Probe) (times []Step) {
	for _, method := range []string{"tools/list", "resources/list", "resources/templates/list", "prompts/list"} {
		if millis := probe.ListMillis(method); millis > 0 {
			times = append(times, Step{method, millis})
		}
	}
	return times
}
