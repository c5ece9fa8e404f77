package rules

import "mcplumb/pkg/record"

func pluginRules() []Rule {
	return []Rule{
		{
			ID: "plugin.manifest.name.missing", Severity: fail, Clients: harmless,
			Summary:  "The plugin's manifest has no name",
			Why:      "The name is how the plugin is installed, enabled and told from others.",
			Fix:      `Add "name" to the manifest.`,
			Example:  `{"version": "1.0.0", "description": "Searches the docs"}`,
			Citation: pluginGuide,
			source:   fileProblems(record.ProblemManifestName),
		},
		{
			ID: "plugin.manifest.version.missing", Severity: fail, Clients: harmless,
			Summary:  "The plugin's manifest has no version",
			Why:      "Users cannot tell one release from the next.",
			Fix:      `Add "version" to the manifest.`,
			Example:  `{"name": "docs", "description": "Searches the docs"}`,
			Citation: pluginGuide,
			source:   fileProblems(record.ProblemManifestVersion),
		},
		{
			ID: "plugin.manifest.description.missing", Severity: fail, Clients: harmless,
			Summary:  "The plugin's manifest has no description",
			Why:      "Listings cannot say what the plugin does.",
			Fix:      `Add "description" to the manifest.`,
			Example:  `{"name": "docs", "version": "1.0.0"}`,
			Citation: pluginGuide,
			source:   fileProblems(record.ProblemManifestDescription),
		},
		{
			ID: "plugin.mcp.path.missing", Severity: fail, Clients: harmless, Blocking: true,
			Summary:  "The manifest's mcpServers file does not exist",
			Why:      "The plugin installs without its servers.",
			Fix:      "Add the file, or correct the path, which starts at the package's root.",
			Example:  `"mcpServers": "./.mcp.json" in a package without that file.`,
			Citation: pluginGuide,
			source:   fileProblems(record.ProblemServersPath),
		},
		{
			ID: "plugin.skills.path.missing", Severity: warn, Clients: harmless,
			Summary:  "The manifest's skills folder does not exist",
			Why:      "The plugin installs without its skills.",
			Fix:      "Restore the folder with its skills, or correct the path, which starts at the package's root. If there are none, remove the member.",
			Example:  `"skills": "./skills/" in a package without that folder.`,
			Citation: pluginGuide,
			source:   fileProblems(record.ProblemSkillsPath),
		},
		{
			ID: "plugin.skill.skill_md.missing", Severity: warn, Clients: harmless,
			Summary:  "A skill has no SKILL.md",
			Why:      "A folder without that file is not loaded as a skill.",
			Fix:      "Add SKILL.md, or start the folder's name with _ if it only holds what the skills share.",
			Example:  "skills/search/ holds only README.md.",
			Citation: pluginGuide,
			source:   fileProblems(record.ProblemSkillFile),
		},
		{
			ID: "plugin.skill.name.missing", Severity: warn, Clients: harmless,
			Summary:  "A skill has no name",
			Why:      "Codex names the skill after its folder, and other clients may not load it.",
			Fix:      "Add name to the front matter of SKILL.md, between two lines of ---.",
			Example:  "A SKILL.md whose front matter holds only a description.",
			Citation: pluginGuide,
			source:   fileProblems(record.ProblemSkillName),
		},
		{
			ID: "plugin.skill.description.missing", Severity: fail, Clients: harmless,
			Summary:  "A skill has no description",
			Why:      "The model chooses skills by their descriptions, so it never picks this one.",
			Fix:      "Add description to the front matter of SKILL.md, between two lines of ---.",
			Example:  "A SKILL.md whose front matter holds only a name.",
			Citation: pluginGuide,
			source:   fileProblems(record.ProblemSkillDescription),
		},
	}
}
