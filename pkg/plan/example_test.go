package plan_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"

	"mcplumb/pkg/plan"
	"mcplumb/pkg/record"
)

// Plan one URL, and print the consent that probing it would need.
func ExampleRun() {
	opts := plan.Options{Files: []string{"https://mcp.example.com/mcp"}, Headers: []string{"Authorization: Bearer ${TOKEN}"}}
	var records bytes.Buffer
	if err := plan.Run(context.Background(), opts, nil, &records, os.Stderr); err != nil {
		log.Fatal(err)
	}
	reader := record.NewReader(&records, "plan")
	for r, err := reader.Next(); err == nil; r, err = reader.Next() {
		if r.Kind != record.KindServer {
			continue
		}
		server, err := r.Server()
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(server.Name, server.Plan.ApprovalRequirements)
	}
	// Output: mcp.example.com/mcp [--allow-network --allow-env TOKEN=https://mcp.example.com]
}
