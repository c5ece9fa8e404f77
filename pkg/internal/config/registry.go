package config

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/record"
)

func isRegistry(root *document.Node) bool {
	describesServer := func(n *document.Node) bool {
		n = cmp.Or(n.Get("server"), n)
		return n.Get("name") != nil && (n.Get("remotes").Is(document.List) || n.Get("packages").Is(document.List))
	}
	isEmptyPage := root.Get("servers").Is(document.List) && root.Get("metadata") != nil
	return isEmptyPage || describesServer(root) || slices.ContainsFunc(cmp.Or(root.Get("servers"), root).Items(), describesServer)
}

// readRegistry reads a server.json, an array of them, or a page of the registry's list.
func (f *File) readRegistry() {
	f.Partial = cmp.Or(f.tree.Get("metadata", "nextCursor"), f.tree.Get("metadata", "next_cursor")).Str() != ""
	page := f.tree.Get("servers")
	if f.tree.Is(document.List) {
		page = f.tree
	}
	if page == nil {
		f.readListing(f.tree, "")
	} else if !page.Is(document.List) {
		f.problem(record.ProblemShape, page, page.Key, "it must be a list")
	}
	for _, listing := range page.Items() {
		f.readListing(listing, cmp.Or(listing.Get("server"), listing).Get("version").Str()+"/")
	}
}

func (f *File) readListing(listing *document.Node, scope string) {
	server := cmp.Or(listing.Get("server"), listing)
	name := server.Get("name").Str()
	if name == "" {
		f.problem(record.ProblemShape, listing, "name", "a server has no name")
		return
	}
	status := listing.Get("_meta", "io.modelcontextprotocol.registry/official")
	retired := status.Get("status").Str() == "deleted" || status.Get("isLatest").Str() == "false"
	for _, key := range []string{"remotes", "packages"} {
		for i, target := range server.Get(key).Items() {
			if len(f.Entries) > stream.MaxServers {
				return
			}
			r := f.newEntryReader(name, target, scope+key+"."+strconv.Itoa(i))
			if key == "remotes" {
				r.readRegistryRemote()
			} else {
				r.plan.Transport = stdio // a package has no command line until it is installed
			}
			if retired {
				r.plan.Enabled = new(false)
			}
			f.Entries = append(f.Entries, r.finish())
		}
	}
}

func (r *entryReader) readRegistryRemote() {
	url := r.first("url")
	if !url.Is(document.String) {
		r.fail(record.ProblemTransportMissing, r.node, "", "the remote has no URL")
		return
	}
	if r.plan.Transport = cmp.Or(r.declaredTransport(), auto); r.plan.Transport == stdio {
		r.fail(record.ProblemTransportConflict, r.node, "type", "the type does not match the rest of the entry")
	}
	r.setURL(url, r.fillRegistry(url.Text, r.node.Get("variables"), false))
	for _, header := range r.list(r.node.Get("headers")) {
		name := header.Get("name").Str()
		isSecret := header.Get("isSecret").Str() == "true"
		value := r.fillRegistry(cmp.Or(header.Get("value"), header.Get("default")).Str(), header.Get("variables"), isSecret || strings.EqualFold(name, "Authorization"))
		if isSecret {
			r.secretHeaders = append(r.secretHeaders, name)
		}
		if value == "" && header.Get("isRequired").Str() == "true" {
			value = template.Part{Name: strings.ToUpper(variableName(name))}.String()
		}
		if value != "" {
			r.setHeader(header, name, value)
		}
	}
}

// fillRegistry replaces each {name} with its value or default, or else with a reference. Braces
// that name no declared variable stay as written, except where the user must supply a credential.
func (r *entryReader) fillRegistry(value string, variables *document.Node, isCredential bool) string {
	var out strings.Builder
	for r.fault == nil {
		before, after, _ := strings.Cut(value, "{")
		name, rest, closed := strings.Cut(after, "}")
		if !closed {
			break
		}
		variable := variables.Get(name)
		part := template.Part{Text: cmp.Or(variable.Get("value"), variable.Get("default")).Str()}
		if variable == nil && !isCredential {
			part.Text = "{" + name + "}"
		} else if part.Text == "" || variable.Get("isSecret").Str() == "true" {
			part = template.Part{Name: variableName(name)}
		}
		out.WriteString(strings.TrimSuffix(before, "$") + part.String())
		r.reserve(r.node, len(before)+len(part.String())+len(variables.Members()))
		value = rest
	}
	r.reserve(r.node, len(value))
	return out.String() + template.Part{Text: value}.String()
}
