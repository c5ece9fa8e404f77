package score_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"mcplumb/pkg/record"
	"mcplumb/pkg/score"
)

// A server that was planned and never probed passes only when the plan alone is judged.
func ExampleRun() {
	const planned = `{"v":1,"kind":"server","name":"docs","plan":{"transport":"http","url":"https://mcp.example.com/mcp"}}`
	for _, opts := range []score.Options{{}, {PlanOnly: true}} {
		err := score.Run(context.Background(), opts, strings.NewReader(planned), io.Discard, io.Discard)
		fmt.Printf("plan only: %t, gate failed: %t\n", opts.PlanOnly, errors.Is(err, record.ErrGateFailed))
	}
	// Output:
	// plan only: false, gate failed: true
	// plan only: true, gate failed: false
}
