// Command render writes a report of a plan or of scored results.
package main

import (
	"os"

	"mcplumb/pkg/render"
)

func main() { os.Exit(render.Main()) }
