package audit

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// installScripts are those that npm runs by itself during an install. The first three run for a dependency too.
var installScripts = []string{"preinstall", "install", "postinstall", "prepublish", "preprepare", "prepare", "postprepare"}

var (
	runsScript = text.Pattern(`\b(?:npm|pnpm|yarn|bun) +(?:-\S+ +)*(?:run(?:-script)? +)?(?:-\S+ +)*([\w:.-]+)`)
	// routineStep builds the package, or sets up git hooks.
	routineStep = text.Pattern(`\b(?:build|compile|tsc|tsup|husky|lefthook|simple-git-hooks|hooksPath|sync|prepare)\b`)
	onlyPrints  = text.Pattern(`^echo (?:'[^']*'|"[^"$` + "`" + `]*")$`)
	// anyVersion covers an alias too, as in npm:other@latest.
	anyVersion = text.Pattern(`^(?:npm:@?[^@]+@)?(?:|\*|[xX]|latest|>= *0(?:\.0){0,2})$`)
	// remoteSource ends with npm's short form for GitHub, owner/repository.
	remoteSource = text.Pattern(`(?i)^(?:git[+:@]|(?:https?|ssh|github|gitlab|bitbucket|gist):|\w[\w.-]*/[\w.-]+(?:#.*)?$)`)
)

func (l *listing) checkNPM(f file) []fact {
	top, _, err := document.ParseJSON([]byte(f.text))
	if err != nil {
		return []fact{{Kind: record.PackageUnread, File: f.path, Line: err.Line, Detail: "its scripts and dependencies were not audited: " + err.Cause}}
	}
	return slices.Concat(l.checkInstall(f.path, top, installScripts), l.checkBundled(f.path, top), l.checkDependencies(f.path, top))
}

func memberFact(kind record.PackageFactKind, path, section string, n *document.Node, detail string) fact {
	return fact{Kind: kind, File: path, Line: n.Line, Member: section + "." + n.Key, Detail: detail}
}

// checkInstall looks at what npm runs for one package.json.
func (l *listing) checkInstall(path string, top *document.Node, names []string) (facts []fact) {
	scripts := top.Get("scripts")
	for _, name := range names {
		script := scripts.Get(name)
		switch {
		case strings.TrimSpace(script.Str()) == "":
			continue
		case !strings.HasSuffix(name, "install") && (l.Published || routineStep().MatchString(script.Text)):
			facts = append(facts, memberFact(record.PackagePrepareScript, path, "scripts", script, "npm runs this script only during an install from git or in a checkout"))
		case onlyPrints().MatchString(script.Text):
			facts = append(facts, memberFact(record.PackagePrepareScript, path, "scripts", script, "npm runs this script during an install, but it only prints a message"))
		default:
			facts = append(facts, memberFact(record.PackageLifecycleScript, path, "scripts", script, "npm runs this script during an install"))
		}
		for _, reached := range scriptsRunBy(script, scripts) {
			for _, f := range l.check(command{text: reached.Text, file: path, line: script.Line, member: "scripts." + name, runBy: anInstall, folder: filepath.Dir(path)}) {
				if f.File == path {
					f.Digest = "" // its member tells it apart, and stored waivers have none
				}
				facts = append(facts, f)
			}
		}
	}
	gyp := filepath.Join(filepath.Dir(path), "binding.gyp")
	if paths.Exists(gyp) && scripts.Get("install") == nil && scripts.Get("preinstall") == nil && top.Get("gypfile").Str() != "false" {
		facts = append(facts, fact{Kind: record.PackageLifecycleScript, File: gyp, Detail: "npm runs node-gyp on this file during an install, though no script says so"})
	}
	return append(facts, l.checkGyp(gyp)...)
}

// checkBundled looks at the dependencies that ship in node_modules, and at theirs. npm runs their install scripts too.
func (l *listing) checkBundled(path string, top *document.Node) (facts []fact) {
	bundled := cmp.Or(top.Get("bundleDependencies"), top.Get("bundledDependencies"))
	names := slices.Sorted(maps.Keys(bundled.Names()))
	if bundled.Str() == "true" {
		names = dependencyNames(top)
	}
	var follow func(from string, names []string)
	follow = func(from string, names []string) {
		for _, name := range names {
			manifest := l.nearest(from, filepath.Join("node_modules", name, "package.json"))
			if f, isNew := l.open(manifest, anInstall); isNew {
				tree, _, err := document.ParseJSON([]byte(f.text))
				if err != nil {
					facts = append(facts, unread(manifest, "its scripts were not audited: "+err.Cause))
				}
				facts = append(facts, l.checkInstall(manifest, tree, installScripts[:3])...)
				follow(filepath.Dir(manifest), dependencyNames(tree))
			}
		}
	}
	follow(filepath.Dir(path), names)
	return facts
}

func dependencyNames(top *document.Node) (names []string) {
	for _, n := range slices.Concat(top.Get("dependencies").Members(), top.Get("optionalDependencies").Members()) {
		names = append(names, n.Key)
	}
	return names
}

// nearest looks for a file in a folder and in its parents, up to the root.
func (l *listing) nearest(folder string, names ...string) string {
	for ; paths.Under(l.Root, folder) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		for _, name := range names {
			if path := filepath.Join(folder, name); paths.Exists(path) {
				return path
			}
		}
	}
	return ""
}

func (l *listing) checkDependencies(path string, top *document.Node) (facts []fact) {
	locks := []string{"npm-shrinkwrap.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"}
	if l.Published { // npm ignores the others in a dependency
		locks = locks[:1]
	}
	// A peer dependency is left out: its version is the host project's to choose.
	for _, section := range []string{"dependencies", "optionalDependencies", "devDependencies"} {
		for _, n := range top.Get(section).Members() {
			switch version := strings.TrimSpace(n.Text); {
			case !n.Is(document.String):
			case remoteSource().MatchString(version):
				facts = append(facts, memberFact(record.PackageRemoteDependency, path, section, n, "it comes from a git repository or a URL"))
			case !anyVersion().MatchString(version):
			case section == "devDependencies":
				facts = append(facts, memberFact(record.PackageLockedDependency, path, section, n, "it accepts any version, though only for development"))
			case l.nearest(filepath.Dir(path), locks...) != "":
				facts = append(facts, memberFact(record.PackageLockedDependency, path, section, n, "it accepts any version, though a lock file holds it"))
			default:
				facts = append(facts, memberFact(record.PackageUnpinnedDependency, path, section, n, "it accepts any version"))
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
