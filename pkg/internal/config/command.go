package config

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/internal/secret"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/record"
)

func (r *entryReader) readCommand(command *document.Node) {
	args := r.list(r.node.Get("args"))
	if r.loader() != nil && r.client.Dialect.CommandList && command.Is(document.List) && len(args) > 0 {
		r.note(record.ProblemIgnored, r.node.Get("args"), "args", r.client.Name+" reads the arguments from the list in command")
		args = nil
	}
	if words := command.Items(); len(words) > 0 {
		if r.client.Name != openCodeClient && r.client.Name != genericClient {
			r.refused(command, "command", "needs the command as a string, and the rest in args")
		}
		command, args = words[0], slices.Concat(words[1:], args)
	}
	if !command.Is(document.String) || command.Text == "" {
		r.fail(record.ProblemEntry, command, "command", "it must be a string")
	}
	if r.first("type") == nil && r.client.NeedsType && r.client.Name != claudeCodeClient && r.client.Name != "roo" {
		r.refused(command, "type", "needs a type")
	}
	r.plan.Transport, r.plan.Root, r.plan.Packaged = stdio, r.root, r.client.Packaged
	if r.client.Name == claudeCodeClient && filepath.IsAbs(r.Entry.Source.Scope) {
		r.plan.Root, r.plan.FixedRoot = filepath.Clean(r.Entry.Source.Scope), true
		if r.personal && r.elsewhere == "" && r.root != r.plan.Root && paths.Under(r.plan.Root, r.root) {
			r.plan.Cwd = template.Part{Text: r.root}.String() // the working folder, inside that project
		}
	}
	r.plan.Command = r.value(command, "command", r.client.Variables)
	r.readEnvironment()
	for i, n := range args {
		r.plan.Args = append(r.plan.Args, r.value(n, argumentName(i), r.client.Variables))
	}
	r.readCwd()
	if r.client.CodexHeaders {
		r.refuseKeys("a command", "bearer_token_env_var", "http_headers", "env_http_headers")
	}
	resolved := r.plan
	r.resolveCwd(&resolved)
	risks := planning.Risks(&resolved)
	risky := slices.ContainsFunc(risks, func(risk string) bool { return risk != record.RiskShellWrapper })
	if r.fault == nil && !risky {
		r.unwrapBridge(args)
	}
	if r.plan.Remote() || slices.Contains(risks, record.RiskShellWrapper) {
		// The bridge or the shell expands what the client does not.
		r.plan.Problems = slices.DeleteFunc(r.plan.Problems, func(p record.Problem) bool {
			return p.Kind == record.ProblemVariableSyntax && strings.HasPrefix(p.Member, "args.")
		})
	}
}

func (r *entryReader) readCwd() {
	switch n := r.first("cwd"); {
	case n == nil && r.client.Name == codexPluginClient && slices.ContainsFunc(append([]string{r.plan.Command}, r.plan.Args...), r.isPackageFile):
		r.refused(r.node, "cwd", `starts a server in the user's folder, where its files are not; add "cwd": "."`)
	case n == nil:
	case r.client.Name == devContainerClient && filepath.IsAbs(n.Text):
		r.note(record.ProblemNotApplied, n, "cwd", "the folder is inside the container, so the project's is used")
	default:
		r.plan.Cwd = r.value(n, "cwd", r.client.Variables)
		if r.loader() != nil && !r.client.Dialect.HasCwd {
			r.dropCwd(n)
		}
	}
}

// dropCwd is for a client that ignores it. One that is denied stays, since other clients read the file too.
func (r *entryReader) dropCwd(n *document.Node) {
	resolved := r.plan
	r.resolveCwd(&resolved)
	if resolved.Cwd != r.plan.Root && !slices.Contains(planning.Risks(&resolved), record.RiskCwdOutsideRoot) {
		r.note(record.ProblemIgnored, n, "cwd", r.client.Name+" starts the server in the project's folder, whatever cwd says; put the folder into the paths instead")
		r.plan.Cwd = ""
	}
}

func (r *entryReader) isPackageFile(word string) bool {
	return strings.ContainsAny(word, "./") && filepath.IsLocal(word) && isFile(filepath.Join(r.root, word))
}

func (r *entryReader) readEnvironment() {
	for _, n := range slices.Concat(r.list(r.node.Get("env_vars")), r.list(r.node.Get("env_keys"))) {
		if name := n.Get("name"); name != nil {
			n = name
		}
		r.plan.Env = with(r.plan.Env, n.Text, r.reference(n, "env_vars"))
	}
	for _, key := range []string{"env", "envs", "environment"} {
		if r.loader() != nil && key != cmp.Or(r.client.Dialect.EnvKey, "env") {
			r.noteSecrets(key)
			continue
		}
		for _, n := range r.object(r.node.Get(key)) {
			if n.Key == "" || strings.ContainsAny(n.Key, "=\x00") {
				r.fail(record.ProblemEntry, n, key, "a variable's name is not valid")
			} else if !n.Is(document.Null) {
				r.plan.Env = with(r.plan.Env, n.Key, r.value(n, "env."+n.Key, r.client.Variables))
			}
			if n.Is(document.Literal) && r.client.CodexHeaders {
				r.refused(n, "env."+n.Key, "needs the value as a string")
			}
		}
	}
}

// reference reads a setting that names a variable. People paste the token itself there.
func (r *entryReader) reference(n *document.Node, member string) string {
	if !n.Is(document.String) || !template.ValidName(n.Text) || !r.reserve(n, 2*len(n.Text)) ||
		n.Text != strings.ToUpper(n.Text) && secret.Argument("", n.Text, false).Credential {
		r.fail(record.ProblemEntry, n, member, "it must be the name of an environment variable")
	}
	return "${" + n.Text + "}"
}
