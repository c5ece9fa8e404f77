name: mcplumb
description: Check whether MCP servers are ready for real clients. Without a consent input, only the plan is checked.

inputs:
  targets:
    description: URLs, config files or folders, one a line
    default: .
  headers:
    description: "Headers for URL targets, one a line, such as Authorization: Bearer ${TOKEN}"
    default: ''
  checks:
    description: How much is sent (basic, standard or full)
    default: standard
  sandbox:
    description: Contain stdio servers (bwrap, docker or podman)
    default: ''
  sandbox-image:
    description: The image for a container sandbox, pinned by digest
    default: ''
  allow-network:
    description: Allow requests to public HTTPS hosts
    default: 'false'
  allow-local-network:
    description: Allow loopback too
    default: 'false'
  allow-cidr:
    description: Private ranges to allow too, one a line
    default: ''
  allow-session-lifecycle:
    description: Allow a DELETE for each session that the check opened; give it with allow-network, so that none is left open
    default: 'false'
  allow-exec:
    description: Allow starting stdio servers
    default: 'false'
  allow-env:
    description: Variables that may be sent, as NAME=ORIGIN, one a line. A bare NAME needs approved-plan or runtime-approval-digest
    default: ''
  allow-config-secrets:
    description: Allow secrets that are written in a config file
    default: 'false'
  approved-plan:
    description: Contact only servers that are unchanged from this plan file
    default: ''
  runtime-approval-digest:
    description: Contact nothing unless the plan has this digest
    default: ''
  require-runtime-approval:
    description: Fail when the approval is empty, as it is when a repository variable is not set
    default: 'false'
  fail-on:
    description: Also fail on warn, or on these rule ids and globs, one a line
    default: ''
  gate:
    description: A jq expression that must be true for every server
    default: ''
  policy:
    description: A policy file, or the name of a built-in policy
    default: ''
  baseline:
    description: An earlier run.ndjson; only new findings fail the gate
    default: ''
  require-remote-reliability:
    description: Fail unless every remote server's reliability scorecard passes
    default: 'false'
  sign-key-env:
    description: The name of a variable whose value signs the evidence
    default: ''
  output-dir:
    description: Where the capture and the reports go; by default a new temporary folder
    default: ''
  name:
    description: The name of a single URL target, by which a baseline finds it
    default: ''
  calls:
    description: A file of tool calls to plan; they are made only with allow-calls
    default: ''
  call-read-only:
    description: Plan a call to each tool that declares readOnlyHint; they are made only with allow-calls
    default: 'false'
  oauth-issuer:
    description: The authorization server at which to sign in as a machine
    default: ''
  oauth-client-id:
    description: The client id for that sign-in
    default: ''
  oauth-client-secret:
    description: A reference to the client secret, such as ${CLIENT_SECRET}, never the secret itself
    default: ''
  oauth-client-key:
    description: A reference to a PEM private key, in place of the secret
    default: ''
  oauth-scope:
    description: The scopes to ask for
    default: ''
  client-cert:
    description: The certificate file for mutual TLS
    default: ''
  client-key:
    description: The key file for mutual TLS
    default: ''
  ca-file:
    description: A PEM file of further certificate authorities
    default: ''
  env-file:
    description: A file of variables, which allow-env must still allow
    default: ''
  timeout:
    description: The time for one request, such as 10s
    default: ''
  retries:
    description: How often a request that met a passing fault is repeated
    default: ''
  wait:
    description: How long to wait for a server that is still coming up, such as 60s
    default: ''
  changed-since:
    description: Check only the packages and configs that differ from this git revision
    default: ''
  advisories:
    description: The JSON of npm audit or osv-scanner, one file a line
    default: ''
  require-client:
    description: Fail unless the server works in these clients, one a line
    default: ''
  fail-on-drift:
    description: Fail on a change since the baseline (breaking or any)
    default: ''
  key-env:
    description: The name of a variable whose PEM key signs the evidence
    default: ''
  allow-calls:
    description: Allow the planned calls
    default: 'false'
  plan-only:
    description: Check only the plan. A URL target needs this or a consent input
    default: 'false'
  allow-empty:
    description: Pass when there is nothing to check
    default: 'false'
  record-names:
    description: Keep the names of the tools in the capture and the reports
    default: 'false'
  record-catalog:
    description: Keep the tools and prompts as served, so that a later run can tell what changed
    default: 'false'
  show-errors:
    description: Show the start of each failed reply's text in the log
    default: 'false'
  require-coverage:
    description: Fail when the stream or what lies behind a sign-in was not checked
    default: 'false'
  require-authorization:
    description: Fail a remote server that serves a client without credentials
    default: 'false'

outputs:
  status:
    description: pass, warn, fail or skipped; error when the check could not be done
    value: ${{ steps.check.outputs.status }}
  gate:
    description: pass or fail
    value: ${{ steps.check.outputs.gate }}
  sarif:
    description: The path of the SARIF report; empty when there is none
    value: ${{ steps.check.outputs.sarif }}
  output-dir:
    description: The folder with the capture and every report
    value: ${{ steps.check.outputs.output-dir }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version: '1.26'
        cache: false
    - id: build
      shell: bash
      run: make -C "$GITHUB_ACTION_PATH/../.." install PREFIX="$RUNNER_TEMP/mcplumb" DESTDIR= PROGRAM_PREFIX= BIN="$RUNNER_TEMP/mcplumb/built"
    - id: check
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/check" "$RUNNER_TEMP/mcplumb/bin"
      env:
        INPUT_TARGETS: ${{ inputs.targets }}
        INPUT_HEADERS: ${{ inputs.headers }}
        INPUT_CHECKS: ${{ inputs.checks }}
        INPUT_SANDBOX: ${{ inputs.sandbox }}
        INPUT_SANDBOX_IMAGE: ${{ inputs.sandbox-image }}
        INPUT_ALLOW_NETWORK: ${{ inputs.allow-network }}
        INPUT_ALLOW_LOCAL_NETWORK: ${{ inputs.allow-local-network }}
        INPUT_ALLOW_CIDR: ${{ inputs.allow-cidr }}
        INPUT_ALLOW_SESSION_LIFECYCLE: ${{ inputs.allow-session-lifecycle }}
        INPUT_ALLOW_EXEC: ${{ inputs.allow-exec }}
        INPUT_ALLOW_ENV: ${{ inputs.allow-env }}
        INPUT_ALLOW_CONFIG_SECRETS: ${{ inputs.allow-config-secrets }}
        INPUT_APPROVED_PLAN: ${{ inputs.approved-plan }}
        INPUT_RUNTIME_APPROVAL_DIGEST: ${{ inputs.runtime-approval-digest }}
        INPUT_REQUIRE_RUNTIME_APPROVAL: ${{ inputs.require-runtime-approval }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_GATE: ${{ inputs.gate }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_REQUIRE_REMOTE_RELIABILITY: ${{ inputs.require-remote-reliability }}
        INPUT_SIGN_KEY_ENV: ${{ inputs.sign-key-env }}
        INPUT_OUTPUT_DIR: ${{ inputs.output-dir }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_CALLS: ${{ inputs.calls }}
        INPUT_CALL_READ_ONLY: ${{ inputs.call-read-only }}
        INPUT_OAUTH_ISSUER: ${{ inputs.oauth-issuer }}
        INPUT_OAUTH_CLIENT_ID: ${{ inputs.oauth-client-id }}
        INPUT_OAUTH_CLIENT_SECRET: ${{ inputs.oauth-client-secret }}
        INPUT_OAUTH_CLIENT_KEY: ${{ inputs.oauth-client-key }}
        INPUT_OAUTH_SCOPE: ${{ inputs.oauth-scope }}
        INPUT_CLIENT_CERT: ${{ inputs.client-cert }}
        INPUT_CLIENT_KEY: ${{ inputs.client-key }}
        INPUT_CA_FILE: ${{ inputs.ca-file }}
        INPUT_ENV_FILE: ${{ inputs.env-file }}
        INPUT_TIMEOUT: ${{ inputs.timeout }}
        INPUT_RETRIES: ${{ inputs.retries }}
        INPUT_WAIT: ${{ inputs.wait }}
        INPUT_CHANGED_SINCE: ${{ inputs.changed-since }}
        INPUT_ADVISORIES: ${{ inputs.advisories }}
        INPUT_REQUIRE_CLIENT: ${{ inputs.require-client }}
        INPUT_FAIL_ON_DRIFT: ${{ inputs.fail-on-drift }}
        INPUT_KEY_ENV: ${{ inputs.key-env }}
        INPUT_ALLOW_CALLS: ${{ inputs.allow-calls }}
        INPUT_PLAN_ONLY: ${{ inputs.plan-only }}
        INPUT_ALLOW_EMPTY: ${{ inputs.allow-empty }}
        INPUT_RECORD_NAMES: ${{ inputs.record-names }}
        INPUT_RECORD_CATALOG: ${{ inputs.record-catalog }}
        INPUT_SHOW_ERRORS: ${{ inputs.show-errors }}
        INPUT_REQUIRE_COVERAGE: ${{ inputs.require-coverage }}
        INPUT_REQUIRE_AUTHORIZATION: ${{ inputs.require-authorization }}
