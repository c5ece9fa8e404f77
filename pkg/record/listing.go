package record

// Checklist holds a server or a package to the requirements of a directory.
type Checklist struct {
	// Directory is the value of score --listing.
	Directory string          `json:"directory"`
	Title     string          `json:"title"`
	Items     []ChecklistItem `json:"items"`
}

// ChecklistItem is one requirement.
type ChecklistItem struct {
	ID          string    `json:"id"`
	Requirement string    `json:"requirement"`
	State       ItemState `json:"state"`
	// Detail is what was seen, or why the run could not tell.
	Detail string `json:"detail,omitempty"`
	// DecidedBy names the flags or the input with which a run would tell.
	DecidedBy string `json:"decidedBy,omitempty"`
	Source    string `json:"source"`
	Date      string `json:"date"`
}

// ItemState is how a requirement stands.
type ItemState string

// The states. Whatever the facts do not decide is for a person.
const (
	ItemMet       ItemState = "met"
	ItemNotMet    ItemState = "not_met"
	ItemForPerson ItemState = "for_a_person"
)

// ToolMember is an optional member of a tool that some directory asks for.
type ToolMember string

// The members. A hint counts when it is true or false.
const (
	MemberTitle        ToolMember = "title"
	MemberReadOnly     ToolMember = "readOnlyHint"
	MemberDestructive  ToolMember = "destructiveHint"
	MemberOpenWorld    ToolMember = "openWorldHint"
	MemberOutputSchema ToolMember = "outputSchema"
)

// TraitContraryHints is a tool whose readOnlyHint and destructiveHint are both true.
const TraitContraryHints Trait = "contrary_hints"

// Submission is what directories look at in a plugin or a server.json. It holds none of their text.
type Submission struct {
	Kind  SubmissionKind   `json:"kind"`
	Facts []SubmissionFact `json:"facts,omitempty"`
	Icons []Icon           `json:"icons,omitempty"`
	// Archive is absent for a folder.
	Archive *ArchiveSize `json:"archive,omitempty"`
}

// SubmissionKind tells what is handed in.
type SubmissionKind string

// The kinds of submission.
const (
	SubmissionPlugin     SubmissionKind = "plugin"
	SubmissionServerJSON SubmissionKind = "server.json"
)

// SubmissionFact is a size or a fault at one place.
type SubmissionFact struct {
	Kind SubmissionFactKind `json:"kind"`
	Spot
	Size int `json:"size,omitempty"`
	// Detail is a short cause in plan's own words.
	Detail string `json:"detail,omitempty"`
}

// Spot is a member of a file.
type Spot struct {
	// File is relative to the folder of the source, and absent for the source itself.
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Member string `json:"member,omitempty"`
}

// SubmissionFactKind is one of a closed set.
type SubmissionFactKind string

// The sizes. Each is the largest of its kind, in characters unless its name says bytes.
const (
	SizeName             SubmissionFactKind = "name_length"
	SizeShortDescription SubmissionFactKind = "short_description_length"
	SizeDescription      SubmissionFactKind = "description_length"
	SizeSkillName        SubmissionFactKind = "skill_name_length"
	SizeCompactBytes     SubmissionFactKind = "compact_bytes"
	SizeStringBytes      SubmissionFactKind = "string_bytes"
	SizeMetaBytes        SubmissionFactKind = "meta_bytes"
)

// The faults.
const (
	SubmissionUnreadable  SubmissionFactKind = "unreadable"
	SubmissionBundle      SubmissionFactKind = "bundle"
	SubmissionUserConfig  SubmissionFactKind = "user_config"
	SubmissionInvalid     SubmissionFactKind = "invalid"
	SubmissionOtherSchema SubmissionFactKind = "other_schema"
	SubmissionRemoteURL   SubmissionFactKind = "remote_url"
	SubmissionOrigin      SubmissionFactKind = "package_origin"
	SubmissionForeignMeta SubmissionFactKind = "foreign_meta"
	SubmissionOwnerMark   SubmissionFactKind = "owner_mark"
	SubmissionVersion     SubmissionFactKind = "version"
	// These two are packages whose own files do not tell.
	SubmissionOwnerUnseen   SubmissionFactKind = "owner_unseen"
	SubmissionVersionUnseen SubmissionFactKind = "version_unseen"
)

// Icon is an image that a plugin names.
type Icon struct {
	Spot
	// Format is png, jpeg, webp or svg, or else IconMissing or IconOther.
	Format string `json:"format"`
	Width  int    `json:"width,omitempty"`
	Height int    `json:"height,omitempty"`
	Bytes  int64  `json:"bytes,omitempty"`
}

// The formats of an icon that could not be measured.
const (
	IconMissing = "missing"
	IconOther   = "other"
)

// ArchiveSize measures a package that came as an archive.
type ArchiveSize struct {
	Bytes    int64 `json:"bytes"`
	Unpacked int64 `json:"unpacked"`
	Entries  int   `json:"entries"`
}
