package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/launch"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/secret"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

var (
	// withoutBraces is a reference such as $input:key, or JavaScript's way to read a variable.
	withoutBraces = text.Pattern(`(?:^|[ =/])\$(?:input|env)[:.][\w-]+|^(?:Bearer )?\$?process\.env\.\w+$`)
	bracedName    = text.Pattern(`\$\{( *[\w.:-]+ *)\}`)
	// editorName is how clients name the project's folder, and no shell does.
	editorName = text.Pattern(`^(?:workspace|project)[A-Z][a-z]`)
)

// mistakenVariable says what the client does with a reference that looks right and is not, or gives "".
func (f *File) mistakenVariable(value string, own clients.Syntax) string {
	if !strings.Contains(value, "$") && !strings.Contains(value, "process.env.") {
		return ""
	}
	if withoutBraces().MatchString(value) {
		return "does not expand a variable without its ${ and }"
	}
	for _, found := range bracedName().FindAllStringSubmatch(value, -1) {
		name := found[1]
		part, needs := f.bracedVariable(name, own)
		_, pathNeeds := f.pathVariable(name)
		isOthersPath := pathNeeds&(clients.EditorPaths|clients.ExtensionPaths|clients.BundleRoot|clients.DevContainer) != 0 || editorName().MatchString(name)
		switch {
		case needs == 0 && !slices.Contains([]string{"config", "command"}, strings.Split(name, ":")[0]): // VS Code's own
			return "does not expand a variable written this way"
		case needs == clients.Braced && part.Name == name && isOthersPath:
			return "has no ${" + name + "}, and takes it for an environment variable that is not set"
		}
	}
	return ""
}

// notePersonalPath reports the first path of an entry that lies in somebody else's home folder.
func (r *entryReader) notePersonalPath(n *document.Node, member string) {
	// A client that reads no project's file can be given only absolute paths.
	readsProjects := r.client.Name == genericClient || len(r.client.Manifests) > 0 ||
		slices.ContainsFunc(r.client.Files, func(name string) bool { return name[0] == '.' })
	if r.personal || !readsProjects || r.client.Name == devContainerClient || member == "url" || strings.HasPrefix(member, "headers.") {
		return
	}
	home, _ := os.UserHomeDir()
	if launch.HomeFolderOwner(n.Text) == "" || len(home) > 1 && strings.Contains(n.Text, home+"/") ||
		slices.ContainsFunc(r.plan.Problems, func(p record.Problem) bool { return p.Kind == record.ProblemPersonalPath }) {
		return
	}
	r.note(record.ProblemPersonalPath, n, member, "it names a path in one person's home folder")
}

var preload = text.Pattern(`^(?:--require|--import|-r)[ =](\./\S+)$`)

// noteOwnPreload sets apart code that a reviewer of the project sees, as they would a script that the entry starts.
func (r *entryReader) noteOwnPreload(n *document.Node, member string) {
	if member != "env.NODE_OPTIONS" || r.loadedBy != nil || r.isManifest || r.node.Get("cwd") != nil {
		return
	}
	if found := preload().FindStringSubmatch(n.Text); found != nil {
		if path := filepath.Join(r.root, found[1]); isFile(path) && paths.Within(r.root, path) {
			r.note(record.ProblemOwnPreload, n, member, "it loads a file of the project")
		}
	}
}

// variableWords is the name of a variable, which some members hold in place of its value.
var variableWords = text.Pattern(`^[A-Z]+(?:_[A-Z]+)+$`)

// noteUnreadSecrets reports the secrets in the members that are left out of the plan.
func (r *entryReader) noteUnreadSecrets() {
	planned := strings.Fields("command cmd args cwd env envs environment url httpUrl serverUrl uri transport env_vars env_keys env_http_headers bearer_token_env_var description")
	if r.first("command", "cmd") == nil {
		planned = append(planned, "headers", "http_headers", "requestOptions")
	}
	for _, n := range r.node.Members() {
		if !slices.Contains(planned, n.Key) && !strings.HasSuffix(strings.ToLower(n.Key), "helper") {
			r.noteSecrets(n.Key)
		}
	}
}

// noteSecrets reports those in one member.
func (r *entryReader) noteSecrets(key string) { r.noteSecretsIn(r.node.Get(key), key) }

func (r *entryReader) noteSecretsIn(n *document.Node, member string) {
	for _, child := range n.Members() {
		r.noteSecretsIn(child, member+"."+child.Key)
	}
	if !n.Is(document.String) || variableWords().MatchString(n.Text) {
		return
	}
	if value, _ := r.translate(n.Text, r.client.Variables|clients.CommonVariables); secret.Named(n.Key, value, true).Credential {
		r.note(record.ProblemSecret, n, member, "")
	}
}
