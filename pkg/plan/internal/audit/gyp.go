package audit

import (
	"path/filepath"
	"strings"

	"mcplumb/pkg/internal/text"
)

var (
	// gypCommand starts an expansion, which runs when the file is read, or the words of a build step.
	gypCommand = text.Pattern(`[<>^]!@?\(|["']action["']\s*:\s*\[`)
	gypString  = text.Pattern(`"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'`)
	gypInclude = text.Pattern(`["']([^"':\n]+\.gypi?)["':]`)
)

// checkGyp finds the commands in a build file of node-gyp, and in those that it includes.
func (r *runner) checkGyp(path string) (facts []fact) {
	f, ok := r.open(path, anInstall)
	if !ok {
		return nil
	}
	if f.cutShort {
		facts = append(facts, unread(path, "it is too large to be audited"))
	}
	const maxCommands = 1000
	line, counted := 1, 0
	for _, at := range gypCommand().FindAllStringIndex(f.text, maxCommands) {
		line, counted = line+strings.Count(f.text[counted:at[0]], "\n"), at[0]
		c := command{file: path, line: line, runBy: anInstall, folder: filepath.Dir(path), text: enclosed(f.text[at[1]-1:])}
		if f.text[at[1]-1] == '[' || strings.HasPrefix(c.text, "[") {
			c.text = gypWords(c.text)
		}
		c.text = strings.ReplaceAll(c.text, `\"`, `"`)
		facts = append(facts, r.check(c)...)
	}
	for _, include := range gypInclude().FindAllStringSubmatch(f.text, maxCommands) {
		facts = append(facts, r.checkGyp(filepath.Join(filepath.Dir(path), include[1]))...)
	}
	return facts
}

func gypWords(list string) (line string) {
	for _, word := range gypString().FindAllStringSubmatch(list, -1) {
		line += quote(word[1]+word[2]) + " "
	}
	return line
}

// enclosed gives what stands between an opening bracket and its partner.
func enclosed(rest string) string {
	const maxLength = 16 << 10
	rest = rest[:min(len(rest), maxLength)]
	for i, depth := 0, 0; i < len(rest); i++ {
		switch rest[i] {
		case '(', '[':
			depth++
		case ')', ']':
			if depth--; depth == 0 {
				return rest[1:i]
			}
		}
	}
	return rest[1:]
}
