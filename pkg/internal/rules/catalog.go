package rules

import (
	"slices"
	"sync"
)

// Catalog lists every rule, causes before their effects.
var Catalog = sync.OnceValue(func() []Rule {
	return slices.Concat(planRules(), contactRules())
})

func contactRules() []Rule { return nil }
