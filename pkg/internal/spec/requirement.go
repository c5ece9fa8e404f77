package spec

// Requirement is something that a server's messages must satisfy. An acting
// stage records the Name of one that is broken, and a rule reports it. It is a
// struct so that a bare string does not compile in its place.
type Requirement struct {
	Name string
}

// Requirements lists every declared requirement, so that a test can find one that no rule reports.
var Requirements []Requirement

func requirement(name string) Requirement {
	Requirements = append(Requirements, Requirement{name})
	return Requirement{name}
}
