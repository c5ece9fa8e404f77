# shellcheck shell=sh
# mcplumb init hooks

hook_mark='# Written by mcplumb init hooks.'

init_hooks() {
	repository=${dir:-.}
	dir=$(git -C "$repository" rev-parse --path-format=absolute --git-path hooks 2>/dev/null) || die "$repository is not in a git repository"
	if [ "$remove" ]; then
		remove_hooks
		return
	fi
	for hook in pre-commit pre-push; do
		foreign_hook "$hook" || continue
		[ "$force" ] || die "$dir/$hook exists; with --force it is kept, and runs before mcplumb"
		[ ! -e "$dir/$hook.before-mcplumb" ] || die "$dir/$hook.before-mcplumb exists too; merge the two by hand"
	done
	for hook in pre-commit pre-push; do
		if foreign_hook "$hook"; then mv "$dir/$hook" "$dir/$hook.before-mcplumb" || exit 2; fi
		write_hook "$hook" | create "$hook" && chmod +x "$dir/$hook" || exit 2
	done
}

own_hook() { grep -qxF "$hook_mark" "$dir/$1" 2>/dev/null; }

foreign_hook() { { [ -e "$dir/$1" ] || [ -L "$dir/$1" ]; } && ! own_hook "$1"; }

remove_hooks() {
	for hook in pre-commit pre-push; do
		own_hook "$hook" || continue
		rm "$dir/$hook" || exit 2
		[ ! -e "$dir/$hook.before-mcplumb" ] || mv "$dir/$hook.before-mcplumb" "$dir/$hook" || exit 2
		printf 'removed %s\n' "$dir/$hook"
	done
}

# write_hook NAME. A hook names the wrapper by its path, since an editor's git may have another PATH.
write_hook() {
	printf '#!/bin/sh\n%s\n' "$hook_mark"
	printf "mcplumb='%s'\n" "$(printf '%s' "$self" | sed "s/'/'\\\\''/g")"
	cat <<'END'
[ -x "$mcplumb" ] || mcplumb=mcplumb
copy=$(mktemp -d) || exit
trap 'rm -rf "$copy"' EXIT

# check reports only when the gate fails. It reads git's copy of the files, not the working tree.
check() {
	report=$(cd "$1" && "$mcplumb" --allow-empty . 2>&1 </dev/null) && return
	printf '%s\n' "$report" >&2
	exit 1
}

END
	case $1 in
	pre-commit) cat <<'END' ;;
[ ! -x "$0.before-mcplumb" ] || "$0.before-mcplumb" "$@" || exit
git checkout-index --all --prefix="$copy/" || exit
check "$copy"
END
	pre-push) cat <<'END' ;;
cat >"$copy/refs"
[ ! -x "$0.before-mcplumb" ] || "$0.before-mcplumb" "$@" <"$copy/refs" || exit
while read -r _ commit _; do
	case $commit in *[!0]*) ;; *) continue ;; esac # a deleted branch
	mkdir -p "$copy/$commit"
	GIT_INDEX_FILE=$copy/index git read-tree "$commit" &&
		GIT_INDEX_FILE=$copy/index git checkout-index --all --force --prefix="$copy/$commit/" || exit
	check "$copy/$commit"
done <"$copy/refs"
END
	esac
}
