package config

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// isLoaded reports whether the file lies where its client reads its settings, or the operator said that it does.
// Plugins and agents have loaders of their own.
func (f *File) isLoaded() bool {
	inProject := slices.ContainsFunc(f.client.ProjectFiles, func(name string) bool { return strings.HasSuffix(f.path, "/"+name) })
	isAgent := strings.HasSuffix(filepath.Dir(f.path), "agents")
	return f.clientKnown && !f.neverRead && !f.isManifest && f.loadedBy == nil && (f.personal && !isAgent || inProject || f.forced)
}

// loader is nil unless the file is loaded by a client that was run.
func (f *File) loader() *clients.Loader {
	if f.client.Loader == nil || !f.isLoaded() {
		return nil
	}
	return f.client.Loader
}

// isCertain reports whether a refusal is known to cost the user a server.
func (f *File) isCertain() bool {
	return f.loader() != nil && !f.isSample() || f.personal && f.client.StdioOnly
}

func (f *File) isSample() bool {
	return !filepath.IsAbs(f.Source.Path) && slices.ContainsFunc(strings.Split(f.Source.Path, "/"), func(folder string) bool {
		return text.OneOf(strings.TrimSuffix(strings.ToLower(strings.Trim(folder, "_")), "s"), "example sample template fixture test doc")
	})
}

// mayBePlugin includes a plugin that has no manifest, and is known only to its marketplace.
func (f *File) mayBePlugin() bool {
	return IsPackage(f.root) || slices.ContainsFunc(paths.Upward(f.root), func(folder string) bool {
		return strings.HasSuffix(folder, "plugins") || isFile(filepath.Join(folder, ".claude-plugin/marketplace.json"))
	})
}

// noteDialect reports what mcplumb could read, and the client cannot.
func (f *File) noteDialect(data []byte, lenient, hasBOM bool) {
	if l := f.loader(); l != nil && l.LenientHome && f.personal || f.tree == nil {
		return
	}
	refuse := func(member, what string) {
		verb := " is reported to refuse "
		if f.client.Loader != nil {
			verb = " refuses "
		}
		problem := newProblem(record.ProblemLenient, nil, member, f.client.Name+verb+what)
		problem.Certain = f.isCertain() && f.client.Loader != nil
		f.Source.Problems = appendProblem(f.Source.Problems, problem)
	}
	if lenient && f.client.StrictJSON {
		refuse("", "comments and trailing commas")
	} else if lenient && f.client.NoTrailingComma && document.HasTrailingComma(data) {
		refuse("", "a trailing comma")
	}
	if hasBOM && f.client.NoBOM {
		refuse("encoding", "a byte order mark")
	}
}

// noteNeverRead names the places in which the client does look.
func (f *File) noteNeverRead() {
	var places []string
	if len(f.client.ProjectFiles) > 0 {
		places = append(places, usual(f.client.ProjectFiles)+" in the project")
	}
	if home, inSettings := strings.CutPrefix(usual(f.client.HomeFiles), "@/"); inSettings {
		places = append(places, strings.ReplaceAll(home, "*", "")+" in the folder of application settings")
	} else {
		places = append(places, "~/"+home)
	}
	problem := newProblem(record.ProblemNeverRead, nil, "", f.client.Client.Title+" never reads servers from this file; it reads "+strings.Join(places, " and "))
	// A repository of dotfiles holds files that are meant for the home folder.
	isForHome := slices.Contains(f.client.HomeFiles, strings.TrimPrefix(f.path, f.root+"/"))
	problem.Certain = !isForHome && !f.isSample()
	f.Source.Problems = appendProblem(f.Source.Problems, problem)
	for i := 0; i < len(f.Entries) && !isForHome; i++ { // how the client would read them is beside the point
		f.Entries[i].plan.Problems = slices.DeleteFunc(f.Entries[i].plan.Problems, func(p record.Problem) bool {
			return isRefusal(p) || p.Kind == record.ProblemIgnored || p.Kind == record.ProblemVariableSyntax
		})
	}
}

// usual picks the file to recommend: the first that is no variant for comments, nor a second copy in a folder of its own.
func usual(files []string) string {
	isUsual := func(name string) bool {
		return filepath.Ext(name) != ".jsonc" && !strings.HasPrefix(name, ".opencode/")
	}
	return files[slices.IndexFunc(files, isUsual)]
}

// checkMembers holds an entry's members to the types that its client demands.
func (r *entryReader) checkMembers(n *document.Node, prefix string) {
	l, last := r.client.Loader, n.ByKey()
	for _, member := range n.Members() {
		name := prefix + member.Key
		wanted, choices := l.Members[name], l.Choices[name]
		switch {
		case last[member.Key] != member, member.Is(document.Null) && !l.RefusesNull:
		case choices != nil && !slices.Contains(choices, member.Text):
			r.refused(member, name, "accepts only "+strings.Join(choices, ", "))
		case wanted == "":
		case !hasType(member, wanted):
			r.refused(member, name, "needs "+string(wanted))
		case wanted == clients.Settings:
			r.checkMembers(member, name+".")
		case wanted == clients.Texts, wanted == clients.TextMap:
			r.checkStrings(member)
		}
	}
}

func (r *entryReader) checkStrings(n *document.Node) {
	for i, child := range n.Children {
		member := n.Key + "." + strconv.Itoa(i)
		if n.Is(document.Object) {
			member = n.Key + strings.TrimPrefix(headerMember(child.Key), "headers")
		}
		if !child.Is(document.String) && (!child.Is(document.Null) || r.client.Loader.RefusesNull) {
			r.refused(child, member, "needs the value as a string")
		}
	}
}

func hasType(n *document.Node, wanted clients.Type) bool {
	isBoolean := n.Is(document.Literal) && (n.Text == "true" || n.Text == "false")
	switch wanted {
	case clients.Text:
		return n.Is(document.String)
	case clients.Number:
		return n.Is(document.Literal) && !isBoolean && n.Text[0] != '-'
	case clients.Boolean:
		return isBoolean
	case clients.Texts:
		return n.Is(document.List)
	}
	return n.Is(document.Object) || wanted == clients.Settings && isBoolean && n.Text == "false"
}

// applyLoader finds what the entry's own client refuses in it, and whether that costs the other servers too.
func (r *entryReader) applyLoader() {
	l := r.client.Loader
	if l == nil {
		return
	}
	r.checkMembers(r.node, "")
	isRefused := r.fault != nil || slices.ContainsFunc(r.plan.Problems, isRefusal)
	r.stopsAll = isRefused && r.stopped == "" && l.EntryStopsAll && r.loader() != nil && (l.SparedBy == "" || r.node.Get(l.SparedBy) == nil)
	if l.Names != "" && r.plan.SkipReason == "" {
		if r.names == nil {
			r.names = regexp.MustCompile(l.Names)
		}
		if !r.names.MatchString(r.Entry.Name) {
			r.refused(r.node, "name", "starts no server with such characters in its name; keep to letters, digits, _ and -")
		}
	}
	if cwd := r.first("cwd"); strings.HasPrefix(cwd.Str(), "~") && r.plan.Cwd != "" && !l.TildeInCwd {
		r.refused(cwd, "cwd", "does not expand ~; write the home folder out")
	}
}

func isRefusal(p record.Problem) bool { return p.Kind == record.ProblemClientRefuses }

// refusal says why the client loads nothing from the file, or gives "".
func (f *File) refusal() string {
	for _, p := range f.Source.Problems {
		if p.Kind == record.ProblemSyntax || p.Kind == record.ProblemLenient || p.Kind == record.ProblemNeverRead {
			return p.Detail
		}
	}
	return ""
}

// totalLoss says why the client loads no server from any file, or gives "".
func (f *File) totalLoss() string {
	if f.client == nil || f.loader() == nil {
		return ""
	}
	if f.client.Loader.FileStopsAll && f.refusal() != "" {
		return f.client.Client.Title + " does not start, because it refuses " + paths.FromHome(f.Name())
	}
	if i := slices.IndexFunc(f.Entries, func(e Entry) bool { return e.stopsAll }); i >= 0 {
		return f.client.Client.Title + " does not start, because it refuses the entry " + strconv.Quote(f.Entries[i].Name)
	}
	return ""
}

// stopEntries passes a fault of the file, or of one entry, on to all that it costs.
func (f *File) stopEntries() {
	refusal, loss := f.refusal(), f.totalLoss()
	for i := range f.Entries {
		f.Entries[i].stop(refusal)
		f.Entries[i].stop(loss)
	}
}

// stop keeps the first reason why the client does not run the entry.
func (e *Entry) stop(reason string) {
	if e.stopped == "" {
		e.stopped = reason
	}
}

// whyStopped puts the entry's own faults before those of its surroundings.
func (e *Entry) whyStopped(p *record.Plan) string {
	if p.Enabled != nil && !*p.Enabled {
		return "it is switched off" + e.offWhere
	}
	stoppers := []record.ProblemKind{
		record.ProblemEntry, record.ProblemTransportMissing, record.ProblemTransportConflict, record.ProblemClientRefuses, record.ProblemArgumentsInCommand,
	}
	for _, problem := range p.Problems {
		if slices.Contains(stoppers, problem.Kind) && e.elsewhere == "" {
			return strings.TrimPrefix(problem.Member+": "+problem.Detail, ": ")
		}
	}
	if e.elsewhere != "" {
		return e.elsewhere
	}
	return e.stopped
}
