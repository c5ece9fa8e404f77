// Command probe is one stage of the mcplumb pipeline; see its --help.
package main

import (
	"os"

	"mcplumb/pkg/probe"
)

func main() { os.Exit(probe.Main()) }
