- name: plain
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "env": {"X": "1"}}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a X=1, ok]
- name: number in args
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a", 8080]}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: number in env
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "env": {"X": 1}}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: null in env
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "env": {"X": null}}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: null env
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "env": null}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: timeout as a string
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "timeout": "5000"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: args as a string
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"command": "mark", "args": "a"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: cwd
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "cwd": "$HOME_DIR"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a in $HOME_DIR, ok]
- name: variables
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a", "${V}", "$V", "${env:V}", "{env:V}", "${UNSET:-d}", "~/x"], "env": {"X": "${V}"}}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: ['a v v ${env:V} {env:V} d ~/x X=v', ok]
- name: disabled
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "disabled": true}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: unknown members
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "note": "x", "autoApprove": []}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a, ok]
- name: command line in command
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"command": "mark a"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: url without a type
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"url": "$URL/a", "headers": {"X": "${V}"}}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [/a X=v, ok]
- name: type streamable-http
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"type": "streamable-http", "url": "$URL/a"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [/a, ok]
- name: type local
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "type": "local"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a, ok]
- name: number in headers
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"type": "http", "url": "$URL/a", "headers": {"X": 1}}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: command and url
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "url": "$URL/a"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a, ok]
- name: comment
  files:
    ~/.copilot/mcp-config.json: |-
        // servers
        {"mcpServers": {"a": {"command": "mark", "args": ["a"]}, "ok": {"command": "mark", "args": ["ok"]}}}
  reached: [a, ok]
- name: trailing comma
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"]}, "ok": {"command": "mark", "args": ["ok"]},}}'
  reached: [a, ok]
- name: byte order mark
  files:
    ~/.copilot/mcp-config.json: '$BOM{"mcpServers": {"a": {"command": "mark", "args": ["a"]}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a, ok]
- name: key servers
  files:
    ~/.copilot/mcp-config.json: '{"servers": {"a": {"command": "mark", "args": ["a"]}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: []
- name: no wrapper
  files:
    ~/.copilot/mcp-config.json: '{"a": {"command": "mark", "args": ["a"]}}'
  reached: []
- name: name with a space
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"my server.v2": {"command": "mark", "args": ["a"]}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a, ok]
- name: tools as a string
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "tools": "*"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: no args
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"command": "mark"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: ["", ok]
- name: in .github/mcp.json
  files:
    .github/mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"]}}}'
  reached: [a]
- name: both project files
  files:
    .github/mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["github"]}, "ok": {"command": "mark", "args": ["ok"]}}}'
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["root"]}}}'
  reached: [root]
- name: project beats user
  quick: true
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["project"]}}}'
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"command": "mark", "args": ["user"]}}}'
  reached: [project]
- name: in other places
  files:
    .copilot/mcp-config.json: '{"mcpServers": {"b": {"command": "mark", "args": ["b"]}}}'
    .vscode/mcp.json: '{"servers": {"a": {"command": "mark", "args": ["a"]}, "ok": {"command": "mark", "args": ["ok"]}}}'
    ~/.copilot/mcp.json: '{"mcpServers": {"c": {"command": "mark", "args": ["c"]}}}'
  reached: []
- name: comment in a project file
  files:
    .github/mcp.json: |-
        // ours
        {"mcpServers": {"a": {"command": "mark", "args": ["a"]}}}
  reached: []
- name: bad entry in a project file
  files:
    .github/mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a", 1]}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: type local with tools
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "type": "local", "tools": ["*"]}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a, ok]
- name: tilde in cwd
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "cwd": "~"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a in $HOME_DIR, ok]
- name: enabled false
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "enabled": false}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a, ok]
- name: unknown type
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"type": "streamableHttp", "url": "$URL/a"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: top of the repository
  files:
    ../.git/HEAD: 'ref: refs/heads/main'
    ../.git/objects/keep: ""
    ../.git/refs/keep: ""
    ../.mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"]}}}'
  reached: []
- name: no wrapper in a project file
  files:
    .mcp.json: '{"a": {"command": "mark", "args": ["a"]}}'
  reached: [a]
- name: broken project file
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["project"]}}'
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"command": "mark", "args": ["user"]}}}'
  reached: [user]
- name: refused entry does not win
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a", 1]}, "ok": {"command": "mark", "args": ["ok"]}}}'
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"command": "mark", "args": ["user"]}}}'
  reached: [ok, user]
- name: byte order mark in a project file
  files:
    .github/mcp.json: '$BOM{"mcpServers": {"a": {"command": "mark", "args": ["a"]}}}'
  reached: []
- name: variable in a URL
  files:
    ~/.copilot/mcp-config.json: '{"mcpServers": {"a": {"type": "http", "url": "$URL/${V}"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [/v, ok]
