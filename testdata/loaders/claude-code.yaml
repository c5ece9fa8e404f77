- name: plain
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "env": {"X": "1"}}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a X=1, ok]
- name: number in args
  quick: true
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a", 8080]}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: number in env
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "env": {"X": 1}}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: null in env
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "env": {"X": null}}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: null env
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "env": null}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: timeout as a string
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "timeout": "5000"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: args as a string
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": "a"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: cwd
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "cwd": "$HOME_DIR"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a, ok]
  differs: a cwd outside the project is denied, since other clients read this file and heed it
- name: variables
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a", "${V}", "$V", "${env:V}", "{env:V}", "${UNSET:-d}", "~/x"], "env": {"X": "${V}"}}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: ['a v $V ${env:V} {env:V} d ~/x X=v', ok]
- name: disabled
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "disabled": true}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a, ok]
- name: unknown members
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "note": "x", "autoApprove": []}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a, ok]
- name: command line in command
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark a"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: url without a type
  files:
    .mcp.json: '{"mcpServers": {"a": {"url": "$URL/a", "headers": {"X": "${V}"}}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: type streamable-http
  files:
    .mcp.json: '{"mcpServers": {"a": {"type": "streamable-http", "url": "$URL/a"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [/a, ok]
- name: type local
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "type": "local"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: number in headers
  files:
    .mcp.json: '{"mcpServers": {"a": {"type": "http", "url": "$URL/a", "headers": {"X": 1}}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: command and url
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "url": "$URL/a"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a, ok]
  differs: two transports fail, since the clients that read this file choose differently
- name: comment
  files:
    .mcp.json: |-
        // servers
        {"mcpServers": {"a": {"command": "mark", "args": ["a"]}, "ok": {"command": "mark", "args": ["ok"]}}}
  reached: []
- name: trailing comma
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"]}, "ok": {"command": "mark", "args": ["ok"]},}}'
  reached: []
- name: byte order mark
  files:
    .mcp.json: '$BOM{"mcpServers": {"a": {"command": "mark", "args": ["a"]}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a, ok]
- name: key servers
  files:
    .mcp.json: '{"servers": {"a": {"command": "mark", "args": ["a"]}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: []
- name: no wrapper
  files:
    .mcp.json: '{"a": {"command": "mark", "args": ["a"]}}'
  reached: []
- name: name with a space
  files:
    .mcp.json: '{"mcpServers": {"my server.v2": {"command": "mark", "args": ["a"]}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a, ok]
- name: http
  files:
    .mcp.json: '{"mcpServers": {"a": {"type": "http", "url": "$URL/a", "headers": {"X": "${V}"}}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [/a X=v, ok]
- name: negative timeout
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "timeout": -1}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: disabled as a string
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "disabled": "no"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a, ok]
- name: oauth port as a string
  files:
    .mcp.json: '{"mcpServers": {"a": {"type": "http", "url": "$URL/a", "oauth": {"callbackPort": "8080"}}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: in .claude/mcp.json
  files:
    .claude/mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"]}}}'
    ~/.claude/.mcp.json: '{"mcpServers": {"c": {"command": "mark", "args": ["c"]}}}'
    ~/.claude/mcp.json: '{"mcpServers": {"b": {"command": "mark", "args": ["b"]}}}'
  reached: []
- name: in settings.json
  files:
    .claude/settings.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"]}}}'
    .claude/settings.local.json: '{"mcpServers": {"c": {"command": "mark", "args": ["c"]}}}'
    ~/.claude/settings.json: '{"mcpServers": {"b": {"command": "mark", "args": ["b"]}}}'
  reached: []
- name: in a project .claude.json
  files:
    .claude.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"]}}}'
  reached: []
- name: in the parent folders
  files:
    ../.mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"]}}}'
    ~/.mcp.json: '{"mcpServers": {"b": {"command": "mark", "args": ["b"]}}}'
  reached: [a, b]
- name: nearer folder wins
  files:
    ../.mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["far"]}}}'
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["near"]}}}'
  reached: [near]
- name: project beats user
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["project"]}}}'
    ~/.claude.json: '{"mcpServers": {"a": {"command": "mark", "args": ["user"]}}}'
  reached: [project]
- name: local beats project
  quick: true
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["project"]}}}'
    ~/.claude.json: '{"mcpServers": {"a": {"command": "mark", "args": ["user"]}}, "projects": {"$PROJECT": {"mcpServers": {"a": {"command": "mark", "args": ["local"]}}}}}'
  reached: [local]
- name: another project
  files:
    ~/.claude.json: '{"projects": {"$HOME_DIR/other": {"mcpServers": {"a": {"command": "mark", "args": ["a"]}}}}}'
  reached: []
- name: local scope of the repository
  files:
    ../.git/HEAD: 'ref: refs/heads/main'
    ~/.claude.json: '{"projects": {"$HOME_DIR/work": {"mcpServers": {"a": {"command": "mark", "args": ["a"]}}}}}'
  reached: [a]
- name: disabledMcpjsonServers in the user file
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"]}, "ok": {"command": "mark", "args": ["ok"]}}}'
    ~/.claude.json: '{"mcpServers": {"u": {"command": "mark", "args": ["user"]}}, "projects": {"$PROJECT": {"disabledMcpjsonServers": ["a", "u"]}}}'
  reached: [ok, user]
- name: disabledMcpjsonServers in user settings
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"]}, "ok": {"command": "mark", "args": ["ok"]}}}'
    ~/.claude/settings.json: '{"disabledMcpjsonServers": ["a"]}'
  reached: [ok]
- name: disabledMcpServers
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"]}, "ok": {"command": "mark", "args": ["ok"]}}}'
    ~/.claude.json: '{"mcpServers": {"u": {"command": "mark", "args": ["user"]}}, "projects": {"$PROJECT": {"disabledMcpServers": ["a", "u"]}}}'
  reached: [ok]
- name: refused entry does not win
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a", 1]}, "ok": {"command": "mark", "args": ["ok"]}}}'
    ~/.claude.json: '{"mcpServers": {"a": {"command": "mark", "args": ["user"]}}}'
  reached: [ok, user]
- name: bad entry in the user file
  files:
    ~/.claude.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a", 1]}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: comment in the user file
  files:
    ~/.claude.json: |-
        // mine
        {"mcpServers": {"a": {"command": "mark", "args": ["user"]}}}
  reached: []
- name: boolean in env
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "env": {"X": true}}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: no args
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: ["", ok]
- name: timeout
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "timeout": 60000}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a, ok]
- name: type streamableHttp
  files:
    .mcp.json: '{"mcpServers": {"a": {"type": "streamableHttp", "url": "$URL/a"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: serverUrl
  files:
    .mcp.json: '{"mcpServers": {"a": {"type": "http", "serverUrl": "$URL/a"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: environment
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "environment": {"X": "1"}}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a, ok]
- name: command as a list
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": ["mark", "a"]}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: headers as a list
  files:
    .mcp.json: '{"mcpServers": {"a": {"type": "http", "url": "$URL/a", "headers": ["X: 1"]}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
- name: switched off in the project only
  files:
    .claude/settings.local.json: '{"disabledMcpjsonServers": ["a"]}'
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["project"]}}}'
    ~/.claude.json: '{"mcpServers": {"a": {"command": "mark", "args": ["user"]}}}'
  reached: [user]
- name: broken project file
  files:
    .mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["project"]}}'
    ~/.claude.json: '{"mcpServers": {"a": {"command": "mark", "args": ["user"]}}}'
  reached: [user]
- name: cwd in the user file
  files:
    ~/.claude.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"], "cwd": "$HOME_DIR"}, "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [a, ok]
- name: entry that is a string
  files:
    .mcp.json: '{"mcpServers": {"a": "mark a", "ok": {"command": "mark", "args": ["ok"]}}}'
  reached: [ok]
