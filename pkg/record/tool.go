package record

import "slices"

// Tool describes a tool without its text.
type Tool struct {
	NameDigest        string `json:"nameDigest"`
	SchemaDigest      string `json:"schemaDigest"`
	DescriptionDigest string `json:"descriptionDigest"`
	// Name is recorded under --record-names.
	Name string `json:"name,omitempty"`

	// An older capture lacks the members from here on, and so do the tools after the first 3,000.

	// TitleDigest covers title and annotations.title, and is set even when there is neither.
	TitleDigest string `json:"titleDigest,omitempty"`
	// AnnotationsDigest covers the four hints, after their defaults.
	AnnotationsDigest string     `json:"annotationsDigest,omitempty"`
	Facts             *ToolFacts `json:"facts,omitempty"`
}

// ToolFacts is what clients' limits depend on.
type ToolFacts struct {
	// The lengths are in characters.
	NameLength        int `json:"nameLength"`
	DescriptionLength int `json:"descriptionLength,omitempty"`
	// Tokens estimates what the name, description and inputSchema cost a model.
	Tokens int `json:"tokens"`
	// SchemaBytes is the size of the inputSchema, without white space.
	SchemaBytes int `json:"schemaBytes"`
	// Depth is how deep the arguments nest: 1 when none has members or items.
	Depth int `json:"depth,omitempty"`
	// Keywords lists, sorted, the keywords anywhere in the inputSchema, except type,
	// properties, required and description. "other" stands for those that no draft defines.
	Keywords []string `json:"keywords,omitempty"`
	Traits   []Trait  `json:"traits,omitempty"`
	// Members lists those that the tool has. It is absent from an older capture.
	Members []ToolMember `json:"members,omitzero"`
}

// Has reports whether the tool has any of the traits.
func (f *ToolFacts) Has(traits ...Trait) bool {
	return f != nil && slices.ContainsFunc(traits, func(t Trait) bool { return slices.Contains(f.Traits, t) })
}

// Trait is something about a tool that matters to some client.
type Trait string

// The traits of a name. Letters are those of ASCII.
const (
	TraitNameDash  Trait = "name_dash"
	TraitNameDot   Trait = "name_dot"
	TraitNameSlash Trait = "name_slash"
	TraitNameColon Trait = "name_colon"
	// TraitNameOther is any character but those four, letters, digits and _.
	TraitNameOther Trait = "name_other"
	// TraitNameRepeated is the name of an earlier tool. TraitNameClash only becomes
	// that once both have _ for all but letters, digits and -.
	TraitNameRepeated Trait = "name_repeated"
	TraitNameClash    Trait = "name_clash"
	// TraitNameStart is a first character that is neither a letter nor _.
	TraitNameStart Trait = "name_start"
)

// The traits of a description and of annotations.
const (
	TraitNoDescription    Trait = "no_description"
	TraitEmptyDescription Trait = "empty_description"
	// TraitNoHints says that neither readOnlyHint nor destructiveHint is given.
	TraitNoHints  Trait = "no_hints"
	TraitReadOnly Trait = "read_only"
)

// The traits of an inputSchema's root.
const (
	TraitRootNotObject    Trait = "root_not_object"
	TraitRootNoProperties Trait = "root_no_properties"
	// TraitRootCombinator is anyOf, oneOf or allOf.
	TraitRootCombinator  Trait = "root_combinator"
	TraitRootNotOrEnum   Trait = "root_not_or_enum"
	TraitRootConditional Trait = "root_conditional"
	// TraitRootOpen is an additionalProperties that is not false.
	TraitRootOpen Trait = "root_open"
	// TraitArgumentName is an argument whose name is not 1 to 64 letters, digits, _, . and -.
	TraitArgumentName Trait = "argument_name"
)

// The traits that may lie anywhere in an inputSchema.
const (
	// TraitBooleanProperty is an argument whose schema is true or false, and
	// TraitNestedBoolean such a property or item further down.
	TraitBooleanProperty Trait = "boolean_property"
	TraitNestedBoolean   Trait = "nested_boolean"
	// TraitArrayNoItems holds for an array with prefixItems alone, too.
	TraitArrayNoItems  Trait = "array_no_items"
	TraitTupleItems    Trait = "tuple_items"
	TraitTypeArray     Trait = "type_array"
	TraitNonStringEnum Trait = "non_string_enum"
	// TraitDanglingRef is a $ref that leads to nothing in the schema itself.
	TraitDanglingRef Trait = "dangling_ref"
	// TraitInvalid is a schema that is invalid in its own dialect, and
	// TraitInvalidDraft7 one that is invalid when read as draft 7.
	TraitInvalid       Trait = "invalid"
	TraitInvalidDraft7 Trait = "invalid_draft7"
	// TraitInvalid2020 names no other draft and is invalid as 2020-12, its patterns and the nulls at its root aside.
	TraitInvalid2020 Trait = "invalid_2020"
	// TraitMisshapen has a JSON value of the wrong type, and not null, for a keyword such as required, items or enum.
	TraitMisshapen Trait = "misshapen"
	// TraitUntyped is a property or item whose type is invalid, or that has a description and nothing from which a type follows.
	TraitUntyped Trait = "untyped"
	// TraitUnchecked is a schema too large or deep to look into.
	TraitUnchecked Trait = "unchecked"
)

// The traits of an outputSchema.
const (
	TraitOutputNotObject       Trait = "output_not_object"
	TraitOutputBooleanProperty Trait = "output_boolean_property"
	// TraitOutputUncompilable is an invalid keyword or pattern, or a dangling $ref.
	TraitOutputUncompilable Trait = "output_uncompilable"
	// These say what $schema declares.
	TraitOutputDraft4 Trait = "output_draft4"
	TraitOutputDraft7 Trait = "output_draft7"
)
