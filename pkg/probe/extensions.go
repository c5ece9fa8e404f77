package probe

import (
	"slices"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/shape"
	"mcplumb/pkg/record"
)

// extensions gives those that the server declares. A name that is not well known is the server's own text.
func (e *era) extensions() (found record.Extensions) {
	const mostNames = 20
	declared := e.Greeting().Get("capabilities.extensions")
	if !declared.IsObject() {
		return found
	}
	shape.Each(declared, func(_ int, key string, _ gjson.Result) {
		name := ""
		if i := slices.Index(spec.Extensions, key); i >= 0 {
			name = spec.Extensions[i]
		} else if len(found.Names) < mostNames {
			name = e.catalog.Name(key)
		}
		if name == "" {
			found.Others++
		} else if !slices.Contains(found.Names, name) {
			found.Names = append(found.Names, name)
		}
	})
	slices.Sort(found.Names)
	return found
}
