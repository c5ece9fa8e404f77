package render

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"mcplumb/pkg/internal/text"
)

func formatMillis(millis float64) string {
	switch {
	case millis >= 1000:
		return strconv.FormatFloat(millis/1000, 'f', 1, 64) + " s"
	case millis >= 10:
		return strconv.FormatFloat(millis, 'f', 0, 64) + " ms"
	}
	return strconv.FormatFloat(millis, 'f', 1, 64) + " ms"
}

// joinSet joins the parts that are not empty.
func joinSet(parts []string, separator string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), separator)
}

func bracketed(remarks ...string) string {
	joined := joinSet(remarks, ", ")
	return ifTrue(joined != "", " ("+joined+")")
}

func ifTrue(condition bool, s string) string {
	if condition {
		return s
	}
	return ""
}

func others(subjects int) string {
	if subjects == 1 {
		return ""
	}
	return " and " + text.Plural(subjects-1, "other")
}

func timestamp(t time.Time) string { return t.Format("2006-01-02 15:04 UTC") }

func joinLines(lines []string) string {
	lines = slices.Clone(lines)
	for i := range lines {
		lines[i] = defuse(lines[i])
	}
	return strings.Join(lines, "\n")
}
