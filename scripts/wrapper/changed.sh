# shellcheck shell=sh
# --changed-since: the nearest package around each changed file, and changed configs outside any.

check_changed() {
	commit=$(git rev-parse --quiet --verify --end-of-options "$since^{commit}" 2>/dev/null) ||
		die "--changed-since needs a git repository that has this revision; a shallow clone may lack it"
	[ "$operands" ] || set -- "$@" .
	sources=$(list_sources "$@") || exit 2
	changes=$(git -c core.quotePath=false diff --name-only --no-renames --relative "$commit" -- &&
		git -c core.quotePath=false ls-files --others --exclude-standard) || exit 2
	targets=$(printf '%s\n\n%s\n' "$sources" "$changes" | nearest_packages)

	for arg; do
		shift
		case $arg in --) die "--changed-since takes folders and configs, not a command" ;; --*) set -- "$@" "$arg" ;; esac
	done
	if [ -z "$targets" ]; then
		say "no package or config has changed, so there is nothing to check"
		run_pipeline "$@" --allow-empty - </dev/null
		return
	fi
	while IFS= read -r target; do set -- "$@" "./$target"; done <<END
$targets
END
	run_pipeline "$@"
}

# list_sources ARGS... prints "package PATH" for each manifest, and "config PATH" for each other file.
list_sources() {
	planned=$(stage plan --allow-empty "$@" 2>/dev/null) || { stage plan --allow-empty "$@" >/dev/null; return 2; }
	printf '%s\n' "$planned" | "$bin/${prefix}render" --allow-empty --exit-zero \
		--query 'select(.kind == "source") | "\(if .package then "package" else "config" end) \(.path)"'
}

# nearest_packages reads the sources, an empty line, and the changed files.
nearest_packages() {
	awk '
		function parent(path) { return sub(/\/[^\/]*$/, "", path) ? path : "." }
		function pick(path) { if (!picked[path]++) print path }
		!NF { in_changes = 1; next }
		!in_changes && sub(/^config /, "") { config[$0] = 1; next }
		!in_changes && sub(/^package /, "") {
			root = parent($0)
			if (root ~ /(^|\/)\.github\/plugin$/) root = parent(root)
			if (root ~ /(^|\/)\.[^\/]+$/) root = parent(root)
			package[root] = 1
			next
		}
		# git quotes a name with control characters, which cannot be matched here.
		/^"/ { for (path in package) pick(path); for (path in config) pick(path); next }
		{
			for (root = parent($0); !(root in package) && root != "."; ) root = parent(root)
			if (root in package) pick(root)
			else if ($0 in config) pick($0)
		}
	'
}
