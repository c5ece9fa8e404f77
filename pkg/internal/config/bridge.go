package config

import (
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/secret"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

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
	r.bridge = append([]string{command.Command}, command.Args[:start]...)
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
		if !text.OneOf(word, "npx bunx pnpx pnpm yarn npm bun cmd /c dlx exec x -y --yes -q --quiet --silent --") {
			break
		}
	}
	return -1
}

// bridgeHeader fills in ${NAME} from the entry's own environment, as the bridge does.
func (r *entryReader) bridgeHeader(n *document.Node, env map[string]string) {
	name, written, _ := strings.Cut(n.Text, ":")
	value, _ := r.translate(written, r.client.Variables|clients.Braced)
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
