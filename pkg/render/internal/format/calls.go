package format

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/guess"
	"mcplumb/pkg/internal/secret"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/report"
)

const callsHeading = `# Calls for plan --calls. The arguments are made up: correct them, and add an expect to each call.
# A tool that does not declare readOnlyHint is commented out, since it may change things.
calls:
`

// writeCalls writes a calls file to start from.
func writeCalls(w Output, r *report.Report) error {
	var lines []string
	for _, s := range r.Servers {
		raw, err := r.RecordText(s)
		if err != nil {
			return err
		}
		var catalog record.Catalog
		if json.Unmarshal([]byte(gjson.GetBytes(raw, "probe.catalog").Raw), &catalog) != nil {
			continue
		}
		for _, tool := range catalog.Tools {
			lines = append(lines, callEntry(gjson.ParseBytes(tool), s.Name, len(r.Servers) > 1)...)
		}
	}
	if len(lines) == 0 {
		return errors.New("--format calls needs the servers' tools, and the input has none; probe with --record-catalog")
	}
	w.WriteString(callsHeading + strings.Join(lines, "\n") + "\n")
	return nil
}

func callEntry(tool gjson.Result, server string, namesServer bool) []string {
	if tool.Get("name").Str == "" {
		return nil
	}
	lines := []string{"  - tool: " + yamlString(tool.Get("name").Str)}
	if namesServer {
		lines = append(lines, "    server: "+yamlString(server))
	}
	arguments := guess.Arguments(tool.Get("inputSchema"))
	if len(arguments) > 0 {
		lines = append(lines, "    arguments:")
	}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		lines = append(lines, "      "+yamlKey(name)+": "+yamlValue(name, gjson.ParseBytes(arguments[name])))
	}
	if tool.Get("annotations.readOnlyHint").Type != gjson.True {
		lines = append(lines, "    mutates: true")
		for i := range lines {
			lines[i] = "  # " + lines[i][2:]
		}
	}
	return lines
}

// yamlString relies on YAML having each escape that Go writes.
func yamlString(s string) string {
	return strings.ReplaceAll(strconv.Quote(strings.ToValidUTF8(s, "")), "##", `#\x23`) // a CI runner obeys ##[command]
}

var (
	bareKey     = text.Pattern(`^[A-Za-z_]\w*$`)
	notVariable = text.Pattern(`^[^A-Z]|[^A-Z0-9]`)
)

func yamlKey(name string) string {
	if bareKey().MatchString(name) {
		return name
	}
	return yamlString(name)
}

// yamlValue writes one line. The server's text must not become a reference to a variable, and what plan would take for a credential must.
func yamlValue(name string, value gjson.Result) string {
	if value.Type != gjson.JSON && secret.InCall(name, value.String()) {
		return `"${` + notVariable().ReplaceAllString("CALL_"+strings.ToUpper(name), "_") + `}"`
	}
	var items []string
	switch {
	case value.IsObject():
		value.ForEach(func(key, member gjson.Result) bool {
			items = append(items, yamlKey(key.Str)+": "+yamlValue(key.Str, member))
			return true
		})
		return "{" + strings.Join(items, ", ") + "}"
	case value.IsArray():
		for _, item := range value.Array() {
			items = append(items, yamlValue(name, item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case value.Type == gjson.String:
		return yamlString(strings.ReplaceAll(value.Str, "${", "$${"))
	}
	return value.Raw
}
