package plan_test

import (
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/plan"
)

func TestName(t *testing.T) {
	project(t, files{"a.json": oneServer(`{"command": "run"}`)})
	mustRun(t, plan.Options{Name: "crm", Files: []string{"https://a.test"}}, "").expect(t, "crm auto https://a.test")
	mustRun(t, plan.Options{Name: "crm", Command: []string{"run"}}, "").expect(t, "crm stdio run")
	for _, names := range [][]string{nil, {"a.json"}, {"https://a.test", "https://b.test"}} {
		if got := run(t, plan.Options{Name: "crm", Files: names}, "https://a.test"); got.stdout != "" || !strings.Contains(got.messages(), "exactly one") {
			t.Errorf("%v: got %q", names, got.messages())
		}
	}
}

func TestCallsEnterThePlan(t *testing.T) {
	project(t, files{"calls.yaml": "calls:\n- {tool: forecast, server: a.test}\n"})
	both := []string{"https://a.test", "https://b.test"}
	without, with := mustRun(t, plan.Options{Files: both}, "").servers, mustRun(t, plan.Options{Files: both, Calls: "calls.yaml"}, "").servers
	called, before := with[0].Plan, without[0].Plan
	if len(called.Calls) != 1 || called.Digest == before.Digest || called.RequestCeiling <= before.RequestCeiling ||
		len(called.ProbeMethods) != len(before.ProbeMethods)+2 || !slices.Contains(called.ApprovalRequirements, "--allow-calls") {
		t.Errorf("got %+v", called)
	}
	if with[1].Plan.Digest != without[1].Plan.Digest {
		t.Error("a server without calls changed its digest")
	}
	if got := run(t, plan.Options{Files: both[1:], Calls: "calls.yaml"}, ""); got.stdout != "" || !strings.Contains(got.messages(), "calls.yaml:2") {
		t.Errorf("an unmatched call gave %q and %q", got.stdout, got.messages())
	}
}
