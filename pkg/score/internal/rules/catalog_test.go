package rules

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

func TestEveryRuleIsDescribed(t *testing.T) {
	seen := map[ID]bool{}
	for _, rule := range Catalog() {
		texts := []string{rule.Summary, rule.Why, rule.Fix, rule.Example, string(rule.Severity)}
		if seen[rule.ID] || slices.Contains(texts, "") || !strings.HasPrefix(rule.Citation, "https://") {
			t.Errorf("%s is listed twice, or lacks part of its text", rule.ID)
		}
		seen[rule.ID] = true
	}
}

func TestEveryRuleSaysWhatItDoesToClients(t *testing.T) {
	for _, rule := range Catalog() {
		if rule.Clients[otherClients] == "" {
			t.Errorf("%s does not say what it does to clients; see effect.go, where harmless is an answer", rule.ID)
		}
		if graver := (match{&rule, hit{severity: fail}}); rule.Severity != fail && !rule.aboutSecurity() && graver.effect()[otherClients] == works {
			t.Errorf("a hit of %s can fail a server and leave clients working", rule.ID)
		}
	}
}

func TestEveryRequirementIsReported(t *testing.T) {
	for _, requirement := range spec.Requirements {
		listed := slices.ContainsFunc(Catalog(), func(r Rule) bool { return slices.Contains(r.Requirements, requirement.Name) })
		worded := brokenEnvelope(requirement.Name) != brokenEnvelope("unknown")
		if !listed && !worded {
			t.Errorf("no rule reports %s", requirement.Name)
		}
	}
}

func TestExplainedRulesExist(t *testing.T) {
	for _, rule := range Catalog() {
		for _, id := range rule.explains {
			if _, found := Lookup(string(id)); !found {
				t.Errorf("%s explains %s, which is not in the catalog", rule.ID, id)
			}
		}
	}
}

func TestNoRuleExplainsItself(t *testing.T) {
	catalog := Catalog()
	var follow func(chain []ID, rule *Rule)
	follow = func(chain []ID, rule *Rule) {
		if slices.Contains(chain, rule.ID) {
			t.Fatalf("these rules explain each other: %v", append(chain, rule.ID))
		}
		for i := range catalog {
			if rule.accountsFor(&catalog[i]) {
				follow(append(chain, rule.ID), &catalog[i])
			}
		}
	}
	for i := range catalog {
		follow(nil, &catalog[i])
	}
}

func TestEffectsDoNotDependOnOrder(t *testing.T) {
	cause := &Rule{ID: "cause", explains: []ID{"effect"}}
	effect := &Rule{ID: "effect", explains: []ID{"other"}}
	other := &Rule{ID: "other"}
	for _, order := range [][]match{{{rule: cause}, {rule: effect}, {rule: other}}, {{rule: other}, {rule: effect}, {rule: cause}}} {
		if causes, effects := separateEffects(order); len(causes) != 2 || len(effects) != 1 || effects[0].rule != effect {
			t.Errorf("causes %v, effects %v", causes, effects)
		}
	}
}

func TestPartsCoverTheScorecard(t *testing.T) {
	card := &record.Scorecard{Reliability: new(record.Reliability), Session: record.SessionAbsent}
	for _, part := range spec.Parts {
		part.Set(card, record.Status(part.Name))
	}
	for _, value := range []reflect.Value{reflect.ValueOf(*card), reflect.ValueOf(*card.Reliability)} {
		for field, status := range value.Fields() {
			member, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if field.Type == reflect.TypeFor[record.Status]() && member != "overall" && status.String() != member {
				t.Errorf("spec.Parts has no part for %s", member)
			}
		}
	}
}
