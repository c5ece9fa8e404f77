package submission

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/record"
)

func readPlugin(manifest *config.File) *record.Submission {
	r := reader{Submission: record.Submission{Kind: record.SubmissionPlugin}, root: manifest.PackageRoot}
	r.source, _ = filepath.Abs(manifest.Source.Path)
	own := r.parse(r.source)
	if own.Node == nil {
		return nil
	}
	if manifest.Source.Client == "mcpb" {
		r.note(record.SubmissionBundle, record.Spot{}, "the package is itself a bundle")
	}
	for _, pattern := range []string{"*.mcpb", "*/*.mcpb"} {
		bundles, _ := fs.Glob(os.DirFS(r.root), pattern) // the patterns are well formed
		for _, name := range bundles {
			r.note(record.SubmissionBundle, r.spot(filepath.Join(r.root, name), nil, ""), "the package holds a bundle")
		}
	}
	// OpenAI's listing text stands in the manifest, or in a file of its own.
	listing := r.parse(filepath.Join(r.root, "agents", "openai.yaml"))
	r.measureText(record.SizeName, own, "name")
	r.measureText(record.SizeName, own, "interface", "displayName")
	r.measureText(record.SizeName, listing, "interface", "display_name")
	r.measureText(record.SizeShortDescription, own, "interface", "shortDescription")
	r.measureText(record.SizeShortDescription, listing, "interface", "short_description")
	r.measureText(record.SizeDescription, own, "description")
	r.measureText(record.SizeDescription, own, "interface", "longDescription")
	r.readIcons(own, "composerIcon", "logo", "logoDark")
	r.readIcons(listing, "icon_small", "icon_large")
	for _, skill := range manifest.Skills {
		if data, err := document.Decode(r.read(skill)); err == nil {
			r.measureText(record.SizeSkillName, file{config.FrontMatter(data), skill}, "name")
		}
	}
	r.readServers(own)
	for _, referred := range manifest.Refers {
		path, _ := filepath.Abs(referred.Name)
		r.readServers(r.parse(path))
	}
	return &r.Submission
}

// readServers finds what only a client on the user's machine can supply.
func (r *reader) readServers(f file) {
	eachString(f.Node, func(n *document.Node) {
		if strings.Contains(n.Text, "${user_config.") {
			r.note(record.SubmissionUserConfig, r.spot(f.path, n, ""), "a value refers to user_config")
		}
	})
	eachString(f.Get("mcpServers"), func(n *document.Node) {
		if extension := strings.ToLower(filepath.Ext(n.Text)); extension == ".mcpb" || extension == ".dxt" {
			r.note(record.SubmissionBundle, r.spot(f.path, n, "mcpServers"), "names a bundle")
		}
	})
}
