package probe

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/record"
)

func TestNoDerivedMemberOutlivesItsPlan(t *testing.T) {
	const claimed = `{"v":1,"kind":"server","name":"a","plan":{"transport":"stdio","networkClass":"public_https","requestCeiling":5,"later":1}}`
	var out bytes.Buffer
	if err := Run(t.Context(), Options{}, strings.NewReader(claimed), &out, io.Discard); err != nil {
		t.Fatal(err)
	}
	plan := gjson.Get(out.String(), `..#(kind=="server").plan`)
	if plan.Get("refusal.reason").Str != string(record.RefusedNoCommand) || plan.Get("later").Int() != 1 {
		t.Fatalf("the plan must be refused, and keep its unknown member: %s", plan)
	}
	if plan.Get("networkClass").Exists() || plan.Get("requestCeiling").Exists() {
		t.Errorf("the plan still holds what it only claimed: %s", plan)
	}
}
