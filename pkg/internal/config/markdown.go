package config

import (
	"bytes"
	"slices"
	"strings"

	"mcplumb/pkg/internal/document"
)

// FrontMatter reads the fields at the top of a Markdown file, or gives nil.
func FrontMatter(raw []byte) *document.Node {
	data, _ := document.Decode(raw)
	block := frontMatterText(data)
	if root, err := document.ParseYAML(block); err == nil {
		return root
	}
	// Descriptions often hold a bare colon, which YAML refuses and clients accept.
	root := &document.Node{Kind: document.Object}
	for i, line := range strings.Split(string(block), "\n") {
		if key, value, ok := strings.Cut(line, ":"); ok {
			root.Children = append(root.Children, &document.Node{Kind: document.String, Line: i + 1, Key: key, Text: strings.TrimSpace(value)})
		}
	}
	return root
}

// frontMatterText keeps the opening --- and what precedes it, so that lines count as in the file.
func frontMatterText(data []byte) []byte {
	rest, opened := bytes.CutPrefix(bytes.TrimLeft(data, " \t\r\n"), []byte("---"))
	length := bytes.Index(rest, []byte("\n---"))
	if !opened || length < 0 {
		return nil
	}
	return data[:len(data)-len(rest)+length+1]
}

// parseAgent reads the front matter of an agent's definition.
func parseAgent(data []byte) (*document.Node, *document.Error) {
	block := frontMatterText(data)
	root, err := document.ParseYAML(block)
	if err != nil {
		root, err = document.ParseYAML(onlyServerKeys(block))
	}
	for _, servers := range root.Members() {
		if servers.Is(document.List) && slices.Contains([]string{"mcpServers", "mcp-servers", "mcp_servers"}, servers.Key) {
			servers.Kind, servers.Children = document.Object, listedEntries(servers.Children)
		}
	}
	return root, err
}

// listedEntries reads an agent's list, whose items are named entries, maps of entries, or names that are defined elsewhere.
func listedEntries(items []*document.Node) (entries []*document.Node) {
	for _, item := range items {
		if name := item.Get("name"); name.IsScalar() {
			item.Key = name.Text
			entries = append(entries, item)
		} else {
			entries = append(entries, item.Members()...)
		}
	}
	return entries
}

// onlyServerKeys blanks the lines of every top-level key that does not hold servers.
func onlyServerKeys(block []byte) (kept []byte) {
	keep := false
	for line := range bytes.Lines(block) {
		if !bytes.ContainsAny(line[:1], " \t\r\n#-]}") {
			keep = bytes.HasPrefix(bytes.TrimLeft(line, `"'`), []byte("mcp"))
		}
		if !keep {
			line = []byte("\n")
		}
		kept = append(kept, line...)
	}
	return kept
}
