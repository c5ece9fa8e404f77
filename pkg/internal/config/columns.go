package config

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/secret"
	"mcplumb/pkg/internal/text"
)

// cell is a value that a list gives a server: in a column of its row, or as a member of its object.
type cell struct{ column, value string }

// columnKey gives "Cost Centre" and "cost-centre" one spelling, cost_centre.
func columnKey(name string) string {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), isSeparator), "_")
}

// ColumnKeys checks the names of the columns that are to be kept, and spells them as records do.
func ColumnKeys(names []string) (keys []string, err error) {
	const mostColumns, anyValue = 16, "blue7green"
	for name := range strings.SplitSeq(strings.Join(names, ","), ",") {
		switch key := columnKey(name); {
		case len(names) == 0 || slices.Contains(keys, key):
		case key == "" || len(key) > maxName || len(keys) == mostColumns:
			return nil, fmt.Errorf("give up to %d names of columns, such as owner", mostColumns)
		case secret.Named(key, anyValue, false).Text != anyValue:
			return nil, fmt.Errorf("%s is the name of a secret, which no report may hold", key)
		case slices.Contains(urlColumns, strings.ReplaceAll(key, "_", "")):
			return nil, fmt.Errorf("%s is in every report already", key)
		default:
			keys = append(keys, key)
		}
	}
	return keys, nil
}

func memberCells(object *document.Node) (cells []cell) {
	for _, member := range object.Members() {
		if member.IsScalar() {
			cells = append(cells, cell{member.Key, member.Text})
		}
	}
	return cells
}

func rowCells(titles, row []string) []cell {
	cells := make([]cell, len(titles))
	for i, title := range titles {
		if cells[i].column = title; i < len(row) {
			cells[i].value = row[i]
		}
	}
	return cells
}

// columns gives the cells that have these keys, each as one short line without secrets.
func (e *Entry) columns(keys []string) (columns map[string]string) {
	if len(keys) == 0 {
		return nil
	}
	for _, c := range e.cells {
		if key := columnKey(c.column); slices.Contains(keys, key) && columns[key] == "" {
			masked := secret.Named(key, strings.Join(strings.Fields(c.value), " "), false).Text
			columns = with(columns, key, text.Bounded(masked, maxName))
		}
	}
	return columns
}
