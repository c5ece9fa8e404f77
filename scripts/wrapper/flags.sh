# shellcheck shell=sh
# Which stage takes which flag. In a list of flags, a trailing = marks one that takes a value.

stages='plan probe sse-observe score render sign'
own_flags='--output-dir= --changed-since= --runtime --plan-only'
watch_flags='--max-iterations= --fail-fast'
newline='
'

# learn_flags asks the stages, each of which answers with one line: its name and its flags.
learn_flags() {
	flag_table=$(
		for name in $stages; do "$bin/$prefix$name" --list-flags </dev/null & done
		wait
	)
	flag_table="$newline$flag_table$newline"
	all_flags="$own_flags $flag_table"
	for name in $stages; do
		case $flag_table in *"$newline$name "*) ;; *) die "cannot run $prefix$name beside this script" ;; esac
	done
}

# listed WORD LIST
listed() {
	for word in $2; do [ "$word" != "$1" ] || return 0; done
	return 1
}

# takes STAGE FLAG[=VALUE]
takes() {
	case $1:${2%%=*} in
	plan:--where) return 0 ;;
	# A server that --where drops must not be contacted, and --raw reads no plan.
	*:--where | *:--raw) return 1 ;;
	esac
	row=${flag_table#*"$newline$1 "}
	case " ${row%%"$newline"*} " in *" ${2%%=*} "* | *" ${2%%=*}= "*) return 0 ;; esac
	return 1
}

# parse JOB ARGS... checks the arguments, and calls JOB with each flag as one
# word: --flag or --flag=value.
parse() {
	job=$1
	shift
	learn_flags
	[ "$job" != watch_files ] || all_flags="$all_flags $watch_flags"
	out='' output='' since='' consent='' plan_only='' approval='' approved='' signing='' for_people=yes
	operands='' iterations='' fail_fast='' in_command='' left=$#
	while [ "$left" -gt 0 ]; do
		arg=$1 left=$((left - 1))
		shift
		case $in_command$arg in
		--) in_command=yes operands=yes ;;
		-h | --help) usage; exit ;;
		--version) version; exit ;;
		-?*)
			spell_out
			if listed "$arg=" "$all_flags"; then
				[ "$left" -gt 0 ] || die "$arg needs a value"
				arg=$arg=$1 left=$((left - 1))
				shift
			fi
			note_flag
			;;
		*) operands=yes ;;
		esac
		set -- "$@" "$arg"
	done
	refuse_contradictions
	"$job" "$@"
}

# spell_out gives $arg its long name, and refuses a flag that nothing takes.
spell_out() {
	case $arg in -H*) long=--header ;; -f*) long=--format ;; -o*) long=--output ;; *) long= ;; esac
	[ -z "$long" ] || { value=${arg#-?} && arg=$long${value:+=${value#=}}; }
	if [ "$arg" != --raw ] && listed "${arg%%=*}" "$all_flags"; then
		[ "$arg" = "${arg%%=*}" ] || die "${arg%%=*} takes no value"
	elif ! listed "${arg%%=*}=" "$all_flags"; then
		# Only the name is shown, since the rest may be a secret.
		die "unknown flag ${arg%%[!A-Za-z0-9_-]*}; see mcplumb --help"
	fi
}

# note_flag sets the variables that depend on $arg.
note_flag() {
	value=${arg#*=}
	case $arg in
	--output-dir=) die "--output-dir needs a folder" ;;
	--changed-since= | --max-iterations=) die "${arg%=} is empty; is its variable set?" ;;
	--output-dir=/*) out=$value ;;
	--output-dir=*) out=./$value ;;
	--output=*) output=$value for_people= ;;
	--changed-since=*) since=$value ;;
	--max-iterations=*) iterations=$value ;;
	--fail-fast) fail_fast=yes ;;
	--plan-only) plan_only=yes ;;
	--runtime) consent=yes arg=--allow-exec ;;
	--approved-plan=*) approval=--approved-plan approved=$value ;;
	--runtime-approval-digest=* | --require-runtime-approval) approval=${arg%%=*} ;;
	--format=text | --allow-empty | --exit-zero) ;;
	--format=* | --query=*) for_people= ;;
	*)
		case $arg in --allow-*) if takes probe "$arg"; then consent=yes; fi ;; esac
		if takes sign "$arg"; then signing=${arg%%=*}; fi
		;;
	esac
}

refuse_contradictions() {
	[ -z "$signing" ] || [ "$out" ] || die "$signing needs --output-dir, where the evidence goes"
	[ "$consent" ] || plan_only=yes
	[ -z "$plan_only" ] || [ -z "$approval" ] ||
		die "$approval is checked only when servers are probed; that needs a consent flag, and no --plan-only"
	# shellcheck disable=SC3013 # -ef is in POSIX 2024, and in every sh
	if [ "$out" ] && { [ "$approved" -ef "$out/plan.ndjson" ] || [ "$approved" -ef "$out/run.ndjson" ]; }; then
		die "--output-dir would replace the approved plan with one that nobody approved; keep a copy elsewhere"
	fi
}

# complete_flag WORD... answers shell completion in the same way as the stages do.
complete_flag() {
	learn_flags
	[ "${1-}" != watch ] || all_flags="$all_flags $watch_flags"
	for typed in '' "$@"; do :; done
	for flag in $all_flags; do
		case $typed:$flag in *:--raw) ;; -*:"$typed"*) printf '%s\n' "${flag%=}" ;; esac
	done | sort -u
}
