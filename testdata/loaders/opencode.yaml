- name: plain
  files:
    opencode.json: '{"mcp": {"a": {"type": "local", "command": ["mark", "a"], "environment": {"X": "1"}}, "ok": {"type": "local", "command": ["mark", "ok"]}}}'
  reached: [a X=1, ok]
- name: number in command
  files:
    opencode.json: '{"mcp": {"a": {"type": "local", "command": ["mark", "a", 8080]}, "ok": {"type": "local", "command": ["mark", "ok"]}}}'
  reached: []
- name: number in environment
  files:
    opencode.json: '{"mcp": {"a": {"type": "local", "command": ["mark", "a"], "environment": {"X": 1}}, "ok": {"type": "local", "command": ["mark", "ok"]}}}'
  reached: []
- name: timeout as a string
  files:
    opencode.json: '{"mcp": {"a": {"type": "local", "command": ["mark", "a"], "timeout": "5000"}, "ok": {"type": "local", "command": ["mark", "ok"]}}}'
  reached: []
- name: env
  files:
    opencode.json: '{"mcp": {"a": {"type": "local", "command": ["mark", "a"], "env": {"X": "1"}}, "ok": {"type": "local", "command": ["mark", "ok"]}}}'
  reached: [a, ok]
- name: cwd
  files:
    opencode.json: '{"mcp": {"a": {"type": "local", "command": ["mark", "a"], "cwd": "$HOME_DIR"}, "ok": {"type": "local", "command": ["mark", "ok"]}}}'
  reached: [a in $HOME_DIR, ok]
- name: variables
  files:
    opencode.json: '{"mcp": {"a": {"type": "local", "command": ["mark", "a", "${V}", "$V", "${env:V}", "{env:V}", "${UNSET:-d}", "~/x"]}, "ok": {"type": "local", "command": ["mark", "ok"]}}}'
  reached: ['a ${V} $V $v v ${UNSET:-d} ~/x', ok]
  differs: a plan cannot hold a dollar sign before a reference
- name: switched off
  files:
    opencode.json: '{"mcp": {"a": {"type": "local", "command": ["mark", "a"], "enabled": false}, "ok": {"type": "local", "command": ["mark", "ok"]}}}'
  reached: [ok]
- name: disabled
  files:
    opencode.json: '{"mcp": {"a": {"type": "local", "command": ["mark", "a"], "disabled": true}, "ok": {"type": "local", "command": ["mark", "ok"]}}}'
  reached: [ok]
- name: command as a string
  files:
    opencode.json: '{"mcp": {"a": {"type": "local", "command": "mark", "args": ["a"]}, "ok": {"type": "local", "command": ["mark", "ok"]}}}'
  reached: []
- name: args beside the list
  files:
    opencode.json: '{"mcp": {"a": {"type": "local", "command": ["mark", "a"], "args": ["b"]}, "ok": {"type": "local", "command": ["mark", "ok"]}}}'
  reached: [a, ok]
- name: no type
  files:
    opencode.json: '{"mcp": {"a": {"command": ["mark", "a"]}, "ok": {"type": "local", "command": ["mark", "ok"]}}}'
  reached: []
- name: no type, enabled
  quick: true
  files:
    opencode.json: '{"mcp": {"a": {"command": ["mark", "a"], "enabled": true}, "ok": {"type": "local", "command": ["mark", "ok"]}}}'
  reached: [ok]
- name: remote
  files:
    opencode.json: '{"mcp": {"a": {"type": "remote", "url": "$URL/a", "headers": {"X": "{env:V}"}}, "ok": {"type": "local", "command": ["mark", "ok"]}}}'
  reached: [/a X=v, ok]
- name: type http
  files:
    opencode.json: '{"mcp": {"a": {"type": "http", "url": "$URL/a"}, "ok": {"type": "local", "command": ["mark", "ok"]}}}'
  reached: []
- name: oauth true
  files:
    opencode.json: '{"mcp": {"a": {"type": "remote", "url": "$URL/a", "oauth": true}, "ok": {"type": "local", "command": ["mark", "ok"]}}}'
  reached: []
- name: comment and trailing comma
  files:
    opencode.json: |-
        // servers
        {"mcp": {"a": {"type": "local", "command": ["mark", "a"]}, "ok": {"type": "local", "command": ["mark", "ok"]},}}
  reached: [a, ok]
- name: byte order mark
  files:
    opencode.json: '$BOM{"mcp": {"a": {"type": "local", "command": ["mark", "a"]}, "ok": {"type": "local", "command": ["mark", "ok"]}}}'
  reached: [a, ok]
- name: key mcpServers
  files:
    opencode.json: '{"mcp": {"ok": {"type": "local", "command": ["mark", "ok"]}}, "mcpServers": {"a": {"command": "mark", "args": ["a"]}}}'
  reached: [ok]
- name: second version
  files:
    opencode.json: '{"mcp": {"servers": {"a": {"type": "local", "command": ["mark", "a"]}}}}'
  reached: [a]
- name: project beats user
  files:
    ~/.config/opencode/opencode.json: '{"mcp": {"a": {"type": "local", "command": ["mark", "user"]}}}'
    opencode.json: '{"mcp": {"a": {"type": "local", "command": ["mark", "project"]}}}'
  reached: [project]
- name: in other places
  files:
    ../opencode.json: '{"mcp": {"a": {"type": "local", "command": ["mark", "a"]}}}'
    .opencode.json: '{"mcp": {"e": {"type": "local", "command": ["mark", "e"]}}}'
    .opencode/mcp.json: '{"mcp": {"d": {"type": "local", "command": ["mark", "d"]}}}'
    ~/.config/opencode/config.json: '{"mcp": {"b": {"type": "local", "command": ["mark", "b"]}}}'
    ~/.opencode/opencode.json: '{"mcp": {"c": {"type": "local", "command": ["mark", "c"]}}}'
  reached: [a, b, c]
- name: bad entry that is enabled
  files:
    opencode.json: '{"mcp": {"a": {"type": "local", "command": ["mark", "a", 1], "enabled": true}, "ok": {"type": "local", "command": ["mark", "ok"]}}}'
  reached: [ok]
- name: broken project file
  files:
    ~/.config/opencode/opencode.json: '{"mcp": {"a": {"type": "local", "command": ["mark", "user"]}}}'
    opencode.json: '{"mcp": {"a": {"type": "local", "command": ["mark", "project"]}}'
  reached: []
- name: project switches off
  files:
    ~/.config/opencode/opencode.json: '{"mcp": {"a": {"type": "local", "command": ["mark", "a"]}, "ok": {"type": "local", "command": ["mark", "ok"]}}}'
    opencode.json: '{"mcp": {"a": {"enabled": false}}}'
  reached: [ok]
- name: own folder beats project
  files:
    .opencode/opencode.json: '{"mcp": {"a": {"type": "local", "command": ["mark", "folder"]}}}'
    opencode.json: '{"mcp": {"a": {"type": "local", "command": ["mark", "top"]}}}'
  reached: [folder]
- name: jsonc beats json
  files:
    opencode.json: '{"mcp": {"a": {"type": "local", "command": ["mark", "json"]}}}'
    opencode.jsonc: '{"mcp": {"a": {"type": "local", "command": ["mark", "jsonc"]}}}'
  reached: [jsonc]
- name: oauth false
  files:
    opencode.json: '{"mcp": {"a": {"type": "remote", "url": "$URL/a", "oauth": false}, "ok": {"type": "local", "command": ["mark", "ok"]}}}'
  reached: [/a, ok]
- name: type stdio
  files:
    opencode.json: '{"mcp": {"a": {"type": "stdio", "command": ["mark", "a"]}, "ok": {"type": "local", "command": ["mark", "ok"]}}}'
  reached: []
- name: project is merged with user
  files:
    ~/.config/opencode/opencode.json: '{"mcp": {"a": {"type": "local", "command": ["mark", "user"], "environment": {"X": "1"}}, "ok": {"type": "local", "command": ["mark", "ok"]}}}'
    opencode.json: '{"mcp": {"a": {"type": "local", "command": ["mark", "project"]}}}'
  reached: [ok, project X=1]
  differs: mcplumb does not hand the user's variables to a project's command
