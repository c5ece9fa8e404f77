package text

import "strconv"

// Plural writes a number with its noun: "1 tool", "2 tools".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
