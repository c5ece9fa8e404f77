package planning

import (
	"bytes"
	"reflect"
	"slices"
	"strings"

	"mcplumb/pkg/record"
)

// member says how one member of a plan enters the digest, and is approved,
// revealed and derived. Every field of [record.Plan] has one.
type member struct {
	// name is the member's name in a record.
	name string
	role role
	// encode writes what the digest and an approval cover. It is nil where other members cover this one.
	encode func(*encoder, *record.Plan)
}

type role uint8

const (
	// setting comes from the config or the command line.
	setting role = iota
	// target is a setting that must equal the config's before a secret is read from there.
	target
	// computed is set by [Derive], whatever a record claims.
	computed
)

// members is in the order of the digest. Stored approvals depend on these very
// bytes, so a new member comes last and writes nothing while it is unused.
var members = []member{
	{"transport", target, func(e *encoder, p *record.Plan) { e.text(string(p.Transport)) }},
	{"checks", setting, func(e *encoder, p *record.Plan) { e.text(string(p.Checks)) }},
	{"url", target, func(e *encoder, p *record.Plan) { e.text(p.URL) }},
	{"root", target, func(e *encoder, p *record.Plan) { e.text(e.place) }},
	{"enabled", target, func(e *encoder, p *record.Plan) { e.flag(p.Active()) }},
	{"keepUrl", setting, func(e *encoder, p *record.Plan) { e.flag(p.KeepURL) }},
	{"fallback", setting, func(e *encoder, p *record.Plan) { e.flag(p.Fallback) }},
	{"packaged", setting, func(e *encoder, p *record.Plan) { e.flag(p.Packaged) }},
	{"sandbox", setting, func(e *encoder, p *record.Plan) { e.flag(p.Sandbox != nil) }},
	{"command", target, func(e *encoder, p *record.Plan) { e.count(2).path(p.Command) }}, // in a list with cwd
	{"cwd", target, func(e *encoder, p *record.Plan) { e.path(p.Cwd) }},
	{"args", target, func(e *encoder, p *record.Plan) { e.paths(p.Args...) }},
	{"headers", target, func(e *encoder, p *record.Plan) { e.pairs(p.Headers) }},
	{"env", target, func(e *encoder, p *record.Plan) { e.pairs(p.Env) }},
	{"withheld", setting, func(e *encoder, p *record.Plan) { e.list(slices.Sorted(slices.Values(p.Withheld))...) }},
	{"sandbox", setting, func(e *encoder, p *record.Plan) { // in a list with the next three
		e.count(5).text(string(orZero(p.Sandbox).Kind)).text(orZero(p.Sandbox).Image)
	}},
	{"refusal", computed, func(e *encoder, p *record.Plan) { e.text(string(orZero(p.Refusal).Reason)) }},
	{"riskLevel", computed, func(e *encoder, p *record.Plan) { e.text(string(digestedLevel(p))) }},
	{"decision", computed, func(e *encoder, p *record.Plan) { e.text(string(p.Decision)) }},
	{"riskReasons", computed, func(e *encoder, p *record.Plan) { e.list(digestedReasons(p)...) }},
	{"probeMethods", computed, func(e *encoder, p *record.Plan) { e.list(p.ProbeMethods...) }},
	{"calls", setting, func(e *encoder, p *record.Plan) {
		for _, call := range p.Calls {
			e.list("call", call.String())
		}
	}},
	{"oauth", setting, func(e *encoder, p *record.Plan) {
		if p.OAuth != nil {
			e.text("oauth").list(p.OAuth.Fields()...)
		}
	}},
	{"callReadOnly", setting, func(e *encoder, p *record.Plan) {
		if p.CallReadOnly {
			e.text("callReadOnly")
		}
	}},
	{"tryClients", setting, func(e *encoder, p *record.Plan) {
		for _, name := range p.TryClients {
			e.list("try", string(name))
		}
	}},

	{"fixedRoot", setting, nil},    // covered by root
	{"skipReason", setting, nil},   // by enabled
	{"addedHeaders", setting, nil}, // by headers
	{"expanded", setting, nil},     // by the values that it filled in
	{"problems", setting, nil},     // by riskReasons
	{"networkClass", computed, nil},
	{"requestCeiling", computed, nil},
	{"approvalRequirements", computed, nil},
	{"digest", computed, nil},
}

func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		return *pointer
	}
	return value
}

// differs ignores where each plan's root lies, which only the digest can tell for another checkout.
func (m member) differs(a, b *record.Plan) bool {
	if m.encode == nil {
		return false
	}
	x, y := newEncoder(a), newEncoder(b)
	m.encode(x, a)
	m.encode(y, b)
	return !bytes.Equal(x.data, y.data)
}

func (m member) field(p *record.Plan) reflect.Value {
	for field, value := range reflect.ValueOf(p).Elem().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name == m.name {
			return value
		}
	}
	panic("record.Plan has no member " + m.name)
}

// Changed names the members in which two plans differ. It names a derived
// member only when no other explains the difference.
func Changed(a, b *record.Plan) (names []string) {
	var consequences []string
	for _, m := range members {
		switch {
		case !m.differs(a, b):
		case m.role == computed:
			consequences = append(consequences, m.name)
		case !slices.Contains(names, m.name):
			names = append(names, m.name)
		}
	}
	if names == nil {
		return consequences
	}
	return names
}

// SameTarget reports whether two plans send the same values to the same place.
func SameTarget(a, b *record.Plan) bool {
	return a.Root == b.Root && !slices.ContainsFunc(members, func(m member) bool { return m.role == target && m.differs(a, b) })
}

// WithTarget returns p with the destination and values of another plan.
func WithTarget(p, other record.Plan) record.Plan {
	for _, m := range members {
		if m.role == target {
			m.field(&p).Set(m.field(&other))
		}
	}
	return p
}

// IsDerived reports whether [Derive] computes the member of this name.
func IsDerived(name string) bool {
	return slices.ContainsFunc(members, func(m member) bool { return m.name == name && m.role == computed })
}
