// Command score applies the rules and the gates to a stream of records.
package main

import (
	"os"

	"mcplumb/pkg/score"
)

func main() { os.Exit(score.Main()) }
