package testkit

import (
	"strings"

	"mcplumb/pkg/record"
)

// Line returns one record as NDJSON.
func Line(kind record.Kind, body any) string {
	return string(record.New(kind, body).AppendJSON(nil)) + "\n"
}

// Unframed returns the servers' records, with no begin or end.
func Unframed(servers ...*record.Server) string {
	var text strings.Builder
	for _, server := range servers {
		text.WriteString(Line(record.KindServer, server))
	}
	return text.String()
}

// Framed puts records between a begin record and the given end.
func Framed(end record.End, records string) string {
	return Line(record.KindBegin, nil) + records + Line(record.KindEnd, end)
}
