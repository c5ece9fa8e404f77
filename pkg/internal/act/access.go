package act

import (
	"context"

	"mcplumb/pkg/record"
)

// AccessOptions are the flags that supply credentials, and show why a server refuses a request.
type AccessOptions struct{}

// access is what a run may read and present.
type access struct{ grants grants }

func (r *run) configureAccess() (err error) {
	if r.grants, err = parseGrants(r.settings.AllowEnv); err != nil {
		return err
	}
	r.guard, err = r.settings.guard(r.grants)
	return err
}

func (a *access) notePlan(*record.Server) {}

func (r *run) reportUnusedGrants() {}

func (t *Target) listen(ctx context.Context) context.Context { return ctx }

func (t *Target) finish(*record.Visit) {}

// ShowError prints an error's text under --show-errors.
func (t *Target) ShowError(what, text string) {}
