package config

import (
	"bytes"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/internal/text"
)

// Format is the kind of text that plan was given.
type Format int

// The formats. Lists and records can be read as they arrive; the rest are documents.
const (
	// UnknownFormat is text that ends before it shows what it is.
	UnknownFormat Format = iota
	ListFormat
	RecordFormat
	jsonFormat
	yamlFormat
	tomlFormat
	markdownFormat
	// tableFormat is a sheet, or else a list that does not start with a URL.
	tableFormat
)

// Sniff tells the format from the first lines of UTF-8 text.
func Sniff(head []byte) Format {
	for len(head) > 0 {
		head = bytes.TrimLeft(head, " \t\r\n\ufeff")
		line, rest, _ := bytes.Cut(head, []byte("\n"))
		switch {
		case len(bytes.TrimSpace(line)) == 0, line[0] == '#', bytes.HasPrefix(line, []byte("//")):
			head = rest
		case line[0] == '{':
			return sniffObject(head)
		default:
			return sniffLine(strings.TrimSpace(string(line)))
		}
	}
	return UnknownFormat
}

func sniffObject(head []byte) Format {
	length, depth := text.ScanNesting(head, 0, document.MaxDepth)
	if depth > document.MaxDepth {
		return jsonFormat
	} else if depth > 0 {
		return UnknownFormat
	}
	object := gjson.ParseBytes(head[:length])
	switch {
	case object.Get("v").Exists() && object.Get("kind").Type == gjson.String:
		return RecordFormat
	case object.Get("url").Type == gjson.String && !object.Get("mcpServers").Exists():
		return ListFormat
	}
	return jsonFormat
}

func sniffLine(line string) Format {
	afterKey := strings.TrimLeftFunc(line, func(r rune) bool { return template.IsNameCharacter(r) || strings.ContainsRune(`-."'`, r) })
	table := strings.TrimLeft(line, "[ ")
	switch {
	case strings.HasPrefix(strings.TrimPrefix(line, `"`), "sep="):
		return tableFormat
	case line[0] == '[' && table != "" && unicode.IsLetter(rune(table[0])), strings.HasPrefix(strings.TrimSpace(afterKey), "="):
		return tomlFormat
	case line[0] == '[', strings.HasPrefix(line, "/*"):
		return jsonFormat
	case strings.HasPrefix(line, "---"), line[0] == '%', afterKey == ":", strings.HasPrefix(afterKey, ": "):
		return yamlFormat
	case !isOnlyURL(listedURL(line)):
		return tableFormat
	}
	return ListFormat
}

// format goes by the file's name where that tells, and else by its text.
func (f *File) format(data []byte) Format {
	extension, sniffed := strings.ToLower(filepath.Ext(f.path)), Sniff(data)
	switch {
	case f.client != nil && f.client.Name == listClient && sniffed == ListFormat:
		return ListFormat
	case f.client != nil && f.client.Name == listClient, extension == ".csv", extension == ".tsv":
		return tableFormat
	case extension == ".md" && (f.client != nil || sniffed == yamlFormat):
		return markdownFormat
	case extension == ".toml":
		return tomlFormat
	case extension == ".yaml", extension == ".yml":
		return yamlFormat
	case extension == ".json", extension == ".jsonc", extension == ".code-workspace":
		isObjects := sniffed == ListFormat && bytes.HasPrefix(bytes.TrimSpace(data), []byte("{"))
		if !isObjects || f.loadedBy != nil || locateByName(f.path).client != nil {
			return jsonFormat
		}
	case sniffed == UnknownFormat && !bytes.Contains(data, []byte("{")):
		return ListFormat // nothing but comments
	case sniffed == yamlFormat && findHeader(data) != nil:
		return tableFormat // a title with a colon
	}
	return sniffed
}

// LooksLikeURL reports whether a word was meant as a URL, however badly, and not as a file.
func LooksLikeURL(word string) bool {
	if strings.Contains(word, "://") || strings.HasPrefix(word, "${") {
		return true
	}
	host, path, hasPath := strings.Cut(word, "/")
	return strings.ContainsAny(host, ":?") || hasPath && strings.Index(host, ".") > 0 && filepath.Ext(path) == "" && path != ""
}
