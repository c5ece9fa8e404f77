- name: plain
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
        env = { X = "1" }
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: [a X=1, ok]
- name: number in args
  quick: true
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a", 8080]
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: []
- name: number in env
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
        env = { X = 1 }
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: []
- name: timeout as a string
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
        startup_timeout_sec = "30"
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: []
- name: fractional timeout
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
        startup_timeout_sec = 7.5
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: [a, ok]
- name: negative timeout
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
        tool_timeout_sec = -1
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: []
- name: cwd
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
        cwd = "$HOME_DIR"
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: [a in $HOME_DIR, ok]
- name: tilde in cwd
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
        cwd = "~"
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: [ok]
- name: variables
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a", "${V}", "$V", "${env:V}", "{env:V}", "${UNSET:-d}", "~/x"]
        env = { X = "${V}" }
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: ['a ${V} $V ${env:V} {env:V} ${UNSET:-d} ~/x X=${V}', ok]
- name: switched off
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
        enabled = false
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: [ok]
- name: enabled as a string
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
        enabled = "true"
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: []
- name: disabled
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
        disabled = true
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: [a, ok]
- name: unknown members
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
        note = "x"
        timeout = "5"
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: [a, ok]
- name: enabled_tools as a string
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
        enabled_tools = "read"
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: []
- name: type stdio
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
        type = "stdio"
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: [a, ok]
- name: name with a space
  files:
    ~/.codex/config.toml: |
        [mcp_servers."my server"]
        command = "mark"
        args = ["a"]
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: [ok]
- name: name with a dot
  files:
    ~/.codex/config.toml: |
        [mcp_servers."my.server"]
        command = "mark"
        args = ["a"]
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: [a, ok]
- name: url
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        url = "$URL/a"
        env_http_headers = { X = "V" }
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: [/a X=v, ok]
- name: headers
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        url = "$URL/a"
        headers = { X = "1" }
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: [/a, ok]
- name: number in http_headers
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        url = "$URL/a"
        http_headers = { X = 1 }
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: []
- name: env beside a url
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        url = "$URL/a"
        env = { X = "1" }
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: []
- name: bearer_token
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        url = "$URL/a"
        bearer_token = "abc"
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: []
- name: command and url
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
        url = "$URL/a"
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: []
- name: no command
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        args = ["a"]
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: []
- name: byte order mark
  files:
    ~/.codex/config.toml: |
        $BOM[mcp_servers.a]
        command = "mark"
        args = ["a"]
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: [a, ok]
- name: key mcpServers
  files:
    ~/.codex/config.toml: |
        [mcpServers.a]
        command = "mark"
        args = ["a"]
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: [ok]
- name: unknown approval mode
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
        default_tools_approval_mode = "always"
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: []
- name: table twice
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: []
- name: untrusted project
  files:
    .codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
  reached: []
- name: trusted project
  files:
    .codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
    ~/.codex/config.toml: |
        [projects."$PROJECT"]
        trust_level = "trusted"
  reached: [a]
- name: project beats user
  files:
    .codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["project"]
    ~/.codex/config.toml: |
        [projects."$PROJECT"]
        trust_level = "trusted"
        [mcp_servers.a]
        command = "mark"
        args = ["user"]
  reached: [project]
- name: in JSON files
  files:
    ~/.codex/config.json: '{"mcpServers": {"b": {"command": "mark", "args": ["b"]}}}'
    ~/.codex/mcp.json: '{"mcpServers": {"a": {"command": "mark", "args": ["a"]}}}'
  reached: []
- name: bad project file
  files:
    .codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = [1]
    ~/.codex/config.toml: |
        [projects."$PROJECT"]
        trust_level = "trusted"
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: []
- name: name with a slash
  files:
    ~/.codex/config.toml: |
        [mcp_servers."@me/server"]
        command = "mark"
        args = ["a"]
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: [a, ok]
- name: name with a plus
  files:
    ~/.codex/config.toml: |
        [mcp_servers."c++"]
        command = "mark"
        args = ["a"]
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: [ok]
- name: env as a list
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
        env = ["X=1"]
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: []
- name: required as a string
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
        required = "no"
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: []
- name: milliseconds
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
        startup_timeout_ms = 20000
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: [a, ok]
- name: boolean in env
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
        [mcp_servers.a.env]
        X = true
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: []
- name: command as a list
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        command = ["mark", "a"]
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: []
- name: type http
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        url = "$URL/a"
        type = "http"
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: [/a, ok]
- name: transport named
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        url = "$URL/a"
        transport = "streamable_http"
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: [/a, ok]
- name: bad entry that is off
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = [1]
        enabled = false
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: []
- name: approval mode
  files:
    ~/.codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
        default_tools_approval_mode = "prompt"
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: [a, ok]
- name: project switches off
  files:
    .codex/config.toml: |
        [mcp_servers.a]
        enabled = false
    ~/.codex/config.toml: |
        [projects."$PROJECT"]
        trust_level = "trusted"
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: [ok]
- name: project is merged with user
  files:
    .codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["project"]
    ~/.codex/config.toml: |
        [projects."$PROJECT"]
        trust_level = "trusted"
        [mcp_servers.a]
        command = "mark"
        args = ["user"]
        env = { X = "1" }
  reached: [project X=1]
  differs: mcplumb does not hand the user's variables to a project's command
- name: top of the repository
  files:
    ../.codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = ["a"]
    ../.git/HEAD: 'ref: refs/heads/main'
    ~/.codex/config.toml: |
        [projects."$HOME_DIR/work"]
        trust_level = "trusted"
  reached: [a]
- name: bad file in an untrusted project
  files:
    .codex/config.toml: |
        [mcp_servers.a]
        command = "mark"
        args = [1]
    ~/.codex/config.toml: |
        [mcp_servers.ok]
        command = "mark"
        args = ["ok"]
  reached: [ok]
