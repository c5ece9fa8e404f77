package act

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/text"
)

var (
	// envStatement is a comment or one variable, whose quoted value may span lines. Go's dotenv
	// libraries expand $, which corrupts a secret, and take the comment after an empty value for the value.
	envStatement = text.Pattern(`(?m)\A(?:#.*|export +\w+ *$|(?:export[ \t]+)?([^\s=:#]+)[ \t]*[=:]` +
		`(?:[ \t]*(?:"((?:[^"\\]|\\(?s:.))*)"|'((?:\\'|[^'])*)')[ \t]*(?:#.*)?$|(.*)))`)
	envComment = text.Pattern(`[ \t]#.*`)
	envEscape  = text.Pattern(`\\.`)
)

// readEnvFile adds a file's variables to values. Its errors never quote the file, which holds secrets.
func readEnvFile(path string, values map[string]string) error {
	content, err := document.ReadText(path)
	if err != nil {
		return err
	}
	if line, cause := parseVariables(string(content), values); cause != "" {
		return fmt.Errorf("%s:%d: %s", path, line, cause)
	}
	return nil
}

// parseVariables stops at the first mistake, and gives its line and cause.
func parseVariables(content string, values map[string]string) (line int, cause string) {
	content = strings.ReplaceAll(content, "\r\n", "\n")
	for rest := strings.TrimLeftFunc(content, unicode.IsSpace); rest != ""; {
		found := envStatement().FindStringSubmatch(rest)
		switch {
		case found == nil || strings.IndexAny(strings.TrimSpace(found[4]), `"'`) == 0:
			cause = "not of the form NAME=VALUE, or a quote is not closed"
		case !text.Valid([]byte(found[0])):
			cause = text.NotUTF8
		case found[1] != "":
			values[found[1]] = envEscape().ReplaceAllStringFunc(found[2], unescape) + found[3] + strings.TrimSpace(envComment().ReplaceAllString(found[4], ""))
		}
		if cause != "" {
			return strings.Count(content[:len(content)-len(rest)], "\n") + 1, cause
		}
		rest = strings.TrimLeftFunc(rest[len(found[0]):], unicode.IsSpace)
	}
	return 0, ""
}

func unescape(escape string) string {
	return cmp.Or(map[string]string{`\n`: "\n", `\r`: "\r"}[escape], escape[1:])
}
