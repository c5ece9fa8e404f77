// Package mcp speaks the Model Context Protocol as a probing client: the
// messages, the two handshakes and the HTTP transports. It returns facts.
package mcp

import (
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/shape"
)

// LegacyRevisions open with initialize, oldest first.
var LegacyRevisions = []string{spec.Rev20241105, spec.Rev20250326, spec.Rev20250618, spec.Rev20251125}

// isRevision admits only dates, so that a version cannot carry text into a record.
func isRevision(version string) bool {
	_, err := time.Parse(time.DateOnly, version)
	return err == nil && (version >= spec.Rev20251125 || version == spec.RevUnpublished || slices.Contains(LegacyRevisions, version))
}

// revisions returns the revisions in a server's list, sorted.
func revisions(list gjson.Result) []string {
	const most = 32
	var found []string
	for _, item := range shape.First(most, list) {
		if isRevision(item.Str) {
			found = append(found, item.Str)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// newestLegacy returns "" when the list holds no legacy revision.
func newestLegacy(list []string) string {
	for _, revision := range slices.Backward(LegacyRevisions) {
		if slices.Contains(list, revision) {
			return revision
		}
	}
	return ""
}
