// Command sign signs a stream of records as evidence, and verifies it.
package main

import (
	"os"

	"mcplumb/pkg/sign"
)

func main() { os.Exit(sign.Main()) }
