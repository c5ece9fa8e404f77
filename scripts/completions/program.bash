# shellcheck shell=bash
# The program lists its own flags; anything else is a file name.
_mcplumb_complete() {
	local flag
	COMPREPLY=()
	[[ $2 == -* ]] || return 0
	while IFS= read -r flag; do
		COMPREPLY+=("$flag")
	done < <(GO_FLAGS_COMPLETION=1 "$1" "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null </dev/null)
}
complete -o default -F _mcplumb_complete PROGRAM
