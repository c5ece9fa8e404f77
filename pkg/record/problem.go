package record

// Problem is a fact that plan noticed in a config file or one of its entries.
type Problem struct {
	Kind ProblemKind `json:"kind"`
	// Member is the config key or package file concerned, never a value.
	Member string `json:"member,omitempty"`
	// Detail is a short cause in plan's own words.
	Detail string `json:"detail,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

// ProblemKind is one of a closed set.
type ProblemKind string
