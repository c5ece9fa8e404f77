package edit

import "mcplumb/pkg/internal/text"

// Each pattern takes strings too, so that what they hold starts no comment.
var (
	slashComment = text.Pattern(`"(?:[^"\\]|\\.)*"|(//.*|/\*(?s:.*?)\*/)`)
	hashComment  = text.Pattern(`(?m)"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|(?:^|[\s,\]}])(#.*)`)
)

// Comments counts the comments, so that a caller can tell whether a removal took one along.
func (f *File) Comments() (count int) {
	pattern := hashComment
	if f.syntax == (jsonSyntax{}) {
		pattern = slashComment
	}
	for _, match := range pattern().FindAllStringSubmatchIndex(f.String(), -1) {
		if match[2] >= 0 {
			count++
		}
	}
	return count
}
