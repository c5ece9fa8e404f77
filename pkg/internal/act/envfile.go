package act

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/joho/godotenv"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/internal/text"
)

const (
	maxFlagFileBytes = 4 << 20
	maxVariableBytes = 64 << 10
)

// readText reads a file that a flag names, with line feeds for its line ends.
func readText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(text.NewReader(file), maxFlagFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(content) > maxFlagFileBytes {
		return nil, fmt.Errorf("%s is over the limit of 4 MiB", path)
	}
	return document.WithLineFeeds(content), nil
}

// readEnvFile adds a file's variables to values. Its errors never quote the file, which holds secrets.
func readEnvFile(path string, values map[string]string) error {
	content, err := readText(path)
	if err != nil {
		return err
	}
	// A quoted value may span lines, so lines are gathered until they parse.
	statement, start, number := "", 1, 0
	for line := range strings.Lines(string(content)) {
		number++
		if !text.Valid([]byte(line)) {
			return fmt.Errorf("%s:%d: %s", path, number, text.NotUTF8)
		}
		statement += line
		if parseVariables(statement, values) == nil {
			statement, start = "", number+1
		} else if len(statement) > maxVariableBytes {
			break
		}
	}
	if statement != "" {
		return fmt.Errorf("%s:%d: not of the form NAME=VALUE, or a quote is not closed", path, start)
	}
	return nil
}

// parseVariables hides each $ from the parser, which would expand it and so corrupt a secret.
func parseVariables(statement string, values map[string]string) error {
	const dollar = "\x00"
	parsed, err := godotenv.Unmarshal(strings.ReplaceAll(statement, "$", dollar) + "\n")
	if err != nil {
		return err
	}
	for name, value := range parsed {
		if !template.ValidName(strings.ReplaceAll(name, ".", "_")) {
			return errors.New("not a variable's name")
		}
		values[name] = strings.ReplaceAll(value, dollar, "$")
	}
	return nil
}
