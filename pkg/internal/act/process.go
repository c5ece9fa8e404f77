package act

import (
	"io"
	"log"

	"mcplumb/pkg/internal/cli"
)

// TuneProcess sets up a process that runs nothing but an acting stage.
func TuneProcess() {
	// net/http logs what a server sends out of turn.
	log.SetOutput(io.Discard)
	cli.Pace{Bytes: 32 << 20, LeastPercent: 75, MostPercent: 150}.Apply()
}
