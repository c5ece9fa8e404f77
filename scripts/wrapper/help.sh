# shellcheck shell=sh

version() {
	line=$("$bin/${prefix}plan" --version) || exit 2
	echo "mcplumb ${line#*) }"
}

usage() {
	cat <<'END'
mcplumb: check whether MCP servers are ready for real clients

Check a server while you write it:
  mcplumb watch --allow-exec -- node server.js
Gate a deploy:
  mcplumb --allow-network --allow-session-lifecycle --wait 60s https://mcp.example.com/mcp
Gate a release on breaking changes, against a run kept with --output-dir last:
  mcplumb --allow-exec --record-catalog --baseline last/run.ndjson --fail-on-drift breaking --name app -- node server.js
Review the configs in a repository, contacting nothing:
  mcplumb .
Check a fleet, and keep every report:
  mcplumb --allow-network --allow-session-lifecycle --output-dir reports servers.csv

Usage:
  mcplumb [FLAGS] [URL | CONFIG | DIR]... [-- COMMAND ARGS...]
  mcplumb watch [FLAGS] [...]     Check again whenever a file changes
  mcplumb init plugin|ci|hooks    Start a plugin, a workflow or git hooks
  mcplumb doctor                  Check this installation

It runs plan | probe | sse-observe | score | render. Without a consent flag, such
as --allow-network or --allow-exec, it checks the plan and contacts nothing.
Exit code: 0 passed, 1 the gate failed, 2 the job could not be done.

Flags of mcplumb itself:
      --output-dir=DIR        Also leave the plan, the capture, every report
                              and, given a key, the signed evidence in DIR
      --changed-since=REF     Check only the packages and configs that differ
                              from this git revision
      --runtime               The same as --allow-exec
      --plan-only             Check the plan only, whatever else is allowed
      --max-iterations=N      With watch, stop after N checks
      --fail-fast             With watch, stop at the first check that fails
  -h, --help                  Show this help
      --version               Show the version
END
	for name in $stages; do
		case $name in
		probe) echo "stage: ${prefix}probe, most of which ${prefix}sse-observe takes too" ;;
		sign) echo "stage: ${prefix}sign, with --output-dir" ;;
		*) echo "stage: $prefix$name" ;;
		esac
		"$bin/$prefix$name" --help
	done | first_mentions
}

# first_mentions keeps each flag's lines from the first help text that has it.
first_mentions() {
	awk '
		BEGIN { seen["--help"] = seen["--version"] = seen["--raw"] = seen["--plan-only"] = 1 }
		sub(/^stage: /, "") { printf "\nFlags of %s:\n", $0; next }
		/^  (-., |    )--/ { match($0, /--[a-z-]+/); show = !seen[substr($0, RSTART, RLENGTH)]++ }
		!/^  / { show = 0 }
		show
	'
}
