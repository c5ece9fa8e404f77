package stdio

import (
	"strings"
	"testing"

	"mcplumb/pkg/record"
)

func wrote(output string) *Process {
	p := &Process{exitCode: 1}
	for line := range strings.SplitSeq(output, "\n") {
		p.logged.add([]byte(line))
	}
	return p
}

// These are the wordings of programs that the tests cannot count on being installed. e2e runs the others.
func TestCauseOfExit(t *testing.T) {
	for want, outputs := range map[record.Cause][]string{
		record.CauseOldRuntime: {
			"/app/index.js:3\nconst a = b ?? c;\n             ^\n\nSyntaxError: Unexpected token '?'\n    at wrapSafe (internal/modules/cjs/loader.js:915:16)",
			"Error: Cannot find module 'node:path'\nRequire stack:\n- /app/index.js\n  code: 'MODULE_NOT_FOUND',",
			"npm warn EBADENGINE Unsupported engine {\nTypeError: a.b is not a function",
			"  File \"s.py\", line 1\n    match a:\n          ^\nSyntaxError: invalid syntax",
			"TypeError: unsupported operand type(s) for |: 'type' and 'NoneType'",
			"  × No solution found when resolving tool dependencies:\n  ╰─▶ Because the current Python version (3.8.18) does not satisfy Python>=3.10",
			"go: go.mod requires go >= 1.99 (running go 1.26.0; GOTOOLCHAIN=local)",
		},
		record.CauseNoPackage: {
			"npm error code E404\nnpm error 404 Not Found - GET http://localhost/notes\nnpm error A complete log of this run can be found in: /tmp/log",
			"  × No solution found when resolving tool dependencies:\n  ╰─▶ Because notes was not found in the package registry",
		},
		record.CauseNoDownload:   {"npm error code ECONNREFUSED\nnpm error syscall connect\nnpm error errno ECONNREFUSED\nnpm error FetchError: request failed, reason: connect ECONNREFUSED"},
		record.CauseNoEngine:     {"docker: Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?"},
		record.CauseWrongBuild:   {"was compiled against a different Node.js version using\nNODE_MODULE_VERSION 115."},
		record.CauseNoPermission: {"npm error code EACCES\nnpm error syscall mkdir"},
		record.CauseNoVariable: {
			"\x1b[31mError: NOTES_TOKEN environment variable is required\x1b[0m",
			"ENOENT: no such file or directory, open '.env'\nPlease set NOTES_TOKEN",
			"pydantic_core._pydantic_core.ValidationError: 1 validation error for Settings\napi_key\n  Field required",
			"NOTES_TOKEN is not set\nUsage: notes [options]",
			`{"level":"error","msg":"missing API key"}`,
		},
		record.CauseBadArgument: {
			"error: unknown option '--stdio'\nUsage: notes [options]\nNOTES_TOKEN is required",
			"Usage: notes <folder>",
		},
		record.CauseException: {
			"WARNING: CACHE_DIR is not set\nTypeError: Cannot read properties of undefined (reading 'id')",
			"CACHE_DIR is not set\nZeroDivisionError: division by zero",
			"SyntaxError: Expected property name or '}' in JSON at position 1",
		},
		record.CauseSyntax:  {"  File \"s.py\", line 1\n    print(\n         ^\nSyntaxError: '(' was never closed"},
		record.CauseUnknown: {"goodbye", "could not load optional helper: Cannot find module 'helper'"},
	} {
		for _, output := range outputs {
			if got := wrote(output).cause(true, true); got != want {
				t.Errorf("got %s, want %s, for:\n%s", got, want, output)
			}
		}
	}
}

func TestCauseOfSilence(t *testing.T) {
	for output, want := range map[string]record.Cause{
		"":                              record.CauseSilent,
		"Downloading numpy (15.9MiB)":   record.CauseDownloading,
		"Ok to proceed? (y) ":           record.CausePrompt,
		"Notes server running on stdio": record.CauseUnknown,
		"Downloading numpy\nINFO:     Uvicorn running on http://127.0.0.1:8000 (Press CTRL+C to quit)": record.CauseServesHTTP,
	} {
		if got := wrote(output).cause(false, true); got != want {
			t.Errorf("got %s, want %s, for %q", got, want, output)
		}
	}
	if got := wrote("NOTES_TOKEN is not set").cause(false, false); got != "" {
		t.Errorf("a server that works got the cause %s", got)
	}
}

func TestOnlyTheEndOfAFloodIsHeld(t *testing.T) {
	lines, _ := wrote(strings.Repeat(strings.Repeat("x", 10<<10)+"\n", 1000) + "last").LastLines()
	if len(lines) != tailLines || len(lines[0]) != maxRelayedBytes || lines[tailLines-1] != "last" {
		t.Errorf("got %d lines, the first of %d bytes", len(lines), len(lines[0]))
	}
}
