package config

import (
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/record"
)

// noteForeignKeys reports a setting that stands only under another client's key.
func (r *entryReader) noteForeignKeys() {
	if r.client.FallbackUnknown { // what such a client reads is not known
		return
	}
	ignored := func(own string, others ...string) {
		for _, key := range others {
			if n := r.node.Get(key); n != nil && key != own && r.node.Get(own) == nil {
				r.note(record.ProblemIgnored, n, key, r.client.Name+` reads this setting from "`+own+`"`)
			}
		}
	}
	command := r.first("command", "cmd")
	switch {
	case command == nil && !r.client.CodexHeaders:
		ignored("headers", "http_headers", "env_http_headers", "bearer_token_env_var")
	case command == nil:
	case r.client.Name == openCodeClient:
		ignored("environment", "env", "envs")
		if command.Is(document.String) {
			r.refused(command, "command", "needs the command and its arguments as one list")
		}
	case r.client.Name == "goose":
		ignored("envs", "environment")
		if r.node.Get("cmd") == nil {
			r.refused(command, "command", `reads the command from "cmd"`)
		}
	default:
		ignored("env", "environment", "envs")
		if command.Key == "cmd" {
			r.refused(command, "cmd", `reads the command from "command"`)
		}
	}
}
