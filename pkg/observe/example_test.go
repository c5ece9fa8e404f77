package observe_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/observe"
)

// With Raw, a captured event stream is described frame by frame. The first frame here is no event.
func ExampleRun() {
	capture := strings.NewReader(": keep-alive\n\nid: 7\ndata: hello\n\n")
	var records bytes.Buffer
	if err := observe.Run(context.Background(), observe.Options{Raw: true}, capture, &records, os.Stderr); err != nil {
		log.Fatal(err)
	}
	fmt.Println(gjson.Get(records.String(), `..#(kind=="frame")#.event`))
	// Output: [false,true]
}
