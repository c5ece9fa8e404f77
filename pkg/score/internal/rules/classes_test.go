package rules

import (
	"slices"
	"testing"
)

func TestClassifiedRulesExist(t *testing.T) {
	for _, id := range slices.Concat(otherSecurityRules, specAdviceRules) {
		if _, found := Lookup(string(id)); !found {
			t.Errorf("%s is not in the catalog", id)
		}
	}
}
