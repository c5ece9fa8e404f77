package launch

import (
	"strings"

	"mcplumb/pkg/internal/text"
)

// homeFolder's group is the user's name.
var homeFolder = text.Pattern(`(?i)(?:^|[= ]|^file://)(?:/Users/|/home/|(?:[a-z]:|/mnt/[a-z]|/[a-z])[\\/]+Users[\\/]+)([^\\/$%{<]+)[\\/]`)

// HomeFolderOwner names the person in whose home folder a path lies, on any system, or gives "".
func HomeFolderOwner(word string) string {
	const notPeople = "shared public linuxbrew node vscode codespace runner app appuser user ubuntu"
	found := homeFolder().FindStringSubmatch(word)
	if found == nil || text.OneOf(strings.ToLower(found[1]), notPeople) {
		return ""
	}
	return found[1]
}
