package act

import (
	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/secret"
	"mcplumb/pkg/internal/text"
)

const maxShownLines = 12

// ShowOnTerminal prints the last lines of a server's output, with credentials masked. A log that is kept gets none.
func (t *Target) ShowOnTerminal(stream string, lines []string) {
	if !cli.IsTerminal(t.run.stderr) {
		return
	}
	for _, line := range lines[max(0, len(lines)-maxShownLines):] {
		line = maskLookalikes(secret.Named("", maskFragments(line, t.sent.formsFor(line)), true).Text)
		t.Say("%s: %s", stream, text.Bounded(line, maxErrorLength))
	}
}
