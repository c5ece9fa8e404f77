package submission

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// The schema is written out here, since a JSON Schema library would slow every start of plan.
// It includes what the registry's own code refuses beyond it.
const (
	knownSchema          = "2025-12-11"
	firstCamelCaseSchema = "2025-09-16"
)

var (
	serverName   = text.Pattern(`^[a-zA-Z0-9](?:[a-zA-Z0-9.-]*[a-zA-Z0-9])?/[a-zA-Z0-9](?:[a-zA-Z0-9._-]*[a-zA-Z0-9])?$`)
	versionRange = text.Pattern(`^latest$|^\s*[\^~<>=]|\|\||\s-\s|^v?(?:\d+\.){0,2}[xX*](?:\.(?:\d+|[xX*]))*$`)
	webURL       = text.Pattern(`^https?://\S+$`)
	httpsURL     = text.Pattern(`^https://\S+$`)
	repositoryOn = text.Pattern(`^https?://(?:www\.)?(?:github\.com/[\w.-]+/[\w.-]+|gitlab\.com/[\w.-]+(?:/[\w.-]+)+)/?$`)
	subfolder    = text.Pattern(`^(?:\.*[\w-][\w.-]*(?:/\.*[\w-][\w.-]*)*)?$`)
	iconSize     = text.Pattern(`^(?:\d+x\d+|any)$`)
	sha256Hex    = text.Pattern(`^[a-f0-9]{64}$`)
	oneWord      = text.Pattern(`^\S+$`)
	notBlank     = text.Pattern(`\S`)
	flagName     = text.Pattern(`^[^<> $]+$`)
)

// shape checks a value that is present.
type shape func(n *document.Node, at place)

// place is a value's path, made of the schema's own names.
type place struct {
	*reader
	path string
	node *document.Node
}

func (p place) at(member string, n *document.Node) place {
	if n != nil {
		p.node = n
	}
	p.path = strings.TrimPrefix(p.path+"."+member, ".")
	return p
}

func (p place) fault(detail string) { p.report(record.SubmissionInvalid, detail) }

func (p place) report(kind record.SubmissionFactKind, detail string) {
	p.note(kind, p.spot(p.source, p.node, p.path), detail)
}

func must(what string, holds func(*document.Node) bool, then ...shape) shape {
	return func(n *document.Node, at place) {
		if !holds(n) {
			at.fault("must be " + what)
			return
		}
		for _, next := range then {
			next(n, at)
		}
	}
}

func object(members ...shape) shape {
	return must("an object", func(n *document.Node) bool { return n.Is(document.Object) }, members...)
}

func aString(then ...shape) shape {
	return must("a string", func(n *document.Node) bool { return n.Is(document.String) }, then...)
}

func matching(what string, pattern func() *regexp.Regexp, then ...shape) shape {
	return aString(must(what, func(n *document.Node) bool { return pattern().MatchString(n.Text) }, then...))
}

func upTo(most int) shape {
	return must(fmt.Sprintf("at most %d characters long", most), func(n *document.Node) bool { return utf8.RuneCountInString(n.Text) <= most })
}

func oneOf(values ...string) shape {
	return must("one of "+strings.Join(values, ", "), func(n *document.Node) bool { return slices.Contains(values, n.Str()) })
}

func listOf(item shape) shape {
	return must("a list", func(n *document.Node) bool { return n.Is(document.List) }, func(n *document.Node, at place) {
		for i, child := range n.Children {
			item(child, at.at(strconv.Itoa(i), child))
		}
	})
}

func optional(name string, inner shape) shape {
	return func(n *document.Node, at place) {
		if member := n.Get(name); member != nil {
			inner(member, at.at(name, member))
		}
	}
}

func required(name string, inner shape) shape {
	return func(n *document.Node, at place) {
		if optional(name, inner)(n, at); n.Get(name) == nil {
			at.at(name, nil).fault("is missing")
		}
	}
}

// ofType applies to an object whose type is one of these.
func ofType(inner shape, types ...string) shape {
	return func(n *document.Node, at place) {
		if slices.Contains(types, n.Get("type").Str()) {
			inner(n, at)
		}
	}
}

func serverShape() shape {
	str := aString()
	boolean := must("true or false", func(n *document.Node) bool { return n.Is(document.Literal) && (n.Text == "true" || n.Text == "false") })
	version := matching("a version", notBlank, upTo(255), must("one version, and not a range or latest", func(n *document.Node) bool { return !versionRange().MatchString(n.Text) }))
	input := object(
		optional("description", str), optional("default", str), optional("value", str), optional("placeholder", str), optional("choices", listOf(str)),
		optional("format", oneOf("string", "number", "boolean", "filepath")), optional("isRequired", boolean), optional("isSecret", boolean))
	variables := optional("variables", object(func(n *document.Node, at place) {
		for _, variable := range n.Children {
			input(variable, at.at("*", variable))
		}
	}))
	named := listOf(object(input, variables, required("name", str)))
	arguments := listOf(object(input, variables, required("type", oneOf("positional", "named")), optional("isRepeated", boolean), optional("valueHint", str),
		ofType(must("given a value or a valueHint", func(n *document.Node) bool { return n.Get("value") != nil || n.Get("valueHint") != nil }), "positional"),
		ofType(object(required("name", matching("the flag alone", flagName)), must("given a value that does not repeat its name", omitsName)), "named")))
	overHTTP := ofType(object(required("url", matching("an http or https URL", webURL)), optional("headers", named)), "streamable-http", "sse")
	return object(
		required("name", matching("NAMESPACE/NAME, such as io.github.you/server", serverName, upTo(200))),
		required("description", matching("not empty", notBlank)), required("version", version),
		optional("title", matching("not empty", notBlank, upTo(100))), optional("websiteUrl", matching("an https URL", httpsURL)),
		optional("repository", object(
			required("url", matching("that of a repository on GitHub or GitLab", repositoryOn)), required("source", oneOf("github", "gitlab")),
			optional("id", str), optional("subfolder", matching("a plain relative path", subfolder)))),
		optional("icons", listOf(object(
			required("src", matching("an https URL", httpsURL, upTo(255))), optional("theme", oneOf("light", "dark")), optional("sizes", listOf(matching("WIDTHxHEIGHT or any", iconSize))),
			optional("mimeType", oneOf("image/png", "image/jpeg", "image/jpg", "image/svg+xml", "image/webp"))))),
		optional("packages", listOf(object(
			required("registryType", str), required("identifier", matching("a name without spaces", oneWord)), optional("version", version),
			optional("registryBaseUrl", str), optional("runtimeHint", str), optional("fileSha256", matching("64 lower-case hex digits", sha256Hex)),
			required("transport", object(required("type", oneOf("stdio", "streamable-http", "sse")), overHTTP,
				ofType(must("without a url, for stdio", func(n *document.Node) bool { return n.Get("url").Str() == "" }), "stdio"))),
			optional("runtimeArguments", arguments), optional("packageArguments", arguments), optional("environmentVariables", named),
			must("given each variable of its URL as an argument or environment variable", packageDefinesVariables)))),
		optional("remotes", listOf(object(required("type", oneOf("streamable-http", "sse")), overHTTP, variables,
			must("given each variable of its URL in variables", func(n *document.Node) bool {
				return definesAll(n.Get("url"), func(name string) bool { return n.Get("variables", name) != nil })
			})))),
		optional("_meta", object(optional(publisherKey, object()))))
}

func omitsName(argument *document.Node) bool {
	name := argument.Get("name").Str()
	return name == "" || !strings.HasPrefix(argument.Get("value").Str(), name) && !strings.HasPrefix(argument.Get("default").Str(), name)
}

func packageDefinesVariables(pkg *document.Node) bool {
	defined := map[string]bool{}
	for _, input := range slices.Concat(pkg.Get("environmentVariables").Items(), pkg.Get("runtimeArguments").Items(), pkg.Get("packageArguments").Items()) {
		defined[input.Get("name").Str()], defined[input.Get("valueHint").Str()] = true, true
	}
	return definesAll(pkg.Get("transport", "url"), func(name string) bool { return defined[name] })
}

func definesAll(url *document.Node, defined func(name string) bool) bool {
	return !slices.ContainsFunc(urlVariable().FindAllStringSubmatch(url.Str(), -1), func(found []string) bool { return !defined(found[1]) })
}
