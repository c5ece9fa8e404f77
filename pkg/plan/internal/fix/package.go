package fix

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/edit"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// fileRepair changes or creates a file of a package other than its manifest.
type fileRepair struct {
	path, what string
	apply      func(*edit.Text) error
}

func packageRepair(file *config.File, manifest *document.Node, problem record.Problem) (r *fileRepair) {
	root := file.PackageRoot
	switch problem.Kind {
	case record.ProblemServersPath:
		if name := missingPath(root, manifest.Get("mcpServers")); filepath.Ext(name) == ".json" {
			r = create(name, "create a config without servers", "{\n  \"mcpServers\": {}\n}\n")
		}
	case record.ProblemSkillFile, record.ProblemSkillName, record.ProblemSkillDescription:
		if skill := filepath.Join(root, problem.Member); filepath.Base(skill) == "SKILL.md" && !hasOtherSpelling(skill) {
			r = &fileRepair{skill, "give the skill a name and a description, which you may want to improve", completeSkill}
		}
	}
	if r == nil || root == "" || !paths.Within(root, r.path) {
		return nil
	}
	return r
}

// missingPath resolves a path of the manifest, if nothing is there.
func missingPath(root string, n *document.Node) string {
	if !n.Is(document.String) || strings.TrimSpace(n.Text) == "" || filepath.IsAbs(n.Text) {
		return ""
	}
	path := filepath.Join(root, strings.ReplaceAll(n.Text, `\`, "/"))
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	return path
}

// hasOtherSpelling spots a skill.md, which wants renaming and not a twin.
func hasOtherSpelling(skill string) bool {
	siblings, _ := os.ReadDir(filepath.Dir(skill)) // a folder that is not there has none
	return slices.ContainsFunc(siblings, func(e fs.DirEntry) bool { return e.Name() != "SKILL.md" && strings.EqualFold(e.Name(), "SKILL.md") })
}

func create(path, what, content string) *fileRepair {
	return &fileRepair{path, what, func(t *edit.Text) error {
		t.Replace(0, 0, content)
		return nil
	}}
}

func (x *Fixer) repairPackageFile(r *fileRepair) {
	name := paths.Display(r.path)
	// A skill can lack both its fields, and several manifests can name it.
	if x.visited[name] {
		return
	}
	x.visited[name] = true
	file, err := edit.OpenText(name)
	if err == nil {
		err = r.apply(file)
	}
	if err == nil {
		err = x.checkShowable(file, nil)
	}
	if x.report(name, []string{r.what}, err) {
		x.Changes = append(x.Changes, file)
	}
}

var (
	frontMatter = text.Pattern(`(?ms)\A\s*---[ \t]*\r?\n(.*?)^---`)
	// lateFrontMatter stands below something else, such as a licence.
	lateFrontMatter = text.Pattern(`(?m)^---[ \t]*\r?\n(?:name|description):`)
	// emptyField matches a key whose value is missing or "".
	emptyField = text.Pattern(`(?m)^(name|description):([ \t]*(?:""|''|~|null)?[ \t]*)\r?$`)
)

// completeSkill adds what the front matter lacks. A skill's name is its folder's.
func completeSkill(skill *edit.Text) error {
	absolute, _ := filepath.Abs(skill.Name)
	name := filepath.Base(filepath.Dir(absolute))
	switch text := skill.String(); {
	case strings.TrimSpace(text) == "":
		skill.Replace(0, len(text), "---\n---\n\n# "+name+"\n")
	case !strings.HasPrefix(strings.TrimSpace(text), "---") && lateFrontMatter().MatchString(text):
		return errors.New("its front matter is not at the top of the file; move it there")
	case !strings.HasPrefix(strings.TrimSpace(text), "---"):
		skill.Replace(0, 0, "---\n---\n\n")
	case !frontMatter().MatchString(text):
		return errors.New("its front matter has no closing line of ---")
	}
	for _, field := range [][2]string{{"name", name}, {"description", "Use for the " + name + " task."}} {
		key, value := field[0], edit.YAMLString(field[1])
		written := edit.Path{key}.In(config.FrontMatter([]byte(skill.String())))
		if strings.TrimSpace(written.Str()) != "" {
			continue
		}
		if err := setField(skill, key, value, written); err != nil {
			return err
		}
	}
	return nil
}

func setField(skill *edit.Text, key, value string, written *document.Node) error {
	text := skill.String()
	block := frontMatter().FindStringSubmatchIndex(text)[2:]
	if written == nil {
		skill.Replace(block[1], block[1], key+": "+value+"\n")
		return nil
	}
	for _, at := range emptyField().FindAllStringSubmatchIndex(text[:block[1]], -1) {
		if rest := strings.TrimLeft(text[at[1]:], "\r\n"); text[at[2]:at[3]] == key && rest[0] != ' ' && len(written.Children) == 0 {
			skill.Replace(at[4], at[5], " "+value)
			return nil
		}
	}
	return errors.New("its " + key + " is written in a form that is not plain text")
}
