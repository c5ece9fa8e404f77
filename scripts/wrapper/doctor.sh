# shellcheck shell=sh
# mcplumb doctor

doctor() {
	case ${1-} in
	'') ;;
	-h | --help)
		echo 'Usage: mcplumb doctor'
		echo 'Shows the versions, the client configs and the sandboxes here, and checks a sample server.'
		return
		;;
	*) die "doctor takes no arguments" ;;
	esac
	make_scratch
	write_sample_server >"$scratch/server.sh"
	status=0

	echo Programs
	for name in $stages; do
		line=$("$bin/$prefix$name" --version 2>&1) || status=2
		echo "  $line"
	done

	printf '\nClient configs\n'
	configs=$("$bin/${prefix}plan" --installed --allow-empty 2>/dev/null </dev/null |
		"$bin/${prefix}render" --allow-empty --query 'select(.kind == "source") | "  \(.client // "unknown"): \(.path)"' 2>/dev/null)
	printf '%s\n' "${configs:-  none found}"

	printf '\nSandboxes\n'
	if ! command -v bwrap >/dev/null; then
		echo '  bwrap: not installed'
	elif cause=$(check_sample --sandbox=bwrap); then
		echo '  bwrap: works'
	else
		printf '  bwrap: does not work: %s\n' "$cause"
	fi
	for engine in podman docker; do
		if ! command -v "$engine" >/dev/null; then
			echo "  $engine: not installed"
		elif "$engine" info >/dev/null 2>&1; then
			echo "  $engine: the engine answers; no container was started, as that needs an image"
		else
			echo "  $engine: does not work; '$engine info' says why"
		fi
	done

	printf '\nA sample server, through all six programs\n'
	if cause=$(check_sample --output-dir=out --sign-key-env=SAMPLE_KEY && verify_sample); then
		echo '  passed'
	else
		printf '  failed: %s\n' "$cause"
		status=2
	fi
	exit "$status"
}

# The key signs nothing but the sample.
sample_key=mcplumb-doctor-signs-only-its-sample

# check_sample FLAG... prints why the check failed, if it does.
check_sample() (
	cd "$scratch" || exit
	SAMPLE_KEY=$sample_key /bin/sh "$self" "$@" --allow-exec \
		--query '.score.findings[]? | select(.severity == "fail") | "\(.message). \(.suggestedFix)"' -- sh server.sh 2>&1
)

verify_sample() {
	SAMPLE_KEY=$sample_key "$bin/${prefix}sign" verify --sign-key-env=SAMPLE_KEY --require-pass "$scratch/out/evidence.ndjson" 2>&1
}

write_sample_server() {
	cat <<'END'
while IFS= read -r line; do
	case $line in *'"id":'*) id=${line#*'"id":'} ;; *) continue ;; esac
	case $line in
	*'"initialize"'*) reply='"result":{"protocolVersion":"2025-11-25","capabilities":{},"serverInfo":{"name":"sample","version":"1"}}' ;;
	*'"ping"'*) reply='"result":{}' ;;
	*) reply='"error":{"code":-32601,"message":"no such method"}' ;;
	esac
	printf '{"jsonrpc":"2.0","id":%s,%s}\n' "${id%%[,\}]*}" "$reply"
done
END
}
