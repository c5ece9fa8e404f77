// Package phrase has the small pieces of wording that reports share.
package phrase

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"mcplumb/pkg/internal/text"
)

func Millis(millis float64) string {
	switch {
	case millis >= 1000:
		return strconv.FormatFloat(millis/1000, 'f', 1, 64) + " s"
	case millis >= 10:
		return strconv.FormatFloat(millis, 'f', 0, 64) + " ms"
	}
	return strconv.FormatFloat(millis, 'f', 1, 64) + " ms"
}

// Join joins the parts that are not empty.
func Join(parts []string, separator string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), separator)
}

func Brackets(remarks ...string) string {
	joined := Join(remarks, ", ")
	return If(joined != "", " ("+joined+")")
}

func If(condition bool, s string) string {
	if condition {
		return s
	}
	return ""
}

func Others(subjects int) string {
	if subjects == 1 {
		return ""
	}
	return " and " + text.Plural(subjects-1, "other")
}

func Timestamp(t time.Time) string { return t.Format("2006-01-02 15:04 UTC") }

// List joins words as in "a, b and c".
func List(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

// Labelled is empty when the value is.
func Labelled(label, value string) string { return If(value != "", label+value) }

// Sentence gives a text of this program's own a capital first letter.
func Sentence(s string) string {
	first := min(1, len(s))
	return strings.ToUpper(s[:first]) + s[first:]
}

// Thousands writes a count with commas.
func Thousands(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Thousands(n/1000), n%1000)
}
