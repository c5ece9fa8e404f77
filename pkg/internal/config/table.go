package config

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"slices"
	"strings"
	"unicode"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/internal/text"
)

const (
	tableSeparators = ",;\t|"
	// maxTitleLines bounds the search for the header, below a sheet's title and notes.
	maxTitleLines = 20
)

// The names of the two columns that are read, the most telling first. Any other enters a record only if it is asked for.
var (
	urlColumns  = []string{"url", "serverurl", "mcpurl", "mcpserverurl", "endpointurl", "endpoint", "uri"}
	nameColumns = []string{"name", "servername", "server"}
)

// header is the row of a table that names its columns.
type header struct {
	separator rune
	// offset and line say where the row starts.
	offset, line int
	// columns are in lower case, and hold only letters.
	columns []string
	// titles are the columns as written.
	titles []string
}

func findHeader(data []byte) *header {
	h := header{line: 1}
	for line := range bytes.Lines(data) {
		var best *header
		for _, h.separator = range tableSeparators {
			cells, _ := h.reader(line).Read() // a line that is no row is no header
			h.titles, h.columns = cells, columnNames(cells)
			if h.column(urlColumns) >= 0 && (best == nil || len(h.columns) > len(best.columns)) {
				best = new(h)
			}
		}
		if best != nil || h.line == maxTitleLines {
			return best
		}
		h.offset, h.line = h.offset+len(line), h.line+1
	}
	return nil
}

func columnNames(cells []string) (names []string) {
	for _, cell := range cells {
		names = append(names, strings.Join(strings.FieldsFunc(strings.ToLower(cell), func(r rune) bool { return !unicode.IsLetter(r) }), ""))
	}
	return names
}

func (h *header) reader(data []byte) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(data))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = h.separator, -1, h.separator != '\t'
	return reader
}

func (h *header) column(names []string) int {
	for _, name := range names {
		if i := slices.Index(h.columns, name); i >= 0 {
			return i
		}
	}
	return -1
}

// cell gives the text of a row in the first column that has one of these names.
func (h *header) cell(row, names []string) string {
	if i := h.column(names); i >= 0 && i < len(row) {
		return strings.TrimSpace(row[i])
	}
	return ""
}

// sheetErrors are what a spreadsheet shows for a formula that failed.
var sheetErrors = []string{"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"}

// isComment tells a comment from a row whose first cell is #docs, #1 or #N/A, or lies in a column called #.
func (h *header) isComment(first, url string) bool {
	rest, marked := strings.CutPrefix(first, "#")
	if !marked || slices.Contains(sheetErrors, first) {
		return false
	}
	hasURL := h.column(urlColumns) > 0 && (isOnlyURL(url) || strings.Contains(url, "://"))
	return !hasURL || (rest == "" || rest[0] == ' ') && h.columns[0] != ""
}

// readTable reads a CSV or TSV file. Without a header row it is a list.
func (f *File) readTable(data []byte) {
	h := findHeader(data)
	if h == nil {
		f.readList(data)
		return
	}
	f.client = clients.ConfigNamed(listClient)
	if url := h.column(urlColumns); slices.Contains(h.columns[url+1:], h.columns[url]) {
		f.syntaxError(document.ErrorOnLine(h.line, "two columns are called "+h.columns[url]))
		return
	}
	for i, line := range bytes.Split(data[:h.offset], []byte("\n")) {
		if isOnlyURL(listedURL(string(line))) && bytes.Contains(line, []byte("://")) {
			f.syntaxError(document.ErrorOnLine(i+1, "a URL stands above the header row"))
		}
	}
	var names Namer
	for rows := h.reader(data[h.offset:]); len(f.Entries) <= stream.MaxServers && len(f.Errors) < maxProblems; {
		row, err := rows.Read()
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			f.syntaxError(document.ErrorOnLine(h.line+bad.StartLine-1, "not a valid row: "+bad.Err.Error()))
			continue
		} else if err != nil {
			return
		}
		line, _ := rows.FieldPos(0)
		f.readRow(h, row, h.line+line-1, &names)
	}
}

func (f *File) readRow(h *header, row []string, line int, names *Namer) {
	url, name := h.cell(row, urlColumns), h.cell(row, nameColumns)
	isBlank := func(cells []string) bool { return strings.TrimSpace(strings.Join(cells, "")) == "" }
	switch {
	case isBlank(row), slices.Equal(columnNames(row), h.columns):
	case h.isComment(row[0], url):
	case len(row) > len(h.columns) && !isBlank(row[len(h.columns):]):
		f.syntaxError(document.ErrorOnLine(line, "the row has more cells than the header; put quotes around a cell that holds the separator"))
	case url == "":
		f.syntaxError(document.ErrorOnLine(line, "the row has no URL"))
	case !isOnlyURL(url) || len(url) > maxEntryBytes:
		f.syntaxError(document.ErrorOnLine(line, "the url cell does not hold a URL by itself"))
	default:
		entry := names.URL(url)
		if strings.Contains(name, "://") { // a copy of the URL, with any key in it
			name = ""
		}
		entry.Name, entry.Source = cmp.Or(text.Bounded(name, maxName), entry.Name), f.location(line, "")
		entry.cells = rowCells(h.titles, row)
		f.Entries = append(f.Entries, entry)
	}
}
