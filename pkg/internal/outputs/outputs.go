// Package outputs tells the files that mcplumb wrote from the user's own.
package outputs

import (
	"io"
	"os"
	"strings"

	"mcplumb/pkg/internal/text"
)

// The streams that --output-dir keeps.
const (
	Plan      = "plan.ndjson"
	Run       = "run.ndjson"
	FailedRun = "run.failed.ndjson"
	Evidence  = "evidence.ndjson"
)

// opening matches how a stream or a report begins, in this release and the earlier ones.
var opening = text.Pattern(strings.Join([]string{
	`^\{"v":\d+,"(kind|verdict)":`,
	`^(# )?PLAN(: |  )\d+ (server|package)`,
	`^(# )?(PASS|WARN|FAIL|PLAN ONLY|SKIPPED|UNSCORED|INCOMPLETE)(: |  ).*\b(servers?|packages?|gate|scored)\b`,
	`(?s:^<!doctype html>.*mcplumb report</title>)`,
	`"driver":\{"name":"mcplumb"`,
	`^<\?xml .*\n<testsuites name="mcplumb"`,
	`^::\w+ title=mcplumb::`,
	`^\{"schemaVersion":1,"label":"MCP"`,
	`^!\[MCP: `,
	`^(# HELP )?mcplumb_`,
}, "|"))

// IsForeign reports whether path leads to a regular file whose content is not mcplumb's.
func IsForeign(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, 2<<10))
	return err != nil || !opening().Match(head)
}
