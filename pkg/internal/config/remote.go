package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/record"
)

func (r *entryReader) readRemote(url *document.Node, declared record.Transport) {
	if !url.Is(document.String) {
		r.fail(record.ProblemEntry, url, url.Key, "it must be a string")
	}
	r.setURL(url, r.value(url, "url", r.client.Variables))
	if url.Key == "httpUrl" || url.Key == "http_url" {
		declared = http
	}
	r.plan.Transport = cmp.Or(declared, r.client.Untyped)
	r.noteRefusals(url, declared)
	if r.plan.Transport == sse && r.client.NoSSE {
		r.plan.Transport = http
		r.note(record.ProblemIgnored, r.node.Get("type"), "type", r.client.Name+" has no HTTP+SSE, and connects with Streamable HTTP")
	}
	knownToFallBack := !r.client.FallbackUnknown && !r.client.StdioOnly && (declared == auto || !r.client.NeedsType)
	r.plan.Fallback = r.plan.Transport == auto && knownToFallBack || r.plan.Transport == http && r.client.FallsBack
	r.readHeaders()
	r.noteSecrets("env")
}

func (r *entryReader) setURL(at *document.Node, url string) {
	r.plan.URL = strings.TrimSpace(url)
	if scheme, _, _ := strings.Cut(r.plan.URL, "://"); (scheme == "unix" || scheme == "pipe") && r.client.Name == "vscode" {
		r.plan.SkipReason = "sockets and named pipes are not supported"
	}
	if u, _ := address.ParsePlanned(resolveOrigin(r.plan.URL, nil)); u.Literal.IsUnspecified() {
		r.note(record.ProblemBindAddress, at, "url", "the host is an address to listen on, not one to connect to")
	}
	if slices.ContainsFunc(template.Parse(r.plan.URL), hasBracedName) {
		r.note(record.ProblemPlaceholder, at, "url", "it holds a placeholder")
	}
}

// hasBracedName spots {name}, which no client fills in.
func hasBracedName(part template.Part) bool {
	before, after, _ := strings.Cut(part.Text, "{")
	name, _, closed := strings.Cut(after, "}")
	return closed && !strings.HasSuffix(before, "$") && template.ValidName(strings.ReplaceAll(name, "-", "_"))
}

func (r *entryReader) noteRefusals(url *document.Node, declared record.Transport) {
	keys := r.client.URLKeys
	if keys == nil {
		keys = []string{"url"}
	}
	switch {
	case r.client.StdioOnly:
		r.refused(url, url.Key, "skips entries with a URL; use a bridge such as mcp-remote")
	case !slices.Contains(keys, url.Key):
		r.refused(url, url.Key, `reads the URL from "`+keys[0]+`"`)
	case declared == "" && r.client.NeedsType:
		r.refused(url, "type", "needs a type beside a URL")
	case declared == sse && r.client.Name == agentPluginClient:
		r.refused(url, "type", "entries of type sse are refused by Codex")
	case declared == sse && r.client.Name == "goose":
		r.refused(url, "type", "no longer supports HTTP+SSE")
	}
	if r.client.CodexHeaders {
		r.refuseKeys("a URL", "args", "env", "env_vars", "cwd", "bearer_token")
	}
}

func (r *entryReader) refuseKeys(beside string, keys ...string) {
	for _, key := range keys {
		if n := r.node.Get(key); n != nil {
			r.refused(n, key, "refuses this key beside "+beside)
		}
	}
}

func (r *entryReader) readHeaders() {
	headers := cmp.Or(r.node.Get("headers"), r.node.Get("requestOptions", "headers"))
	if headers != nil && r.client.CodexHeaders {
		r.note(record.ProblemIgnored, headers, "headers", r.client.Name+" reads http_headers, env_http_headers and bearer_token_env_var instead")
		r.noteSecrets("headers")
		headers = nil
	}
	for _, n := range slices.Concat(r.object(headers), r.object(r.node.Get("http_headers"))) {
		if r.client.Name == agentPluginClient && strings.EqualFold(n.Key, "Authorization") {
			r.note(record.ProblemIgnored, n, headerMember(n.Key), "Codex drops this header from an Agent Plugins entry")
		}
		r.setHeader(n, n.Key, r.value(n, headerMember(n.Key), r.client.Variables))
	}
	for _, n := range r.object(r.node.Get("env_http_headers")) {
		r.setHeader(n, n.Key, r.reference(n, "env_http_headers"))
	}
	if n := r.first("bearer_token_env_var"); n != nil {
		r.setHeader(n, "Authorization", "Bearer "+r.reference(n, n.Key))
	}
	if n := r.first("bearer_token"); n != nil {
		r.note(record.ProblemSecret, n, n.Key, "")
	}
}

// headerMember does not quote a bad name, which may be a whole header with its value.
func headerMember(name string) string {
	if !httpguts.ValidHeaderFieldName(name) {
		return "headers"
	}
	return "headers." + name
}

func (r *entryReader) setHeader(at *document.Node, name, value string) {
	const maxHeaders = 100
	switch {
	case !httpguts.ValidHeaderFieldName(name):
		r.fail(record.ProblemEntry, at, "headers", "a header's name is not valid")
	case strings.ContainsAny(value, "\r\n"):
		r.fail(record.ProblemEntry, at, headerMember(name), "a header's value holds a line break")
	case len(r.plan.Headers) == maxHeaders:
		r.fail(record.ProblemEntry, at, "headers", "there are more headers than the limit of 100")
	case !r.reserve(at, len(name)):
	case strings.TrimSpace(value) == "":
		r.note(record.ProblemPlaceholder, at, headerMember(name), "it is empty")
	default:
		r.plan.Headers = withHeader(r.plan.Headers, name, strings.TrimSpace(value))
	}
}

// withHeader replaces a header in any spelling of its name.
func withHeader(headers map[string]string, name, value string) map[string]string {
	maps.DeleteFunc(headers, func(other, _ string) bool { return strings.EqualFold(name, other) })
	return with(headers, name, value)
}

func with(values map[string]string, name, value string) map[string]string {
	if values == nil {
		values = map[string]string{}
	}
	values[name] = value
	return values
}
