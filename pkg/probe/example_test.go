package probe_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/probe"
)

// A web server that has no MCP endpoint is probed, and its answer recorded.
func ExampleRun() {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	plan := fmt.Sprintf(`{"v":1,"kind":"server","name":"web","plan":{"transport":"http","url":%q}}`, server.URL)

	var opts probe.Options
	opts.AllowNetwork, opts.AllowLocalNetwork = true, true
	var records bytes.Buffer
	if err := probe.Run(context.Background(), opts, strings.NewReader(plan), &records, os.Stderr); err != nil {
		log.Fatal(err)
	}
	fmt.Println(gjson.Get(records.String(), `..#(kind=="server").probe.legacy.handshake.status`))
	// Output: 404
}
