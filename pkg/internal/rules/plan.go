package rules

// planRules need nothing but the plan.
func planRules() []Rule { return nil }
