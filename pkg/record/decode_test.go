package record

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

func TestDecodingAgreesWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 100 {
		var written, want Server
		fill(random, reflect.ValueOf(&written).Elem())
		unknown := `"later":` + string(encode(randomValue(random, 4))) + `,"transport":`
		line := strings.ReplaceAll(string(New(KindServer, written).AppendJSON(nil)), `"transport":`, unknown)
		if random.IntN(2) == 0 {
			line = strings.ReplaceAll(indented(line), "\n", "\t")
		}
		if err := json.Unmarshal([]byte(line), &want); err != nil {
			t.Fatal(err)
		}
		if got, err := parse(t, line).Server(); err != nil || !reflect.DeepEqual(*got, want) {
			t.Fatalf("%s gives %+v and %v", line, got, err)
		}
	}
}

func TestDecodingSeesWhatJqShows(t *testing.T) {
	got, err := parse(t, `{"v":1,"kind":"server","plan":{"transport":"http","u\u0072l":"a","URL":"b"},`+
		`"probe":{"requests":2.0e1,"legacy":{"lists":{"tools/list":null}}}}`).Server()
	if err != nil || got.Plan.URL != "a" || got.Probe.Requests != 20 || len(got.Probe.Legacy.Lists) != 0 {
		t.Errorf("got %+v and %v", got, err)
	}
	if end, err := parse(t, `{"v":1,"kind":"end","complete":false,"Complete":true}`).End(); err != nil || end.Complete {
		t.Errorf("got %+v and %v", end, err)
	}
}

func TestRepeatedKeyIsRefused(t *testing.T) {
	_, err := parse(t, `{"v":1,"kind":"server","plan":{"transport":"stdio","env":{"LD_PRELOAD":"a"},"env":{}}}`).Server()
	if err == nil || !strings.Contains(err.Error(), ".plan.env appears twice") {
		t.Errorf("got %v", err)
	}
}

func TestRawMembersStayAsWritten(t *testing.T) {
	for _, raw := range []string{`[255]`, `[]`, `"a"`, `{"a":1.0,"a":"\ud800"}`} {
		got, err := parse(t, `{"v":1,"kind":"server","plan":{"transport":"http","calls":[{"arguments":`+raw+`}]},"probe":{"catalog":{"tools":[`+raw+`]}}}`).Server()
		if err != nil || string(got.Plan.Calls[0].Arguments) != raw || string(got.Probe.Catalog.Tools[0]) != raw {
			t.Errorf("%s: got %+v and %v", raw, got, err)
		}
	}
}

func TestWrongTypesAreRefused(t *testing.T) {
	for _, member := range []string{
		`"requests":1.5`, `"requests":"1"`, `"requests":1e30`, `"ms":1e999`, `"ms":[]`, `"ms":true`, `"observedAt":{}`, `"observedAt":"today"`,
		`"tools":{}`, `"tools":"a"`, `"legacy":[]`, `"legacy":1`, `"transport":false`, `"outOfBudget":0`,
	} {
		name, _, _ := strings.Cut(member[1:], `"`)
		_, err := parse(t, `{"v":1,"kind":"server","plan":{"transport":"http"},"probe":{`+member+`}}`).Server()
		if err == nil || !strings.Contains(err.Error(), ".probe."+name+" has") {
			t.Errorf("%s: got %v", member, err)
		}
	}
}
