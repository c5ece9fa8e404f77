package config

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/secret"
	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// Namer gives URLs default names that differ and hold no secret. The zero value is ready.
type Namer struct{ used map[string]int }

// URL makes the entry for a URL.
func (n *Namer) URL(url string) Entry {
	url = strings.TrimSpace(url)
	return Entry{Name: n.name(url), plan: record.Plan{Transport: auto, URL: url}}
}

func (n *Namer) name(url string) string {
	name := secret.URL(resolveOrigin(url, nil), false).Text
	if _, rest, ok := strings.Cut(name, "://"); ok {
		name = rest
	}
	name = name[:strings.IndexAny(name+"?", "?#")]
	host, _, _ := strings.Cut(name, "/")
	name = cmp.Or(text.Bounded(strings.TrimSuffix(name[strings.LastIndexByte(host, '@')+1:], "/"), 200), "unnamed")
	if n.used == nil {
		n.used = map[string]int{}
	}
	if n.used[name]++; n.used[name] > 1 {
		return fmt.Sprintf("%s (%d)", name, n.used[name])
	}
	return name
}

// Command makes the entry for a command that the operator typed, to run in the working directory.
func Command(words []string, env map[string]string) (Entry, error) {
	here, err := os.Getwd()
	program := secret.Argument("", words[0], false).Text
	return Entry{
		Name: program[strings.LastIndexByte(program, '/')+1:], trusted: true,
		plan: record.Plan{Transport: stdio, Command: words[0], Args: words[1:], Env: env, Root: here},
	}, err
}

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
	f.client = clientNamed(listClient)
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
		url, _, _ := strings.Cut(strings.ReplaceAll(string(item), "\t", " "), " #")
		isHost := strings.Contains(url, ".") && strings.Trim(url, "abcdefghijklmnopqrstuvwxyz0123456789.-/") == ""
		if !LooksLikeURL(url) && !isHost {
			return Entry{}, document.ErrorOnLine(line, "neither a URL nor a JSON object")
		}
		entry := names.URL(strings.Trim(url, `"`))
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

func (f *File) listObject(object *document.Node, names *Namer) Entry {
	name := object.Get("name").Str()
	if name == "" {
		name = names.name(object.Get("url").Str())
	}
	return f.readEntry(name, object, "")
}

// isURLArray reports whether the file is a list that was saved as one JSON array.
func (f *File) isURLArray() bool {
	lacksURL := func(item *document.Node) bool { return !item.Get("url").Is(document.String) }
	return len(f.tree.Items()) > 0 && !slices.ContainsFunc(f.tree.Items(), lacksURL) && locate(f.path).client == nil
}

func (f *File) readURLArray() {
	var names Namer
	items := f.tree.Items()
	for _, item := range items[:min(len(items), stream.MaxServers+1)] {
		f.Entries = append(f.Entries, f.listObject(item, &names))
	}
}
