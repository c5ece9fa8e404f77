package shiptest

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/internal/testkit"
)

var (
	// localLink has the file and the anchor of a link without a scheme.
	localLink   = regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

func manualPages() []string {
	root := os.DirFS(testkit.Root())
	reference, _ := fs.Glob(root, "docs/*.md")
	guides, _ := fs.Glob(root, "docs/guides/*.md")
	return slices.Concat([]string{"README.md"}, reference, guides)
}

func TestLinksInTheManual(t *testing.T) {
	root := os.DirFS(testkit.Root())
	linked := map[string]bool{"README.md": true}
	for _, page := range manualPages() {
		for _, link := range localLink.FindAllStringSubmatch(read(t, testkit.Root(), page), -1) {
			target := page
			if link[1] != "" {
				target = path.Join(path.Dir(page), link[1])
			}
			linked[target] = linked[target] || page == "README.md"
			text, err := fs.ReadFile(root, target)
			if err != nil || link[2] != "" && !slices.Contains(anchors(string(text)), link[2]) {
				t.Errorf("%s: %s leads nowhere", page, link[0])
			}
		}
	}
	for _, page := range manualPages() {
		if !linked[page] {
			t.Errorf("the README does not list %s", page)
		}
	}
}

// anchors are those that GitHub makes of a page's headings.
func anchors(page string) (names []string) {
	for _, title := range heading.FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
	}
	return names
}
