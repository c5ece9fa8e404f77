# shellcheck shell=sh
# One run of the pipeline.

check() {
	[ "$operands$since" ] || [ ! -t 0 ] || die "name a URL, a config or a command to check; see mcplumb --help"
	check_once "$@"
	exit "$status"
}

# check_once ARGS... sets $status.
check_once() {
	if [ "$since" ]; then check_changed "$@"; else run_pipeline "$@"; fi
}

run_pipeline() {
	[ -z "$out" ] || mkdir -p "$out" || exit 2
	# Names are a server's own text, which may be shown but is not kept unasked.
	if [ -t 1 ] && [ "$for_people" ] && [ -z "$out" ]; then set -- --record-names "$@"; fi

	# The pipeline runs in the background, because a shell takes no signal while it runs a command.
	signal='' supervisor=''
	for name in INT TERM HUP; do
		# shellcheck disable=SC2064 # the name is meant to be filled in now
		trap "signal=$name; kill \$supervisor 2>/dev/null" $name
	done
	{ pipeline "$@" 3>&1 <&5 5<&- | supervise 4>&- 5<&- & } 4>&1 5<&0
	supervisor=$!
	[ -z "$signal" ] || kill "$supervisor"
	status=0
	wait "$supervisor" || status=$?
	if [ "$signal" ]; then
		until wait; do :; done
		status=2
	fi
	supervisor=
	[ "$status" -lt 2 ] || status=2
	[ -z "$out" ] || save "$@"
	trap - INT TERM HUP
	[ -z "$signal" ] || stop_by "$signal"
	[ "$consent" ] || [ "$status" = 2 ] ||
		say "no consent flag was given, so only the plan is checked; add --allow-network or --allow-exec to probe"
}

# stop_by SIGNAL dies by the signal, so that a loop around the wrapper stops too.
stop_by() {
	[ -z "${scratch-}" ] || rm -rf "$scratch"
	trap - "$1"
	kill -s "$1" $$
	exit 2
}

# make_scratch sets $scratch to a folder that lasts as long as the wrapper.
make_scratch() {
	scratch=$(mktemp -d) || exit 2
	trap 'rm -rf "$scratch"' EXIT
	stop_on_signals
}

stop_on_signals() {
	trap 'stop_by INT' INT
	trap 'stop_by TERM' TERM
	trap 'stop_by HUP' HUP
}

pipeline() {
	trap : TERM HUP
	step plan "$@" | keep plan.ndjson |
		if [ "$plan_only" ]; then
			step score --plan-only "$@"
		else
			trap : TERM HUP
			step probe "$@" | step sse-observe "$@" | step score "$@"
		fi | keep run.ndjson | step render "$@" >&4
}

# step STAGE ARGS... tells supervise, on descriptor 3, when the stage starts and how it ends.
step() {
	trap : TERM HUP
	# shellcheck disable=SC2016 # for the inner shell
	launcher='echo "started $0 $$" >&3; exec "$@" 3>&- 4>&-'
	stage "$@"
	echo "ended $1 $?" >&3
}

# stage NAME ARGS... runs a stage on its own flags. Only plan gets operands.
stage() {
	name=$1 in_command=
	shift
	for arg; do
		shift
		[ "$arg" != -- ] || in_command=yes
		case $in_command$arg in
		--*) takes "$name" "$arg" || continue ;;
		*) [ "$name" = plan ] || continue ;;
		esac
		set -- "$@" "$arg"
	done
	case $name in plan | sign) position=first ;; *) position=later ;; esac
	MCPLUMB_PIPELINE=$position /bin/sh -c "${launcher:-exec \"\$@\"}" "$name" "$bin/$prefix$name" "$@"
}

# supervise exits with the worst of the stages' codes, and passes a signal on to those that still run.
supervise() {
	running='' stopping='' worst=0 reported=''
	trap 'stopping=yes interrupted=yes; stop_stages' TERM HUP
	while interrupted='' && read -r event name value || [ "$interrupted" ]; do
		case $event in
		started)
			running="$running $name:$value"
			[ -z "$stopping" ] || stop_stages
			;;
		ended) note_end ;;
		esac
	done
	[ "$reported" ] || worst=2
	exit "$worst"
}

# A stage takes USR1 as its first TERM, and never as the second one that cuts its clean-up short.
stop_stages() {
	for entry in $running; do kill -s USR1 "${entry#*:}" 2>/dev/null; done
}

note_end() {
	others=
	for entry in $running; do [ "${entry%:*}" = "$name" ] || others="$others $entry"; done
	running=$others
	[ "$name" != render ] || reported=yes
	case $value:$worst in 0:*) ;; 1:[01]) worst=1 ;; *) worst=2 ;; esac
	# With any other code, the stage had no chance to say why. 141 is a closed pipe.
	case $stopping$value in yes* | [012] | 130 | 141) ;; *) say "$name ended with code $value" ;; esac
}
