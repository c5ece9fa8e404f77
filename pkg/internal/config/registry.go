package config

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/record"
)

func isRegistry(root *node) bool {
	describesServer := func(n *node) bool {
		n = cmp.Or(n.get("server"), n)
		return n.get("name") != nil && (n.get("remotes").is(listNode) || n.get("packages").is(listNode))
	}
	isEmptyPage := root.get("servers").is(listNode) && root.get("metadata") != nil
	return isEmptyPage || describesServer(root) || slices.ContainsFunc(root.get("servers").items(), describesServer)
}

// readRegistry reads a server.json, or a page of the registry's list.
func (f *File) readRegistry() {
	page := f.document.get("servers")
	if page == nil {
		f.readListing(f.document, "")
	} else if !page.is(listNode) {
		f.problem(record.ProblemShape, page, page.key, "it must be a list")
	}
	for _, listing := range page.items() {
		f.readListing(listing, cmp.Or(listing.get("server"), listing).get("version").str()+"/")
	}
}

func (f *File) readListing(listing *node, scope string) {
	server := cmp.Or(listing.get("server"), listing)
	name := server.get("name").str()
	if name == "" {
		f.problem(record.ProblemShape, listing, "name", "a server has no name")
		return
	}
	status := listing.get("_meta", "io.modelcontextprotocol.registry/official")
	retired := status.get("status").str() == "deleted" || status.get("isLatest").str() == "false"
	for _, key := range []string{"remotes", "packages"} {
		for i, target := range server.get(key).items() {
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
	if !url.is(stringNode) {
		r.fail(record.ProblemTransportMissing, r.node, "", "the remote has no URL")
		return
	}
	if r.plan.Transport = cmp.Or(r.declaredTransport(), auto); r.plan.Transport == stdio {
		r.fail(record.ProblemTransportConflict, r.node, "type", "the type does not match the rest of the entry")
	}
	r.setURL(url, r.fillRegistry(url.text, r.node.get("variables")))
	for _, header := range r.list(r.node.get("headers")) {
		name := header.get("name").str()
		value := r.fillRegistry(cmp.Or(header.get("value"), header.get("default")).str(), header.get("variables"))
		if header.get("isSecret").str() == "true" {
			r.secretHeaders = append(r.secretHeaders, name)
		}
		if value == "" && header.get("isRequired").str() == "true" {
			value = template.Part{Name: strings.ToUpper(variableName(name))}.String()
		}
		if value != "" {
			r.setHeader(header, name, value)
		}
	}
}

// fillRegistry replaces each {name} with its value or default, or else with a reference.
func (r *entryReader) fillRegistry(value string, variables *node) string {
	var out strings.Builder
	for r.fault == nil {
		before, after, _ := strings.Cut(value, "{")
		name, rest, closed := strings.Cut(after, "}")
		if !closed {
			break
		}
		variable := variables.get(name)
		part := template.Part{Text: cmp.Or(variable.get("value"), variable.get("default")).str()}
		if part.Text == "" || variable.get("isSecret").str() == "true" {
			part = template.Part{Name: variableName(name)}
		}
		out.WriteString(strings.TrimSuffix(before, "$") + part.String())
		r.fits(r.node, len(before)+len(part.String())+len(variables.members()))
		value = rest
	}
	r.fits(r.node, len(value))
	return out.String() + template.Part{Text: value}.String()
}
