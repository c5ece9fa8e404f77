# Both hooks check the repository's MCP configs and plugins, and contact nothing.
- id: mcplumb
  name: mcplumb
  description: Builds mcplumb with Go, and checks MCP configs and plugins
  language: golang
  entry: sh -c 'plan --allow-empty . | score --plan-only --allow-empty | render --allow-empty'
  pass_filenames: false
- id: mcplumb-system
  name: mcplumb
  description: Checks MCP configs and plugins with the installed mcplumb
  language: system
  entry: mcplumb --allow-empty .
  pass_filenames: false
