package fix

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/edit"
	"mcplumb/pkg/plan/internal/audit"
	"mcplumb/pkg/record"
)

// repairSource handles the problems of the file as a whole, and those of its package.
func (c *configFixer) repairSource() {
	// One repair can uncover the next, and move the lines of the others.
	done := map[[2]string]bool{}
	for {
		i := slices.IndexFunc(c.parsed.Source.Problems, func(p record.Problem) bool { return !done[[2]string{string(p.Kind), p.Member}] })
		if i < 0 {
			return
		}
		problem := c.parsed.Source.Problems[i]
		done[[2]string{string(problem.Kind), problem.Member}] = true
		if r := sourceRepair(c.parsed, c.file.Root(), problem); r != nil {
			c.report(c.at(problem.Line), []string{r.what}, c.applyToSource(r))
		} else if r := packageRepair(c.parsed, c.file.Root(), problem); r != nil {
			c.repairPackageFile(r)
		} else {
			c.noteUnrepaired(c.at(problem.Line), problem)
		}
	}
}

// applyToSource undoes a repair that fails, or that could not be shown in a preview.
func (c *configFixer) applyToSource(r *repair) error {
	return c.try(func() error {
		if err := c.apply(r.changes)[0]; err != nil {
			return err
		}
		return c.checkShowable(c.file.Text, c.file.Root())
	})
}

// sourceRepair finds a repair inside the config itself.
func sourceRepair(file *config.File, top *document.Node, problem record.Problem) *repair {
	switch problem.Kind {
	case record.ProblemForeignKey:
		return renameContainer(file, top, problem.Member)
	case record.ProblemIgnored:
		return anchorPath(file, top, problem.Member)
	case record.ProblemManifestVersion:
		version := "0.1.0"
		if stated := audit.Versions(file.PackageRoot); len(stated) > 0 {
			version = stated[0].Number
		}
		return fillIn(top, "version", version, fmt.Sprintf("add the version %s", version))
	case record.ProblemManifestDescription:
		name := cmp.Or(top.Get("name").Str(), filepath.Base(file.PackageRoot))
		description := cmp.Or(top.Get("interface", "shortDescription").Str(), "The "+name+" plugin.")
		return fillIn(top, "description", description, "add a description, which you may want to improve")
	}
	return nil
}

// fillIn never replaces something that was written, such as a version that is a number.
func fillIn(manifest *document.Node, key, value, what string) *repair {
	if n := manifest.Get(key); n != nil && (!n.Is(document.String) || strings.TrimSpace(n.Text) != "") {
		return nil
	}
	return newRepair(what, edit.Set(edit.Path{key}, edit.String(value)))
}

// anchorPath starts a manifest's path with ./, unless that would swap the servers that run, or add a denied one.
func anchorPath(file *config.File, manifest *document.Node, key string) *repair {
	written := manifest.Get(key).Str()
	if !filepath.IsLocal(written) || strings.ContainsAny(written, `$\`) || strings.HasPrefix(written, "./") || filepath.Clean(written) == "." {
		return nil
	}
	if named := filepath.Join(file.PackageRoot, written); key == "mcpServers" {
		loaded, err := config.Load(config.Path{Name: named, Client: file.Source.Client})
		if err == nil && slices.ContainsFunc(servers(loaded), isDenied) || slices.ContainsFunc(file.Refers, func(p config.Path) bool { return p.Name != named }) {
			return nil
		}
	}
	return newRepair("start the path of "+key+" with ./", edit.Set(edit.Path{key}, edit.String("./"+written)))
}

func renameContainer(file *config.File, top *document.Node, written string) *repair {
	d := dialectOf(file)
	if d == nil || d.Listed {
		return nil
	}
	own := d.Container(file.Source.Path)
	if len(own) > 1 || own.In(top) != nil || top.Get(written) == nil || slices.ContainsFunc(servers(file), isDenied) {
		return nil
	}
	return newRepair("rename "+written+" to "+own[0], edit.Rename(edit.Path{written}, own[0]))
}
