package config

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/record"
)

// Setup is what the user's clients read when they are started in the working folder.
type Setup struct {
	// Files are the user's configs and the project's. Their entries say which of them each client loads.
	Files []*File
	// Packages are the manifests of the installed plugins and extensions.
	Packages []string
}

// Paths names every file of the setup.
func (s Setup) Paths() (names []string) {
	for _, f := range s.Files {
		names = append(names, f.Source.Path)
	}
	return append(names, s.Packages...)
}

// Installed reads the setup of every client, or only of the one that a kind of config belongs to.
func Installed(only string) (setup Setup, _ error) {
	if _, err := os.UserHomeDir(); err != nil {
		return setup, err
	}
	var errs []error
	for _, c := range clients.Configs() {
		if named := clients.ConfigNamed(only); named != nil && named != c && (c.Client == nil || c.Client != named.Client) {
			continue
		}
		files, err := readInstalled(c, only != "")
		packages, walkErr := installedPackages(c)
		setup.Files, setup.Packages, errs = append(setup.Files, files...), append(setup.Packages, packages...), append(errs, err, walkErr)
	}
	return setup, errors.Join(errs...)
}

func installedPackages(c *clients.Config) (manifests []string, err error) {
	if c.HomePackages == "" {
		return nil, nil
	}
	for _, folder := range homeMatches(c.HomePackages) {
		inside, walkErr := Discover(folder)
		err = errors.Join(err, walkErr)
		manifests = append(manifests, slices.DeleteFunc(inside, func(path string) bool {
			place := locateInProject(path)
			return !place.isManifest || place.client != c
		})...)
	}
	return manifests, err
}

// readInstalled gives the files of one kind, the strongest first.
func readInstalled(c *clients.Config, isAskedFor bool) (files []*File, err error) {
	own := homeMatches(c.HomeFiles...)
	project := slices.DeleteFunc(projectFiles(c), func(path string) bool {
		// Another client's file is no sign that this one is installed.
		return slices.Contains(own, path) || locateInProject(path).client != c && own == nil && !isAskedFor
	})
	var misplaced []string
	for _, name := range c.NeverReads {
		misplaced = append(misplaced, homeMatches(strings.TrimPrefix(name, "~/"))...)
		if path, _ := filepath.Abs(name); name[0] == '.' {
			misplaced = append(misplaced, path)
		}
	}
	seen := map[string]bool{}
	for _, path := range slices.Concat(project, own, misplaced) {
		if seen[paths.Real(path)] || !isFile(path) {
			continue
		}
		seen[paths.Real(path)] = true
		named := Path{Name: path}
		if slices.Contains(project, path) {
			named.Client = c.Name
		}
		f, loadErr := Load(named)
		if err = errors.Join(err, loadErr); loadErr == nil {
			f.Source.Origin, files = record.OriginProject, append(files, f)
			if f.personal {
				f.Source.Origin = record.OriginUser
			}
		}
	}
	for _, f := range files {
		for i := 0; f.neverRead && i < len(f.Entries); i++ {
			f.Entries[i].elsewhere = f.refusal()
		}
	}
	loaded := slices.DeleteFunc(slices.Clone(files), func(f *File) bool { return f.client != c || !f.isLoaded() })
	combine(c, loaded)
	return files, err
}

// projectFiles finds those of the working folder, and of the folders above it if the client looks there.
func projectFiles(c *clients.Config) (found []string) {
	folders := upToRepository()
	switch c.Reach {
	case clients.OneFolder:
		folders = folders[:1]
	case clients.UpToRoot:
		folders = paths.Upward(folders[0])
	}
	for _, folder := range folders {
		for _, name := range c.ProjectFiles {
			if path := filepath.Join(folder, name); isFile(path) {
				if found = append(found, path); c.Loader != nil && c.Loader.OneProjectFile {
					break
				}
			}
		}
	}
	return found
}

// upToRepository lists the working folder, and those above it in its git repository.
func upToRepository() []string {
	here, _ := os.Getwd()
	folders := paths.Upward(here)
	top := slices.IndexFunc(folders, func(folder string) bool { return paths.Exists(filepath.Join(folder, ".git")) })
	return folders[:max(top, 0)+1]
}

// isThisProject reports whether the settings that a client keeps under a folder's name apply in the working folder.
func isThisProject(folder string) bool {
	return slices.ContainsFunc(upToRepository(), func(own string) bool { return paths.Real(own) == paths.Real(folder) })
}

// combine decides between the files that one client loads, which come strongest first.
func combine(c *clients.Config, files []*File) {
	var loss string
	var entries []*Entry
	rules := switchLists(c, files)
	for _, f := range files {
		distrust := f.distrust(files)
		if distrust == "" {
			f.completeFrom(files)
			if own := f.totalLoss(); own != "" {
				loss, f.Unrelated = cmp.Or(loss, own), false
			}
		}
		for i := range f.Entries {
			e := &f.Entries[i]
			e.elsewhere = cmp.Or(e.elsewhere, distrust)
			rules.apply(e, f)
			entries = append(entries, e)
		}
	}
	// What Claude Code keeps for one project in the user's file comes before the project's own.
	slices.SortStableFunc(entries, func(a, b *Entry) int { return cmp.Compare(b.localRank(), a.localRank()) })
	winners := map[string]*Entry{}
	for _, e := range entries {
		e.stop(loss)
		isDropped := e.elsewhere+e.stopped+e.offWhere != "" || slices.ContainsFunc(e.plan.Problems, isRefusal) || e.plan.URL+e.plan.Command == ""
		switch winner := winners[e.Name]; {
		case c.ProjectFiles == nil || c.KeepsBoth:
		case winner != nil && e.elsewhere == "":
			e.yieldTo(winner)
		case !isDropped, e.plan.Transport == record.TransportNone && e.plan.Enabled != nil && e.elsewhere == "":
			winners[e.Name] = e
		}
	}
}

// completeFrom forgives a project's entry its missing command where Codex finds one under that name in the user's config.
func (f *File) completeFrom(files []*File) {
	if f.client.Name != codexClient || f.personal {
		return
	}
	before := f.totalLoss()
	for i := range f.Entries {
		e := &f.Entries[i]
		defines := func(other Entry) bool { return other.Name == e.Name && other.plan.URL+other.plan.Command != "" }
		isBare := len(e.plan.Problems) == 1 && e.plan.Problems[0].Kind == record.ProblemTransportMissing
		if isBare && slices.ContainsFunc(files, func(user *File) bool { return user.personal && slices.ContainsFunc(user.Entries, defines) }) {
			e.plan, e.stopsAll = record.Plan{Transport: record.TransportNone, Enabled: e.plan.Enabled, SkipReason: record.SkipAdjusts}, false
		}
	}
	after := f.totalLoss()
	for i := range f.Entries {
		if f.Entries[i].stopped == before {
			f.Entries[i].stopped = after
		}
	}
}

func (e *Entry) localRank() int {
	if filepath.IsAbs(e.Source.Scope) {
		return len(e.Source.Scope)
	}
	return 0
}

func (e *Entry) yieldTo(winner *Entry) {
	place := paths.FromHome(winner.Source.Path)
	if winner.localRank() > 0 {
		place += ", under this project,"
	}
	e.elsewhere = "the entry of this name in " + place + " wins"
	a, b := &e.plan, &winner.plan
	if b.Transport != record.TransportNone && (a.URL != b.URL || a.Command != b.Command || !slices.Equal(a.Args, b.Args)) {
		a.Problems = appendProblem(a.Problems, record.Problem{Kind: record.ProblemOverridden, Detail: e.elsewhere})
	}
}

// distrust says why Codex passes over a project's config, or gives "".
func (f *File) distrust(files []*File) string {
	if f.client.Name != codexClient || f.personal {
		return ""
	}
	for _, user := range files {
		if user.personal && user.trustsProject {
			return ""
		}
	}
	const reason = "Codex reads a project's config only once you trust the project; start codex here, and accept"
	if len(f.Entries) > 0 {
		f.Source.Problems = appendProblem(f.Source.Problems, record.Problem{Kind: record.ProblemNeverRead, Detail: reason, Certain: true})
	}
	return reason
}

// Unchecked keeps a project's servers from being started or contacted, unless the user named the project.
func (f *File) Unchecked() {
	here, _ := os.Getwd()
	for i := range f.Entries {
		e := &f.Entries[i]
		e.unchecked = record.SkipUnnamed
		if e.plan.Command != "" && e.plan.Cwd == "" && f.client.Start.Folder == clients.WorkingFolder {
			e.plan.Cwd = template.Part{Text: here}.String() // even if the file lies above it
		}
	}
}
