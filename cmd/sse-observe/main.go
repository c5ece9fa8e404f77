// Command sse-observe is one stage of the mcplumb pipeline; see its --help.
package main

import (
	"os"

	"mcplumb/pkg/observe"
)

func main() { os.Exit(observe.Main()) }
