package submission

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path/filepath"
	"strconv"

	"github.com/tidwall/jsonc"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

const publisherKey = "io.modelcontextprotocol.registry/publisher-provided"

var (
	schemaAddress = text.Pattern(`/schemas/(\d{4}-\d\d-\d\d)/server\.schema\.json$`)
	urlVariable   = text.Pattern(`\{([^}]+)\}`)
	portVariable  = text.Pattern(`:\{[^}]+\}`)
	localHost     = text.Pattern(`(?i)(?:^|\.)(?:localhost|local|internal|home\.arpa)\.?$|^[^.:]+$`)
)

// readServerJSON gives nil unless the file describes one server.
func readServerJSON(name string) *record.Submission {
	r := reader{Submission: record.Submission{Kind: record.SubmissionServerJSON}}
	r.source, _ = filepath.Abs(name)
	r.root = filepath.Dir(r.source)
	raw, _ := document.ReadFile(r.source) // plan has reported what is wrong with the file
	data, _ := document.Decode(raw)
	top, _, err := document.ParseJSON(data)
	if err != nil || cmp.Or(top.Get("$schema"), top.Get("name"), top.Get("packages"), top.Get("remotes")) == nil {
		return nil
	}
	if !json.Valid(raw) {
		r.note(record.SubmissionInvalid, record.Spot{Line: 1}, "it has a comment, a trailing comma or a byte order mark, or is not UTF-8")
	}
	server := file{top, r.source}
	r.checkSchema(top)
	r.measureText(record.SizeDescription, server, "description")
	r.measure(record.SizeCompactBytes, record.Spot{Line: 1, Member: "server.json"}, compactSize(data))
	for _, list := range []string{"packages", "remotes"} {
		eachString(top.Get(list), func(n *document.Node) {
			r.measure(record.SizeStringBytes, r.spot(r.source, n, "a string in "+list), len(n.Text))
		})
	}
	for _, member := range top.Get("_meta").Members() {
		if member.Key == publisherKey {
			r.measure(record.SizeMetaBytes, r.spot(r.source, member, "_meta"), compactSize(data[member.Span.Start:member.Span.End]))
		} else {
			r.note(record.SubmissionForeignMeta, r.spot(r.source, member, "_meta"), "has another key, which the registry drops")
		}
	}
	for i, remote := range top.Get("remotes").Items() {
		if url := remote.Get("url"); url != nil && !isPublicHTTPS(url.Str()) {
			r.note(record.SubmissionRemoteURL, r.spot(r.source, url, "remotes."+strconv.Itoa(i)+".url"), "is not https, or its host is not public")
		}
	}
	r.checkPackages(top)
	return &r.Submission
}

// compactSize counts as the registry does, whose encoder escapes <, > and &.
func compactSize(data []byte) int {
	var compact, escaped bytes.Buffer
	_ = json.Compact(&compact, jsonc.ToJSON(data)) // it has been parsed
	json.HTMLEscape(&escaped, compact.Bytes())
	return escaped.Len()
}

func isPublicHTTPS(url string) bool {
	url = urlVariable().ReplaceAllString(portVariable().ReplaceAllString(url, ":443"), "a.example")
	u, refusal := address.Parse(url)
	return refusal == "" && u.Class() == record.NetworkPublicHTTPS && !localHost().MatchString(u.Hostname())
}

func (r *reader) checkSchema(top *document.Node) {
	named := top.Get("$schema")
	spot, date := r.spot(r.source, cmp.Or(named, top), "$schema"), ""
	if found := schemaAddress().FindStringSubmatch(named.Str()); found != nil {
		date = found[1]
	}
	switch {
	case named == nil:
		r.note(record.SubmissionInvalid, spot, "is missing")
	case date == "":
		r.note(record.SubmissionInvalid, spot, "names no dated server.schema.json")
	case date < firstCamelCaseSchema:
		r.note(record.SubmissionInvalid, spot, "is from before the members were renamed; use that of "+knownSchema)
		return
	case date != knownSchema:
		r.note(record.SubmissionOtherSchema, spot, "is not that of "+knownSchema+", the only one that is checked")
	}
	serverShape()(top, place{r, "", top})
}
