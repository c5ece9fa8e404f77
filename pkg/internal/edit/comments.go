package edit

import "mcplumb/pkg/internal/text"

// Each pattern takes strings too, so that what they hold starts no comment.
var (
	slashComment = text.Pattern(`"(?:[^"\\]|\\.)*"|(//.*|/\*(?s:.*?)\*/)`)
	hashComment  = text.Pattern(`(?m)"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|(?:^|[\s,\]}])(#.*)`)
)

// losesComment reports whether replacements take a comment along. None of them writes one.
func (f *File) losesComment(text string, splices []splice) bool {
	pattern := hashComment
	if _, isJSON := f.syntax.(jsonSyntax); isJSON {
		pattern = slashComment
	}
	for _, s := range splices {
		for _, match := range pattern().FindAllStringSubmatchIndex(text[s.start:s.end], -1) {
			if match[2] >= 0 {
				return true
			}
		}
	}
	return false
}
