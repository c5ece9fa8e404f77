package render_test

import (
	"context"
	"log"
	"os"
	"strings"

	"mcplumb/pkg/render"
)

func ExampleRun() {
	capture := strings.NewReader(`{"v":1,"kind":"begin"}
{"v":1,"kind":"server","name":"docs","plan":{"transport":"http","url":"https://mcp.example.com/mcp"},"probe":{},"score":{"status":"pass","gate":"pass"}}
{"v":1,"kind":"end","complete":true,"servers":1}
`)
	if err := render.Run(context.Background(), render.Options{Format: "badge-json"}, capture, os.Stdout, os.Stderr); err != nil {
		log.Fatal(err)
	}
	// Output: {"schemaVersion":1,"label":"MCP","message":"pass","color":"brightgreen"}
}
