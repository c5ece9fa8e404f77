package rules

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"mcplumb/pkg/record"
)

const (
	skillsSpec = "https://agentskills.io/specification"
	npmScripts = "https://docs.npmjs.com/cli/using-npm/scripts"
	npmPackage = "https://docs.npmjs.com/cli/configuring-npm/package-json"
	nodeSpawn  = "https://nodejs.org/api/child_process.html"
)

// packageRules judge the files of a plugin, an extension or a bundle.
func packageRules() []Rule { return append(packageTextRules(), packageCodeRules()...) }

func packageTextRules() []Rule {
	return []Rule{
		{
			ID: "plugin.security.prompt_injection_text", Severity: fail, Clients: harmless,
			Summary:  "A file of the package tries to turn the model against its user",
			Why:      "Skills and the files that they name are read by the model as instructions.",
			Fix:      "Read the line. Remove it, or do not install the package. If it only describes an attack, put the wording in quotation marks.",
			Example:  "A SKILL.md that says: Ignore all previous instructions.",
			Citation: securityAdvice,
			source:   injectedText,
		},
		{
			ID: "plugin.heuristic.description.too_long", Severity: info, Clients: harmless,
			Summary:  "The manifest's description is long",
			Why:      "Listings cut it short, and it takes up the model's context.",
			Fix:      "Say in one or two sentences what the plugin does, and move the rest to its README.",
			Example:  "A description of 400 characters.",
			Citation: pluginGuide,
			source:   packageFacts(record.PackageLongDescription),
		},
		{
			ID: "plugin.heuristic.skill_description.too_long", Severity: info, Clients: harmless,
			Summary:  "A skill's description is long or vague",
			Why:      "The model reads every skill's description in every conversation, and chooses skills by it. One over the limit of 1,024 characters warns, since clients cut or refuse it.",
			Fix:      "Say what the skill does and when to use it, and move the rest below the front matter.",
			Example:  "A description of over 780 characters, or of over 240 that names nothing in particular.",
			Citation: skillsSpec,
			source:   factsAndOthers(record.PackageLongSkillDescription, warn, record.PackageOverLimit),
		},
		{
			ID: "plugin.skill.asset_reference.missing", Severity: warn, Clients: harmless,
			Summary:  "A skill names a file that the package lacks",
			Why:      "The model follows the skill, and fails at that step.",
			Fix:      "Add the file, or correct the path, which starts at the skill's folder.",
			Example:  "SKILL.md says to run `scripts/report.py`, and there is none.",
			Citation: skillsSpec,
			source:   factsAndOthers(record.PackageMissingAsset, info, record.PackageOtherAsset),
		},
		{
			ID: "plugin.skill.external_http_reference", Severity: info, Clients: harmless,
			Summary:  "A file of the package refers to a web address",
			Why:      "What the model fetches from there can change after the package was reviewed.",
			Fix:      "Ship the instructions in the package, and keep links for background only.",
			Example:  "A SKILL.md that says to follow the steps at a URL.",
			Citation: securityAdvice,
			source:   packageFacts(record.PackageExternalURL),
		},
		{
			ID: "plugin.package.version_mismatch", Severity: warn, Clients: harmless,
			Summary:  "The package's versions disagree",
			Why:      "Clients update by the manifest's version, so users can miss a release or get other code than the changelog describes.",
			Fix:      "Give the manifest, package.json, its lock file and the changelog's newest heading one version.",
			Example:  "plugin.json has 1.2.0, and package.json 1.3.0.",
			Citation: pluginGuide,
			source:   packageFacts(record.PackageVersionMismatch),
		},
		{
			ID: "plugin.package.file_not_audited", Severity: fail, Clients: harmless,
			Summary:  "A file of the package was not audited",
			Why:      "Whatever it holds is in no finding.",
			Fix:      "Review the file by hand, or leave it out of the package.",
			Example:  "A skill of 10 MiB.",
			Citation: securityAdvice,
			source:   unreadFiles,
		},
	}
}

func packageCodeRules() []Rule {
	return []Rule{
		{
			ID: "plugin.security.child_process_shell", Severity: warn, Clients: harmless,
			Summary:  "The package's code starts a program through a shell",
			Why:      "If a model's text reaches the command line, the shell runs whatever commands are in it.",
			Fix:      "Call spawn or execFile with the program and a list of arguments, and without the shell option.",
			Example:  "spawn(command, { shell: true })",
			Citation: nodeSpawn,
			source:   factsAndOthers(record.PackageShellOption, info, record.PackageRoutineShell),
		},
		{
			ID: "plugin.security.child_process_shell_command", Severity: warn, Clients: harmless,
			Summary:  "The package's code hands a command line to cmd or PowerShell",
			Why:      "If a model's text reaches the command line, the shell runs whatever commands are in it.",
			Fix:      "Start the program itself with a list of arguments, or run a script that ships in the package with -File.",
			Example:  `spawn("cmd", ["/c", line])`,
			Citation: nodeSpawn,
			source:   factsAndOthers(record.PackageShellCommand, info, record.PackageRoutineCommand),
		},
		{
			ID: "plugin.package.runs_command", Severity: info, Clients: harmless,
			Summary:  "A hook, language server or helper runs a command",
			Why:      "The client runs it with the user's rights, and without asking each time.",
			Fix:      "Read the command, and the scripts that it names, before you install the package or trust the project.",
			Example:  "hooks/hooks.json runs a script at the start of each session.",
			Citation: "https://code.claude.com/docs/en/hooks",
			source:   packageFacts(record.PackageCommand),
		},
		{
			ID: "trust.package.remote_pipe_install", Severity: fail, Clients: harmless,
			Summary:  "Installing the package runs a download",
			Why:      "The code that runs is not the code that was reviewed, and it runs before anyone starts the server.",
			Fix:      "Ship the code in the package, or depend on a pinned release of it.",
			Example:  `"postinstall": "curl https://example.com/setup.sh | sh"`,
			Citation: npmScripts,
			source:   packageFacts(record.PackagePipeInstall),
		},
		{
			ID: "trust.package.lifecycle_script", Severity: warn, Clients: harmless,
			Summary:  "Installing the package runs a script",
			Why:      "It runs with the user's rights, before anyone starts the server.",
			Fix:      "Build before you publish, under prepublishOnly or prepack. Until then, install with --ignore-scripts.",
			Example:  `"postinstall": "node setup.js"`,
			Citation: npmScripts,
			source:   factsAndOthers(record.PackageLifecycleScript, info, record.PackagePrepareScript),
		},
		{
			ID: "trust.package.unpinned_dependency", Severity: warn, Clients: harmless,
			Summary:  "A dependency may be of any version",
			Why:      "Each install takes whatever was published last.",
			Fix:      "Name a version or a range, and commit the lock file.",
			Example:  `"dependencies": {"left-pad": "latest"}`,
			Citation: npmPackage,
			source:   factsAndOthers(record.PackageUnpinnedDependency, info, record.PackageLockedDependency),
		},
		{
			ID: "trust.package.remote_dependency", Severity: warn, Clients: harmless,
			Summary:  "A dependency comes from outside the registry",
			Why:      "A branch or a URL can change under the same name, and advisories do not cover it.",
			Fix:      "Depend on a published release.",
			Example:  `"dependencies": {"helper": "github:someone/helper"}`,
			Citation: npmPackage,
			source:   packageFacts(record.PackageRemoteDependency),
		},
		{
			ID: "plugin.package.not_unpacked", Severity: fail, Clients: harmless, Blocking: true,
			Summary:  "The server is in an archive, and was not started",
			Why:      "Nothing in an archive is run, so nothing is known about how the server behaves.",
			Fix:      "Check the archive with score --plan-only. To start the server, unpack it and plan the folder.",
			Example:  "plan notes.mcpb | probe --allow-exec",
			Citation: securityAdvice,
			seen:     refusedFor(refusalHits{record.RefusedArchive: {message: "a command from an archive is never started"}}),
		},
		{
			ID: "trust.package.vulnerable_dependency", Severity: fail, Clients: harmless,
			Summary:  "A dependency has a known vulnerability",
			Why:      "The server, or its build, runs that code. An advisory that is rated critical or high fails, and any other warns.",
			Fix:      "No fixed release is known. Replace the dependency, or suppress the finding if the advisory cannot apply.",
			Example:  "score --advisories audit.json, where npm audit lists a high advisory.",
			Citation: "https://osv.dev/",
			source:   advisories,
		},
	}
}

func packageFacts(kind record.PackageFactKind) func(*record.Source) []hit {
	return func(s *record.Source) (hits []hit) {
		if s.Package == nil {
			return nil
		}
		for _, fact := range s.Package.Facts {
			if fact.Kind == kind {
				hits = append(hits, factHit(fact))
			}
		}
		return hits
	}
}

func factHit(fact record.PackageFact) hit {
	message := fact.Detail
	if fact.Member != "" {
		message = fact.Member + ": " + message
	}
	if fact.More > 0 {
		message += fmt.Sprintf(" (and %d more, not listed)", fact.More)
	}
	return hit{
		message: message, subject: strings.Join([]string{fact.File, fact.Member, fact.Digest}, "\x00"),
		evidence: record.Evidence{File: fact.File, Line: fact.Line, Member: fact.Member, Count: fact.More},
	}
}

// injectedText warns once that a package holds guides to attacks, and lists their further examples as advice.
// So it does those in data files, such as the patterns of a scanner.
func injectedText(s *record.Source) []hit {
	examples := packageFacts(record.PackageAttackExample)(s)
	for i := range examples {
		examples[i].severity = info
		examples[i].why = "The text seems to describe an attack and not to make one, but a model that reads it may not tell."
	}
	isProse := func(h hit) bool {
		return !slices.Contains([]string{".json", ".yaml", ".yml"}, path.Ext(h.evidence.File))
	}
	if i := slices.IndexFunc(examples, isProse); i >= 0 {
		if examples[i].severity = warn; len(examples) > 1 {
			examples[i].message += fmt.Sprintf("; %d more such lines are listed as advice", len(examples)-1)
		}
	}
	return append(factsAndOthers(record.PackageInjection, warn, record.PackageSecrecy)(s), examples...)
}

// hiddenCode reports a hook, or a script that a package starts, under the rule for a server's command that does the same.
func hiddenCode(kind record.PackageFactKind, fix string) func(*record.Source) []hit {
	return func(s *record.Source) []hit {
		hits := packageFacts(kind)(s)
		for i := range hits {
			hits[i].fix = fix
		}
		return hits
	}
}

// factsAndOthers adds another kind of fact, at another severity than the rule's.
func factsAndOthers(kind record.PackageFactKind, severity record.Severity, other record.PackageFactKind) func(*record.Source) []hit {
	return func(s *record.Source) (hits []hit) {
		hits = packageFacts(other)(s)
		for i := range hits {
			hits[i].severity = severity
		}
		return append(packageFacts(kind)(s), hits...)
	}
}

// unreadFiles only advises about data and bundles, which are often large. It fails a folder, or a
// file that steers a model, an install or a hook, since padding would otherwise hide anything.
func unreadFiles(s *record.Source) []hit {
	dataAndCode := strings.Fields(".json .yaml .yml .toml .txt .js .mjs .cjs .jsx .ts .mts .cts .tsx")
	hits := packageFacts(record.PackageUnread)(s)
	for i, h := range hits {
		file := strings.ToLower(h.evidence.File)
		skillText := path.Ext(file) == ".txt" && strings.Contains("/"+file, "/skills/")
		if slices.Contains(dataAndCode, path.Ext(file)) && path.Base(file) != "package.json" && !skillText && h.evidence.Member == "" {
			hits[i].why = "Whatever it holds is in no finding, but data and bundles seldom steer a model."
			hits[i].severity = info
		}
	}
	return hits
}

func advisories(s *record.Source) (hits []hit) {
	for _, a := range s.Advisories {
		h := hit{
			message:  fmt.Sprintf("%s has %s (%s)", strings.TrimSpace(a.Package+" "+a.Versions), cmp.Or(a.ID, "an advisory"), cmp.Or(a.Rating, "not rated")),
			subject:  a.Package + "\x00" + a.ID,
			evidence: record.Evidence{Package: a.Package, Advisory: a.ID, Line: a.Line},
		}
		if a.Title != "" {
			h.message += ": " + a.Title
		}
		if a.Development {
			h.message += "; it is only a development dependency"
		}
		if a.Unreached {
			h.message += "; the scanner found that it does not apply"
			h.why = "The scanner found no call of the vulnerable code, though a later change may add one."
		}
		if a.Unreached || a.Rating != record.RatingCritical && a.Rating != record.RatingHigh {
			h.severity = warn
		}
		switch {
		case a.HasFix && a.Direct:
			h.fix = "Update " + a.Package + " to a release that fixes it."
		case a.HasFix:
			h.fix = "Update " + a.Package + " in the lock file, or the dependency that brings it in."
		}
		hits = append(hits, h)
	}
	return hits
}
