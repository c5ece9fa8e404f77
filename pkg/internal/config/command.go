package config

import (
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/internal/secret"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/record"
)

func (r *entryReader) readCommand(command *document.Node) {
	args := r.list(r.node.Get("args"))
	if words := command.Items(); len(words) > 0 {
		if r.client.name != openCodeClient && r.client.name != genericClient {
			r.refused(command, "command", "needs the command as a string, and the rest in args")
		}
		command, args = words[0], slices.Concat(words[1:], args)
	}
	if !command.Is(document.String) || command.Text == "" {
		r.fail(record.ProblemEntry, command, "command", "it must be a string")
	}
	if r.first("type") == nil && r.client.needsType && r.client.name != claudeCodeClient && r.client.name != "roo" {
		r.refused(command, "type", "needs a type")
	}
	r.plan.Transport, r.plan.Root, r.plan.Packaged = stdio, r.root, r.client.packaged
	if r.client.name == claudeCodeClient && filepath.IsAbs(r.Entry.Source.Scope) {
		r.plan.Root, r.plan.FixedRoot = filepath.Clean(r.Entry.Source.Scope), true
	}
	r.plan.Command = r.value(command, "command", r.client.variables)
	r.readEnvironment()
	for i, n := range args {
		r.plan.Args = append(r.plan.Args, r.value(n, argumentName(i), r.client.variables))
	}
	if n := r.first("cwd"); n != nil {
		r.plan.Cwd = r.value(n, "cwd", r.client.variables)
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

func (r *entryReader) readEnvironment() {
	for _, n := range slices.Concat(r.list(r.node.Get("env_vars")), r.list(r.node.Get("env_keys"))) {
		if name := n.Get("name"); name != nil {
			n = name
		}
		r.plan.Env = with(r.plan.Env, n.Text, r.reference(n, "env_vars"))
	}
	for _, key := range []string{"env", "envs", "environment"} {
		for _, n := range r.object(r.node.Get(key)) {
			if n.Key == "" || strings.ContainsAny(n.Key, "=\x00") {
				r.fail(record.ProblemEntry, n, key, "a variable's name is not valid")
			} else if !n.Is(document.Null) {
				r.plan.Env = with(r.plan.Env, n.Key, r.value(n, "env."+n.Key, r.client.variables))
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

// unwrapBridge plans mcp-remote as the server that it reaches.
func (r *entryReader) unwrapBridge(args []*document.Node) {
	start := bridgeArguments(r.plan.Command, r.plan.Args)
	if start < 0 {
		return
	}
	command := r.plan
	at := start + slices.IndexFunc(command.Args[start:], func(arg string) bool {
		return strings.HasPrefix(arg, "http://") || strings.HasPrefix(arg, "https://") || strings.HasPrefix(arg, "${")
	})
	if at < start || at > start && strings.HasPrefix(command.Args[at-1], "--") && command.Args[at-1] != "--allow-http" {
		return
	}
	r.plan = record.Plan{Transport: auto, Fallback: true, Problems: command.Problems}
	r.setURL(args[at], command.Args[at])
	for i := start; i+1 < len(args); i++ {
		switch option, value := args[i].Text, args[i+1]; {
		case option == "--header":
			r.bridgeHeader(value, command.Env)
		case option == "--transport" && value.Text == "http-only":
			r.plan.Transport, r.plan.Fallback = http, false
		case option == "--transport" && value.Text == "sse-only":
			r.plan.Transport, r.plan.Fallback = sse, false
		}
	}
	if len(r.secretHeaders) == 0 {
		r.noteSecrets("env")
	}
}

// bridgeArguments finds where mcp-remote's own arguments start, or gives -1.
// Any launcher option beyond the usual could run other code, so it leaves the entry a command.
func bridgeArguments(command string, args []string) int {
	if strings.Contains(command, "/") && !filepath.IsAbs(command) {
		return -1
	}
	launcher := strings.TrimSuffix(strings.TrimSuffix(command[strings.LastIndexAny(command, `/\`)+1:], ".cmd"), ".exe")
	if launcher == "cmd" && strings.ContainsAny(strings.Join(args, ""), "&|<>") {
		return -1
	}
	for i, word := range append([]string{launcher}, args...) {
		name, version, _ := strings.Cut(word, "@")
		if name == "mcp-remote" && !strings.ContainsAny(version, ":/$") {
			return i
		}
		if !slices.Contains(strings.Fields("npx bunx pnpx pnpm yarn npm bun cmd /c dlx exec x -y --yes -q --quiet --silent --"), word) {
			break
		}
	}
	return -1
}

// bridgeHeader fills in ${NAME} from the entry's own environment, as the bridge does.
func (r *entryReader) bridgeHeader(n *document.Node, env map[string]string) {
	name, written, _ := strings.Cut(n.Text, ":")
	value, _ := r.translate(written, r.client.variables|braced)
	var filled strings.Builder
	for _, part := range template.Parse(value) {
		own, isSet := env[part.Name]
		if !isSet {
			own = part.String()
		} else if secret.Named(part.Name, own, true).Credential {
			r.secretHeaders = append(r.secretHeaders, name)
		}
		if !r.reserve(n, len(own)) {
			return
		}
		filled.WriteString(own)
	}
	r.setHeader(n, name, filled.String())
}
