package verdict

import (
	"cmp"
	"maps"
	"slices"

	"mcplumb/pkg/record"
)

// Costs adds up what each config puts into a model's context. The zero value is ready to use.
type Costs struct {
	byConfig map[[2]string]record.ConfigCost
}

// Add adds each part to the total of its config.
func (c *Costs) Add(parts ...record.ConfigCost) {
	if c.byConfig == nil {
		c.byConfig = map[[2]string]record.ConfigCost{}
	}
	for _, part := range parts {
		key := [2]string{part.Path, part.Scope}
		before := c.byConfig[key]
		part.Servers += before.Servers
		part.Unlisted += before.Unlisted
		part.Tools += before.Tools
		part.Tokens += before.Tokens
		c.byConfig[key] = part
	}
}

// Sorted lists the totals, costliest first.
func (c *Costs) Sorted() []record.ConfigCost {
	return slices.SortedFunc(maps.Values(c.byConfig), func(a, b record.ConfigCost) int {
		return cmp.Or(b.Tokens-a.Tokens, cmp.Compare(a.Path, b.Path), cmp.Compare(a.Scope, b.Scope))
	})
}
