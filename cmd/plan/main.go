// Plan turns URLs, commands and client configs into the exact list of what would be done.
package main

import (
	"os"

	"mcplumb/pkg/plan"
)

func main() { os.Exit(plan.Main()) }
