# shellcheck shell=sh
# mcplumb init ci

init_ci() {
	dir=${dir:-.} workflow=.github/workflows/mcplumb.yml
	case $action in
	*[!A-Za-z0-9._/@-]*) die "--action takes a name such as OWNER/REPOSITORY/scripts/action@COMMIT" ;;
	esac
	refuse_existing "$workflow"
	create "$workflow" <<END
name: mcplumb
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # With no consent input, this checks the configs and plugins, and contacts nothing.
      - uses: ${action:-OWNER/mcplumb/scripts/action@COMMIT}
        with:
          targets: .
END
	[ "$action" ] || say "in the workflow, replace OWNER and COMMIT with the repository that holds mcplumb and the commit that you trust"
}
