# shellcheck shell=sh
# mcplumb init plugin

init_plugin() {
	[ "$dir" ] || die "init plugin needs a folder"
	case $template in
	skill-only) files='' ;;
	mcp-http) files='.mcp.json' ;;
	mcp-stdio | full-runtime) files='.mcp.json server.mjs' ;;
	*) die "--template is skill-only, mcp-stdio, mcp-http or full-runtime" ;;
	esac
	# shellcheck disable=SC2086 # a list of plain names
	refuse_existing .codex-plugin/plugin.json skills/hello/SKILL.md $files
	mkdir -p -- "$dir" || exit 2
	name=$(CDPATH='' cd -- "$dir" && printf '%s' "${PWD##*/}" | LC_ALL=C tr '[:upper:]' '[:lower:]' |
		LC_ALL=C tr -cs 'a-z0-9' - | cut -c1-40 | sed 's/^-//; s/-$//')
	name=${name:-plugin}

	servers=${files:+",$newline  \"mcpServers\": \"./.mcp.json\""}
	create .codex-plugin/plugin.json <<END
{
  "name": "$name",
  "version": "0.1.0",
  "description": "Greets the user by name.",
  "skills": "./skills/"$servers
}
END
	create skills/hello/SKILL.md <<'END'
---
name: hello
description: Use when the user asks to be greeted.
---

Ask for the user's name if you do not know it, then greet them in one sentence.
END
	case $template in
	skill-only) return ;;
	mcp-http) entry='{"type": "http", "url": "http://localhost:3000/mcp"}' ;;
	*)
		entry='{"command": "node", "args": ["./server.mjs"], "cwd": "."}'
		write_server | create server.mjs || exit 2
		;;
	esac
	create .mcp.json <<END
{
  "mcpServers": {
    "$name": $entry
  }
}
END
}

write_server() {
	capabilities='tools: {}'
	[ "$template" != full-runtime ] || capabilities='tools: {}, resources: {}, prompts: {}'
	cat <<END
// An MCP server over stdio, with no dependencies. Log with console.error: standard output is for messages only.
import { createInterface } from "node:readline";

const revisions = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
const invalid = (message) => Object.assign(new Error(message), { code: -32602 });

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion: revisions.includes(protocolVersion) ? protocolVersion : revisions[0],
    capabilities: { $capabilities },
    serverInfo: { name: "$name", version: "0.1.0" },
  }),
END
	cat <<'END'
  ping: () => ({}),
  "tools/list": () => ({
    tools: [{
      name: "greet",
      description: "Greets a person by name.",
      inputSchema: { type: "object", properties: { name: { type: "string", description: "Who to greet" } }, required: ["name"] },
      annotations: { title: "Greet", readOnlyHint: true },
    }],
  }),
  "tools/call": ({ name, arguments: args }) => {
    if (name !== "greet") throw invalid("Unknown tool");
    if (typeof args?.name !== "string") return { isError: true, content: [{ type: "text", text: "name must be a string" }] };
    return { content: [{ type: "text", text: `Hello, ${args.name}!` }] };
  },
END
	[ "$template" != full-runtime ] || cat <<'END'
  "resources/list": () => ({ resources: [{ uri: "notes://welcome", name: "welcome", description: "A welcome note", mimeType: "text/plain" }] }),
  "resources/templates/list": () => ({ resourceTemplates: [] }),
  "resources/read": ({ uri }) => {
    if (uri !== "notes://welcome") throw invalid("Unknown resource");
    return { contents: [{ uri, mimeType: "text/plain", text: "Welcome." }] };
  },
  "prompts/list": () => ({ prompts: [{ name: "introduce", description: "Asks for a short introduction." }] }),
  "prompts/get": ({ name }) => {
    if (name !== "introduce") throw invalid("Unknown prompt");
    return { messages: [{ role: "user", content: { type: "text", text: "Introduce yourself in one sentence." } }] };
  },
END
	cat <<'END'
};

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));

for await (const line of createInterface({ input: process.stdin })) {
  let request;
  try {
    request = JSON.parse(line);
  } catch {
    send({ id: null, error: { code: -32700, message: "Parse error" } });
    continue;
  }
  const { id, method, params } = request ?? {};
  if (id === undefined || method === undefined) continue; // a notification or a response
  if (!Object.hasOwn(methods, method)) {
    send({ id, error: { code: -32601, message: "Method not found" } });
    continue;
  }
  try {
    send({ id, result: await methods[method](params ?? {}) });
  } catch (error) {
    send({ id, error: { code: Number.isInteger(error.code) ? error.code : -32603, message: error.message } });
  }
}
END
}
