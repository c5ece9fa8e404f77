package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/record"
)

// clientsToTry reads --try-client. The order is fixed, so that the digest does not depend on that of the flags.
func (o *Options) clientsToTry() (chosen []record.ClientName, _ error) {
	if len(o.TryClient) == 0 {
		return nil, nil
	}
	const installed = "installed"
	asked := strings.Split(strings.ToLower(strings.ReplaceAll(strings.Join(o.TryClient, ","), " ", "")), ",")
	var names, installs []string
	for _, c := range clients.Runnable() {
		names, installs = append(names, string(c.Name)), append(installs, c.Run.Install())
	}
	for _, name := range asked {
		if name != installed && !slices.Contains(names, name) {
			return nil, fmt.Errorf("--try-client: %q cannot be run; name one of %s, or %s", name, strings.Join(names, ", "), installed)
		}
	}
	var missing []error
	for _, c := range clients.Runnable() {
		switch named, found := slices.Contains(asked, string(c.Name)), c.Run.Path() != ""; {
		case named && !found:
			missing = append(missing, fmt.Errorf("--try-client %s: %s is not on PATH; install it with: %s", c.Name, c.Run.Program, c.Run.Install()))
		case found && (named || slices.Contains(asked, installed)):
			chosen = append(chosen, c.Name)
		}
	}
	if missing == nil && chosen == nil {
		return nil, fmt.Errorf("--try-client installed: no client that can be run is on PATH; install one with: %s", strings.Join(installs, ", or "))
	}
	return chosen, errors.Join(missing...)
}
