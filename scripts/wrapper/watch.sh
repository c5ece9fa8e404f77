# shellcheck shell=sh
# mcplumb watch. It polls with find, which needs nothing installed.

watch_files() {
	case $iterations in *[!0-9]* | 0*) die "--max-iterations must be a number from 1" ;; esac
	[ "$operands" ] || set -- "$@" .
	make_scratch
	checks=0
	while :; do
		touch "$scratch/checked"
		check_once "$@" </dev/null
		stop_on_signals
		checks=$((checks + 1))
		[ "$checks" != "$iterations" ] || exit "$status"
		[ -z "$fail_fast" ] || [ "$status" = 0 ] || exit "$status"
		# The reports that this check wrote are no change.
		for written in "$out" "$output"; do
			[ ! -e "$written" ] || find -H "$written" -maxdepth 1 -type f -newer "$scratch/checked" -exec touch -r "$scratch/checked" {} +
		done
		before=$(watched "$@" | cksum)
		say "waiting for a change; Ctrl-C stops"
		await_change "$@"
	done
}

# await_change returns once the files have changed and then stayed still, as an editor saves in steps.
await_change() {
	while [ "$(watched "$@" | cksum)" = "$before" ] && ! modified "$@"; do sleep 0.3; done
	while touch "$scratch/checked" && sleep 0.2 && modified "$@"; do :; done
}

modified() { watched "$@" | grep -qx changed; }

# watched ARGS... lists the files under the operands, or under the current
# folder for a URL or a command, with a line "changed" if any is newer than the last check.
watched() {
	for arg; do
		case $arg in
		--) list_files .; return ;;
		--*) ;;
		*://*) list_files . ;;
		/*) list_files "$arg" ;;
		*) list_files "./$arg" ;;
		esac
	done
}

list_files() {
	find -H "$1" \( -name .git -o -name node_modules -o -name __pycache__ -o -name .venv -o -path "$scratch" \) -prune \
		-o -type f -print -newer "$scratch/checked" -exec sh -c 'echo changed' sh {} + 2>/dev/null
}
