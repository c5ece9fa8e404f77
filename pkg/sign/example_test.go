package sign_test

import (
	"bytes"
	"context"
	"log"
	"os"
	"strings"

	"mcplumb/pkg/sign"
)

func Example() {
	capture := strings.NewReader(`{"v":1,"kind":"begin"}
{"v":1,"kind":"server","name":"docs","plan":{"transport":"http","url":"https://mcp.example.com/mcp"},"probe":{},"score":{"status":"pass","gate":"pass"}}
{"v":1,"kind":"end","complete":true,"servers":1}
`)
	os.Setenv("SIGNING_SECRET", "an example secret of at least 32 bytes")
	defer os.Unsetenv("SIGNING_SECRET")

	ctx := context.Background()
	var evidence bytes.Buffer
	if err := sign.Run(ctx, sign.Options{KeyEnv: "SIGNING_SECRET"}, capture, &evidence, os.Stderr); err != nil {
		log.Fatal(err)
	}
	if err := sign.Verify(ctx, sign.VerifyOptions{KeyEnv: "SIGNING_SECRET"}, &evidence, os.Stdout, os.Stderr); err != nil {
		log.Fatal(err)
	}
	// Output: stdin: verified: servers 1, no verdict
}
