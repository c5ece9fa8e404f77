# shellcheck shell=sh
# mcplumb init: its arguments, and how it writes files.

init() {
	kind=${1-} force='' remove='' template=skill-only action='' dir=''
	[ $# = 0 ] || shift
	case $kind in
	plugin | ci | hooks) ;;
	-h | --help) init_usage; return ;;
	*) die "init makes a plugin, ci or hooks; see mcplumb init --help" ;;
	esac
	while [ $# -gt 0 ]; do
		case $kind:$1 in
		*:-h | *:--help) init_usage; return ;;
		*:--force) force=yes ;;
		hooks:--remove) remove=yes ;;
		plugin:--template=*) template=${1#*=} ;;
		ci:--action=*) action=${1#*=} ;;
		plugin:--template) template=${2-} && [ $# -gt 1 ] && shift ;;
		ci:--action) action=${2-?} && [ $# -gt 1 ] && shift ;;
		*:-*) die "init $kind has no flag ${1%%[!A-Za-z0-9_-]*}; see mcplumb init --help" ;;
		*) [ -z "$dir" ] || die "init takes one folder"; dir=$1 ;;
		esac
		shift
	done
	"init_$kind"
}

init_usage() {
	cat <<'END'
Usage:
  mcplumb init plugin [--template NAME] DIR
      Starts a Codex plugin. NAME is skill-only (the default), mcp-stdio,
      mcp-http or full-runtime: a server with a tool, a resource and a prompt.
  mcplumb init ci [--action OWNER/REPOSITORY/scripts/action@COMMIT] [DIR]
      Writes a GitHub workflow that checks the repository's configs and plugins.
  mcplumb init hooks [--remove] [DIR]
      Writes git hooks that check what is about to be committed or pushed.

Nothing is overwritten without --force. With it, an existing hook is kept, and runs first.
END
}

# refuse_existing PATH... comes before the first write, so that a refusal leaves nothing half made.
refuse_existing() {
	[ -z "$force" ] || return 0
	for path; do
		if [ -e "$dir/$path" ] || [ -L "$dir/$path" ]; then die "$dir/$path exists; --force replaces it"; fi
	done
}

# create PATH writes standard input to a file in $dir. The rename keeps an old file whole if the write fails.
create() {
	target=$dir/$1
	if mkdir -p -- "${target%/*}" && cat >"$target.$$" && mv -f -- "$target.$$" "$target"; then
		printf 'wrote %s\n' "$target"
	else
		rm -f -- "$target.$$"
		die "cannot write $target"
	fi
}
