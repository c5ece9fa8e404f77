package planning

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/record"
)

// change gives a value of any type some other content.
func change(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(v.String() + "x")
	case reflect.Bool:
		v.SetBool(!v.Bool())
	case reflect.Int:
		v.SetInt(v.Int() + 1)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
	case reflect.Slice:
		v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
	case reflect.Map:
		v.Set(reflect.ValueOf(map[string]string{"a": "b"}))
	}
}

func TestEveryFieldOfAPlanIsDeclared(t *testing.T) {
	for field := range reflect.TypeFor[record.Plan]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if !slices.ContainsFunc(members, func(m member) bool { return m.name == name }) {
			t.Errorf("record.Plan.%s is missing from members, so neither the digest nor an approval covers it", field.Name)
		}
	}
}

func TestEveryMemberPlaysItsRole(t *testing.T) {
	original := record.Server{Plan: record.Plan{Transport: record.TransportStdio, Command: "run", Root: "/app", FixedRoot: true}}
	Derive(&original)
	for _, m := range members {
		edited := original
		change(m.field(&edited.Plan))
		if m.name == "refusal" {
			edited.Plan.Refusal.Reason = record.RefusedDenied
		}
		if m.encode != nil && serverDigest(&edited) == original.Plan.Digest {
			t.Errorf("%s does not change the digest", m.name)
		}
		if changed := Changed(&edited.Plan, &original.Plan); m.encode != nil && m.name != "root" && !slices.Contains(changed, m.name) {
			t.Errorf("a change of %s is reported as %v", m.name, changed)
		}
		if m.role == target && (SameTarget(&edited.Plan, &original.Plan) || !reflect.DeepEqual(WithTarget(original.Plan, edited.Plan), edited.Plan)) {
			t.Errorf("%s is not part of the target", m.name)
		}
		if Derive(&edited); m.role == computed && !reflect.DeepEqual(edited, original) {
			t.Errorf("Derive keeps what a record claims for %s", m.name)
		}
	}
}

func TestRootEndsAtAPathBoundary(t *testing.T) {
	at := func(root, script string) *record.Plan {
		return &record.Plan{Transport: record.TransportStdio, Root: root, Command: "node", Args: []string{script, "--lib=" + root + "/lib"}}
	}
	for _, root := range []string{"/x/app", "/y/copy"} {
		if got := at(root, "/x/app-data/server.js").Destination(); got != "node /x/app-data/server.js --lib=./lib" {
			t.Errorf("under %s the destination is %q", root, got)
		}
	}
	if got := Changed(at("/x/app", "/x/app-data/server.js"), at("/y/copy", "/x/app-data/server.js")); got != nil {
		t.Errorf("the same plan in two checkouts differs in %v", got)
	}
	if got := Changed(at("/x/app", "/x/app-data/server.js"), at("/y/copy", "/y/copy-data/server.js")); !slices.Equal(got, []string{"args"}) {
		t.Errorf("two scripts outside their roots differ in %v", got)
	}
}
