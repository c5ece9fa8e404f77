package cli

import (
	"bufio"
	"errors"
	"io"
	"os"

	"mcplumb/pkg/record"
)

// positionVariable is set by the mcplumb wrapper, to "first" for the stage that
// starts its pipeline and to "later" for the others. The stages share one
// terminal there, so only the stage that meets a fault reports it.
const positionVariable = "MCPLUMB_PIPELINE"

// Inherited marks an error that only repeats the fault of an earlier stage.
func Inherited(err error) error { return inherited{err} }

type inherited struct{ error }

func (e inherited) Unwrap() error { return e.error }

// alreadySaid reports whether the wrapper's user has seen the cause of err.
func alreadySaid(err error) bool {
	_, isInherited := errors.AsType[inherited](err)
	switch os.Getenv(positionVariable) {
	case "first":
		return err == record.ErrIncomplete
	case "later":
		return err == record.ErrIncomplete || isInherited
	}
	return false
}

// awaitInput gives standard input. In the wrapper's pipeline it waits for the
// first byte, and reports false when an earlier stage ended without writing one.
func awaitInput() (io.Reader, bool) {
	if os.Getenv(positionVariable) != "later" {
		return os.Stdin, true
	}
	input := bufio.NewReader(os.Stdin)
	_, err := input.Peek(1)
	return input, err == nil
}
