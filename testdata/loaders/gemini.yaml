- name: plain
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "env": {"X": "1"}}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a X=1, ok]
- name: number in args
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a", 8080]}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a 8080, ok]
- name: number in env
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "env": {"X": 1}}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: null in env
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "env": {"X": null}}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a X=null, ok]
  differs: mcplumb leaves the variable unset
- name: null env
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "env": null}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a, ok]
- name: timeout as a string
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "timeout": "5000"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a, ok]
- name: args as a string
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": "a"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [""]
  differs: the client starts the command without arguments, and then no other
- name: cwd
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "cwd": "$HOME_DIR"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a in $HOME_DIR, ok]
- name: variables
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a", "${V}", "$V", "${env:V}", "{env:V}", "${UNSET:-d}", "~/x"], "env": {"X": "${V}"}}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: ['a v v ${env:V} {env:V} d ~/x X=v', ok]
- name: disabled
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "disabled": true}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a, ok]
- name: unknown members
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "note": "x", "autoApprove": []}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a, ok]
- name: command line in command
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"command": "mark a"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: url without a type
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"url": "$URL/a", "headers": {"X": "${V}"}}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [/a X=v, ok]
- name: type streamable-http
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"type": "streamable-http", "url": "$URL/a"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [/a, ok]
- name: type local
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "type": "local"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a, ok]
- name: number in headers
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"type": "http", "url": "$URL/a", "headers": {"X": 1}}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: command and url
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "url": "$URL/a"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [/a, ok]
- name: comment
  files:
    .gemini/settings.json: |-
        // servers
        {"mcpServers": {"a": {"command": "mark", "args": ["a"]}, "ok": {"command": "mark", "args": ["ok"]}}}
  reached: [a, ok]
- name: trailing comma
  quick: true
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"]}, "ok": {"command": "mark", "args": ["ok"]},}}'
  reached: []
- name: byte order mark
  files:
    .gemini/settings.json: '$BOM{"mcpServers": {"a": {"command": "mark", "args": ["a"]}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: []
- name: key servers
  files:
    .gemini/settings.json: '{"servers": {"a": {"command": "mark", "args": ["a"]}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: []
- name: no wrapper
  files:
    .gemini/settings.json: '{"a": {"command": "mark", "args": ["a"]}}'
  reached: []
- name: name with a space
  files:
    .gemini/settings.json: '{"mcpServers": {"my server.v2": {"command": "mark", "args": ["a"]}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a, ok]
- name: httpUrl
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"httpUrl": "$URL/a", "headers": {"X": "$V"}}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [/a X=v, ok]
- name: in mcp.json
  files:
    .gemini/mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"]}}}'
    ~/.gemini/mcp.json: '{"mcpServers": {"b": {"command": "mark", "args": ["b"]}}}'
  reached: []
- name: project beats user
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["project"]}}}'
    ~/.gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["user"]}}}'
  reached: [project]
- name: excluded by the user
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"]}, "ok": {"command": "mark", "args": ["ok"]}}}'
    ~/.gemini/settings.json: '{"mcp": {"excluded": ["a"]}}'
  reached: [ok]
- name: not allowed
  files:
    .gemini/settings.json: '{"mcp": {"allowed": ["ok"]}, "mcpServers": {"a": {"command": "mark", "args": ["a"]}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: in the parent folder
  files:
    ../.gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"]}}}'
  reached: []
- name: switched off by command
  files:
    ~/.gemini/mcp-server-enablement.json: '{"a": {"enabled": false}}'
    ~/.gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"]}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: boolean in env
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "env": {"X": true}}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: tilde in cwd
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "cwd": "~"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: serverUrl
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"serverUrl": "$URL/a"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: trust as a string
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "trust": "yes"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a, ok]
- name: broken project file
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["project"]}}'
    ~/.gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["user"]}}}'
  reached: []
- name: project replaces user
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["project"]}}}'
    ~/.gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["user"], "env": {"X": "1"}}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok, project]
- name: block comment with a comma
  files:
    .gemini/settings.json: |-
        /* a, } */
        {"mcpServers": {"a": {"command": "mark", "args": ["a"]}, "ok": {"command": "mark", "args": ["ok"]}}}
  reached: [a, ok]
- name: enabled false
  files:
    .gemini/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "enabled": false}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a, ok]
