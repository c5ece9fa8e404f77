package planning

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// TypedCall reads the value of --call: a tool's name, and then its arguments if it has any.
// Whoever types a call has chosen the tool, so it need not be read-only.
func TypedCall(flag string) (record.PlannedCall, error) {
	const maxDepth = 64
	name, arguments, _ := strings.Cut(strings.TrimSpace(flag), " ")
	arguments = cmp.Or(strings.TrimSpace(arguments), "{}")
	call := record.PlannedCall{Tool: name, Arguments: json.RawMessage(arguments), Mutates: true}
	switch {
	case name == "" || name[0] == '-' || strings.Contains(name, "{"):
		return call, errors.New(`--call needs a tool's name, and then its arguments, as in: search '{"query":"milk"}'`)
	case arguments[0] != '{' || !json.Valid(call.Arguments) || text.NestedDeeper(call.Arguments, maxDepth):
		return call, errors.New(`--call: the arguments must be one JSON object, in single quotes for the shell, as in '{"query":"milk"}'`)
	}
	return call.Canonical(), nil
}
