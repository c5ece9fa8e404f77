package config

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// List reads UTF-8 text with one URL or JSON object a line, as it arrives. An
// error starts with its line and column.
func List(r io.Reader) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		f := newFile(Path{record.UnnamedFile, listClient})
		f.scanList(r, func(entry Entry, err *document.Error) bool {
			if err != nil {
				return yield(entry, err)
			}
			entry.Source = nil
			return yield(entry, nil)
		})
	}
}

func (f *File) readList(data []byte) {
	f.client = clients.ConfigNamed(listClient)
	f.scanList(bytes.NewReader(data), func(entry Entry, err *document.Error) bool {
		if err != nil {
			f.syntaxError(err)
		} else {
			f.Entries = append(f.Entries, entry)
		}
		return len(f.Entries) <= stream.MaxServers
	})
}

func (f *File) scanList(r io.Reader, yield func(Entry, *document.Error) bool) {
	var names Namer
	items := bufio.NewScanner(r)
	items.Buffer(nil, maxEntryBytes)
	items.Split(splitItems)
	line, badLines := 1, 0
	for ; items.Scan(); line += bytes.Count(items.Bytes(), []byte("\n")) {
		item := bytes.Trim(items.Bytes(), " \t\r\n\ufeff\u00a0")
		if len(item) == 0 || item[0] == '#' || bytes.HasPrefix(item, []byte("//")) {
			continue
		}
		entry, err := f.listItem(item, line, &names)
		if err != nil {
			badLines++
		}
		if !yield(entry, err) || badLines == maxProblems {
			return
		}
	}
	if err := items.Err(); errors.Is(err, bufio.ErrTooLong) {
		yield(Entry{}, document.ErrorOnLine(line, fmt.Sprintf("a line is over the limit of %d KiB", maxEntryBytes>>10)))
	} else if err != nil {
		yield(Entry{}, document.ErrorOnLine(line, err.Error()))
	}
}

// splitItems cuts at line ends, but keeps a pretty-printed object together.
func splitItems(data []byte, atEOF bool) (int, []byte, error) {
	pretty := bytes.HasPrefix(data, []byte("{\n")) || bytes.HasPrefix(data, []byte("{\r\n"))
	from := 0
	if pretty {
		from, _ = text.ScanNesting(data, 0, document.MaxDepth)
	}
	if i := bytes.IndexByte(data[from:], '\n'); i >= 0 {
		return from + i + 1, data[:from+i+1], nil
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

func (f *File) listItem(item []byte, line int, names *Namer) (Entry, *document.Error) {
	if !text.Valid(item) {
		return Entry{}, document.ErrorOnLine(line, text.NotUTF8)
	}
	if item[0] != '{' {
		url := listedURL(string(item))
		if !isOnlyURL(url) || hasSeparatorInPath(url) {
			return Entry{}, document.ErrorOnLine(line, `neither a URL by itself nor a JSON object; a table needs a header row with a "url" column`)
		}
		entry := names.URL(url)
		entry.Source = f.location(line, "")
		return entry, nil
	}
	object, _, err := document.ParseJSON(item)
	if err != nil {
		err.Line += line - 1
		return Entry{}, err
	}
	if !object.Get("url").Is(document.String) {
		return Entry{}, document.ErrorOnLine(line, `the object has no "url"`)
	}
	entry := f.listObject(object, names)
	entry.Source.Line = line
	for i := range entry.plan.Problems {
		entry.plan.Problems[i].Line = line
	}
	return entry, nil
}

// listedURL takes the comment and the quotes off a line.
func listedURL(line string) string {
	url, _, _ := strings.Cut(strings.ReplaceAll(line, "\t", " "), " #")
	return strings.Trim(strings.TrimSpace(url), `"`)
}

// isOnlyURL tells a URL, however wrong, from a URL with other text, which may be a secret.
func isOnlyURL(word string) bool {
	word = template.Expand(word, func(template.Part) string { return "variable.host" })
	scheme, rest, hasScheme := strings.Cut(word, "://")
	if !hasScheme || strings.ContainsAny(scheme, "/?") {
		host := word[:strings.IndexAny(word+"/", "/?#")]
		name, port, hasPort := strings.Cut(host, ":")
		isHost := (hasPort || strings.Contains(name, ".")) && (strings.Trim(port, "0123456789") == "" || port == "variable.host")
		scheme, rest = name, word
		if !isHost {
			return false
		}
	}
	host := rest[:strings.IndexAny(rest+"/", "/?#")]
	isName := !strings.ContainsFunc(scheme, func(r rune) bool { return !template.IsNameCharacter(r) && !strings.ContainsRune("+-.", r) })
	return isName && !strings.ContainsFunc(word, unicode.IsSpace) && !strings.Contains(word, `"`) &&
		!strings.ContainsAny(host[strings.LastIndexByte(host, '@')+1:], tableSeparators)
}

// hasSeparatorInPath spots a row without a header, such as URL,TOKEN. A query is masked in any case.
func hasSeparatorInPath(url string) bool {
	url, _, _ = strings.Cut(url, "?")
	_, path, _ := strings.Cut(strings.Replace(url, "://", "", 1), "/")
	return strings.ContainsAny(path, tableSeparators) || strings.Count(url, "://") > 1 && strings.ContainsAny(url, tableSeparators)
}

func (f *File) listObject(object *document.Node, names *Namer) Entry {
	name := object.Get("name").Str()
	if name == "" {
		name = names.name(object.Get("url").Str())
	}
	return f.readEntry(name, object, group{})
}

// isURLArray reports whether the file is a list that was saved as one JSON array.
func (f *File) isURLArray() bool {
	lacksURL := func(item *document.Node) bool { return !item.Get("url").Is(document.String) }
	return len(f.tree.Items()) > 0 && !slices.ContainsFunc(f.tree.Items(), lacksURL) && locateByName(f.path).client == nil
}

func (f *File) readURLArray() {
	var names Namer
	items := f.tree.Items()
	for _, item := range items[:min(len(items), stream.MaxServers+1)] {
		f.Entries = append(f.Entries, f.listObject(item, &names))
	}
}
