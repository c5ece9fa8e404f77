package audit

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

const (
	skillFile = "SKILL.md"
	// maxSkillDescription holds even for a precise description, which a model reads in every conversation.
	maxSkillDescription = 780
	// skillDescriptionLimit is that of the Agent Skills specification.
	skillDescriptionLimit = 1024
)

var (
	vagueWord = text.Pattern(`(?i)\b(?:general(?:ly)?|various|variety|many|lots|things|stuff|anything|everything|whatever|broad(?:ly)?|different|generic|vague|situations|possibilities|helpful|useful|powerful|comprehensive|all (?:kinds|sorts))\b`)
	// preciseWord is a name in mid-sentence, code, a quoted phrase or a condition.
	preciseWord = text.Pattern("[a-z,] [A-Z]\\w|[`\"“]\\w|\\w[./_]\\w|\\d|(?i:\\b(?:when(?:ever)?|triggers?)\\b)")
)

func (f file) checkSkillDescription() []fact {
	field := config.FrontMatter([]byte(f.text)).Get("description")
	description := strings.TrimSpace(field.Str())
	length := utf8.RuneCountInString(description)
	kind, detail := record.PackageLongSkillDescription, fmt.Sprintf("it has %d characters", length)
	switch {
	case length > skillDescriptionLimit:
		kind, detail = record.PackageOverLimit, fmt.Sprintf("%s, and the limit is %d", detail, skillDescriptionLimit)
	case length > maxSkillDescription:
	case length > briefDescription && isVague(description):
		detail += ", and names no task, product or trigger"
	default:
		return nil
	}
	return []fact{{Kind: kind, File: f.path, Line: field.Line, Member: "description", Detail: detail}}
}

func isVague(description string) bool {
	vague := len(vagueWord().FindAllStringIndex(description, -1))
	return vague >= 3 && vague > 2*len(preciseWord().FindAllStringIndex(description, -1))
}

// assetPath leaves out patterns and placeholders, such as scripts/*.py and assets/<name>.
var assetPath = text.Pattern("`(?:\\./)?((?:scripts|templates|assets|examples)/[\\w./-]*\\w)(?: [^`\n]*)?`")

// otherFile is wording about a file that is yet to be made, is an example, or belongs to the user's project.
var otherFile = text.Pattern(`(?i)(?:^|[\s(*])(?:creat(?:e|es|ed|ing)|writ(?:e|es|ten)|sav(?:e|es|ed)|generated|outputs?|e\.g|examples?|such as|like|if|your|user's|project|repo(?:sitory)?)[\s.,:*']`)

// checkAssets finds the files that a skill names, and that are nowhere in the package.
func (l *listing) checkAssets(skill file) []fact {
	var offsets, others []int
	seen := map[string]bool{}
	for _, at := range assetPath().FindAllStringSubmatchIndex(skill.text, -1) {
		asset := skill.text[at[2]:at[3]]
		if !seen[asset] && !strings.Contains(asset, "..") && !l.holds(filepath.Dir(skill.path), asset) {
			if filepath.Ext(asset) == "" || otherFile().MatchString(lineAt(skill.text, at[0])) {
				others = append(others, at[0])
			} else {
				offsets = append(offsets, at[0])
			}
		}
		seen[asset] = true
	}
	const detail = "it names a file that is not in the package"
	return append(skill.factsAt(record.PackageMissingAsset, detail, offsets...),
		skill.factsAt(record.PackageOtherAsset, detail+", but may be the user's or an example", others...)...)
}

// holds looks beside the skill, and then anywhere, since skills name each other's files.
func (l *listing) holds(skillFolder, asset string) bool {
	return paths.Exists(filepath.Join(skillFolder, asset)) || paths.Exists(filepath.Join(l.Root, asset)) ||
		slices.ContainsFunc(l.byName[filepath.Base(asset)], func(path string) bool { return strings.HasSuffix(path, "/"+asset) })
}
