package record

// Package is what plan noticed in the files of a plugin, an extension or a bundle.
type Package struct {
	// Files counts those that were read.
	Files int           `json:"files"`
	Facts []PackageFact `json:"facts,omitempty"`
	// Project marks the skills and hooks of a project. Unlike a package, they cannot pass without a server.
	Project bool `json:"project,omitempty"`
}

// IsPackage reports whether the source is an audited package, which can pass without a server.
func (s *Source) IsPackage() bool { return s.Package != nil && !s.Package.Project }

// PackageFact is one place in a package. It never holds the file's text.
type PackageFact struct {
	Kind PackageFactKind `json:"kind"`
	// File has the same form as [Source.Path].
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
	// Member is the key concerned, such as a script's or a dependency's name.
	Member string `json:"member,omitempty"`
	// Detail is a short cause in plan's own words.
	Detail string `json:"detail,omitempty"`
	// Digest tells the lines of one file apart, and stays the same when they move.
	Digest string `json:"digest,omitempty"`
	// More counts the further facts of this kind that are not listed.
	More int `json:"more,omitempty"`
}

// PackageFactKind is one of a closed set.
type PackageFactKind string

// The kinds of package fact.
const (
	PackageLongDescription      PackageFactKind = "long_description"
	PackageLongSkillDescription PackageFactKind = "long_skill_description"
	PackageMissingAsset         PackageFactKind = "missing_asset"
	PackageExternalURL          PackageFactKind = "external_url"
	PackageInjection            PackageFactKind = "injected_text"
	PackageSecrecy              PackageFactKind = "secrecy"
	PackageAttackExample        PackageFactKind = "attack_example"
	PackageShellOption          PackageFactKind = "shell_option"
	PackageShellCommand         PackageFactKind = "shell_command"
	PackageLifecycleScript      PackageFactKind = "lifecycle_script"
	PackagePrepareScript        PackageFactKind = "prepare_script"
	PackagePipeInstall          PackageFactKind = "pipe_install"
	PackageUnpinnedDependency   PackageFactKind = "unpinned_dependency"
	PackageRemoteDependency     PackageFactKind = "remote_dependency"
	PackageVersionMismatch      PackageFactKind = "version_mismatch"
	PackageUnread               PackageFactKind = "unread"
	// PackageOverLimit is a description that is longer than clients take.
	PackageOverLimit PackageFactKind = "description_over_limit"
	// PackageCommand is a hook, a language server or the like. The next two are what one may run.
	PackageCommand      PackageFactKind = "command"
	PackageRunsDownload PackageFactKind = "runs_download"
	PackageRunsEncoded  PackageFactKind = "runs_encoded"
	// PackageOtherAsset is a missing file that may be the user's, or one that the skill makes.
	PackageOtherAsset PackageFactKind = "other_asset"
	// These two are a shell option and a shell command that show no sign of being given outside text.
	PackageRoutineShell   PackageFactKind = "routine_shell"
	PackageRoutineCommand PackageFactKind = "routine_shell_command"
	// PackageLockedDependency accepts any version, but is held by a lock file or used only in development.
	PackageLockedDependency PackageFactKind = "locked_dependency"
)

// RefusedArchive is a command whose package is still in an archive.
const RefusedArchive RefusalReason = "in_archive"

// Advisory is a known vulnerability in a dependency, as a scanner reported it.
type Advisory struct {
	// ID is the advisory's public name, such as a GHSA or CVE number.
	ID      string `json:"id"`
	Package string `json:"package"`
	// Versions is the installed version, or the range that is affected.
	Versions string `json:"versions,omitempty"`
	Title    string `json:"title,omitempty"`
	// Rating is empty when the scanner gives none.
	Rating Rating `json:"rating,omitempty"`
	// Direct marks a dependency that the package itself names.
	Direct bool `json:"direct,omitempty"`
	// HasFix says that a release without the vulnerability exists.
	HasFix bool `json:"hasFix,omitempty"`
	// Unreached says that the scanner found the vulnerable code to be unused, or of no importance.
	Unreached bool `json:"unreached,omitempty"`
	// Development marks a dependency that is installed only to work on the package.
	Development bool `json:"development,omitempty"`
	Line        int  `json:"line,omitempty"`
}

// Rating is how grave an advisory is.
type Rating string

// The ratings.
const (
	RatingCritical Rating = "critical"
	RatingHigh     Rating = "high"
	RatingModerate Rating = "moderate"
	RatingLow      Rating = "low"
)
