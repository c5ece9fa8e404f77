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
	// Fixable says that plan fix repairs it.
	Fixable bool `json:"fixable,omitempty"`
	// Certain marks a refusal or a bad path in a config that is in use, and that is no sample or guess.
	Certain bool `json:"certain,omitempty"`
}

// ProblemKind is one of a closed set.
type ProblemKind string

// The problems of a config file.
const (
	ProblemSyntax     ProblemKind = "syntax"
	ProblemShape      ProblemKind = "shape"
	ProblemLenient    ProblemKind = "lenient_json"
	ProblemForeignKey ProblemKind = "foreign_key"
	ProblemDuplicate  ProblemKind = "duplicate_name"
	ProblemNeverRead  ProblemKind = "never_read"
)

// The problems of a plugin package.
const (
	ProblemManifestName        ProblemKind = "manifest_name_missing"
	ProblemManifestVersion     ProblemKind = "manifest_version_missing"
	ProblemManifestDescription ProblemKind = "manifest_description_missing"
	ProblemServersPath         ProblemKind = "mcp_path_missing"
	ProblemSkillsPath          ProblemKind = "skills_path_missing"
	ProblemSkillFile           ProblemKind = "skill_md_missing"
	ProblemSkillName           ProblemKind = "skill_name_missing"
	ProblemSkillDescription    ProblemKind = "skill_description_missing"
	ProblemTraversal           ProblemKind = "path_traversal"
)

// The problems of one entry.
const (
	ProblemEntry             ProblemKind = "entry_invalid"
	ProblemTransportMissing  ProblemKind = "transport_missing"
	ProblemTransportConflict ProblemKind = "transport_conflict"
	ProblemClientRefuses     ProblemKind = "client_refuses"
	ProblemIgnored           ProblemKind = "setting_ignored"
	ProblemVariableSyntax    ProblemKind = "variable_syntax"
	ProblemPlaceholder       ProblemKind = "placeholder"
	ProblemBindAddress       ProblemKind = "bind_address"
	ProblemNotApplied        ProblemKind = "setting_not_applied"
	ProblemOverridden        ProblemKind = "overridden"
	ProblemPersonalPath      ProblemKind = "personal_path"
	ProblemSecret            ProblemKind = "literal_secret"
	// ProblemWithheldRisk is a risk in something that the plan leaves out. Its Member is
	// the risk reason, and its Detail the config key, or empty for a withheld secret.
	ProblemWithheldRisk ProblemKind = "withheld_risk"
	// ProblemOwnPreload is a NODE_OPTIONS that only loads a file which is in the project.
	ProblemOwnPreload ProblemKind = "own_preload"
)

// The problems of a command line.
const (
	// ProblemUnpinned has the package or image as its Member.
	ProblemUnpinned           ProblemKind = "unpinned_package"
	ProblemBroadAccess        ProblemKind = "broad_access"
	ProblemNeedsTerminal      ProblemKind = "needs_terminal"
	ProblemArgumentsInCommand ProblemKind = "arguments_in_command"
	ProblemPathMissing        ProblemKind = "path_missing"
	ProblemPathRelative       ProblemKind = "path_relative"
	ProblemShellPath          ProblemKind = "shell_path"
)

// The entries of [Plan.RiskReasons]. Each is the id of the rule that reports it.
const (
	RiskShellWrapper   = "plugin.security.command_shell_wrapper"
	RiskEncodedCommand = "plugin.security.encoded_command"
	RiskPipeInstall    = "plugin.security.remote_pipe_install"
	RiskCwdOutsideRoot = "plugin.security.cwd_outside_root"
	RiskPathTraversal  = "plugin.security.path_traversal"
	RiskDangerousEnv   = "plugin.security.dangerous_env_usage"
	RiskSecret         = "plugin.security.hard_coded_secret"
	RiskInsecureHTTP   = "plugin.security.insecure_http_url"
)

// UnnamedFile is the path of a config that came from a pipe, and so cannot be read again.
const UnnamedFile = "-"
