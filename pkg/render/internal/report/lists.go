package report

import (
	"iter"
	"slices"
)

// groupBy yields the items that share a key, in the order in which the keys first occur.
func groupBy[Item any, Key comparable](items []Item, key func(Item) Key) iter.Seq2[Key, []Item] {
	var order []Key
	groups := map[Key][]Item{}
	for _, item := range items {
		k := key(item)
		if groups[k] == nil {
			order = append(order, k)
		}
		groups[k] = append(groups[k], item)
	}
	return func(yield func(Key, []Item) bool) {
		for _, k := range order {
			if !yield(k, groups[k]) {
				return
			}
		}
	}
}

// count counts the items for which test holds.
func count[Item any](items []Item, test func(Item) bool) int {
	n := 0
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

// SortedSet sorts the items in place, and drops repeats.
func SortedSet[Item ~string](items []Item) []Item {
	slices.Sort(items)
	return slices.Compact(items)
}
