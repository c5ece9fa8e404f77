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
    description: Contain stdio servers (bwrap or docker)
    default: ''
  sandbox-image:
    description: The image for the docker sandbox, pinned by digest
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
    description: Allow a DELETE for each session that the check opened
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
