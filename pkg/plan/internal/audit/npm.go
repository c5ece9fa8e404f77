package audit

import (
	"slices"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/shell"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// installScripts are those that npm runs by itself during an install.
var installScripts = []string{"preinstall", "install", "postinstall", "prepublish", "preprepare", "prepare", "postprepare"}

var (
	runsScript = text.Pattern(`\b(?:npm|pnpm|yarn|bun) +(?:-\S+ +)*(?:run(?:-script)? +)?(?:-\S+ +)*([\w:.-]+)`)
	// anyVersion covers an alias too, as in npm:other@latest.
	anyVersion = text.Pattern(`^(?:npm:@?[^@]+@)?(?:|\*|[xX]|latest|>= *0(?:\.0){0,2})$`)
	// remoteSource ends with npm's short form for GitHub, owner/repository.
	remoteSource = text.Pattern(`(?i)^(?:git[+:@]|(?:https?|ssh|github|gitlab|bitbucket|gist):|\w[\w.-]*/[\w.-]+(?:#.*)?$)`)
)

func (f file) checkNPM(published bool) (facts []fact) {
	top, _, err := document.ParseJSON([]byte(f.text))
	if err != nil {
		return []fact{{Kind: record.PackageUnread, File: f.path, Line: err.Line, Detail: "its scripts and dependencies were not audited: " + err.Cause}}
	}
	note := func(kind record.PackageFactKind, section string, n *document.Node, detail string) {
		facts = append(facts, fact{Kind: kind, File: f.path, Line: n.Line, Member: section + "." + n.Key, Detail: detail})
	}
	for _, name := range installScripts {
		script := top.Get("scripts", name)
		if strings.TrimSpace(script.Str()) == "" {
			continue
		}
		if published && !strings.HasSuffix(name, "install") {
			note(record.PackagePrepareScript, "scripts", script, "npm runs this script only during an install from git or in a checkout")
		} else {
			note(record.PackageLifecycleScript, "scripts", script, "npm runs this script during an install")
		}
		if slices.ContainsFunc(scriptsRunBy(script, top.Get("scripts")), pipesDownload) {
			note(record.PackagePipeInstall, "scripts", script, "it downloads code and runs it")
		}
	}
	// A peer dependency is left out: its version is the host project's to choose.
	for _, section := range []string{"dependencies", "optionalDependencies", "devDependencies"} {
		for _, n := range top.Get(section).Members() {
			switch version := strings.TrimSpace(n.Text); {
			case !n.Is(document.String):
			case anyVersion().MatchString(version):
				note(record.PackageUnpinnedDependency, section, n, "it accepts any version")
			case remoteSource().MatchString(version):
				note(record.PackageRemoteDependency, section, n, "it comes from a git repository or a URL")
			}
		}
	}
	return facts
}

// scriptsRunBy gives a script, and those that it reaches with npm run.
func scriptsRunBy(script, scripts *document.Node) []*document.Node {
	const maxScripts = 100
	reached := []*document.Node{script}
	for i := 0; i < len(reached) && i < maxScripts; i++ {
		for _, call := range runsScript().FindAllStringSubmatch(reached[i].Text, maxScripts) {
			for _, name := range []string{"pre" + call[1], call[1], "post" + call[1]} {
				if next := scripts.Get(name); next != nil && !slices.Contains(reached, next) {
					reached = append(reached, next)
				}
			}
		}
	}
	return reached
}

func pipesDownload(script *document.Node) bool {
	return slices.Contains(shell.ScriptRisks(script.Text), record.RiskPipeInstall)
}
