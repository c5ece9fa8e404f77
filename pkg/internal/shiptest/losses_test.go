package shiptest

import (
	"fmt"
	"strings"
	"testing"
)

// toolServer writes server.sh, a stdio server that notes its start and lists the tools that the file "tools" names.
const toolServer = `
cat > server.sh <<'EOF'
touch started
while IFS= read -r line; do
	case $line in *'"id":'*) id=${line#*'"id":'} ;; *) continue ;; esac
	case $line in
	*'"initialize"'*) reply='"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}' ;;
	*'"ping"'*) reply='"result":{}' ;;
	*'"tools/list"'*) reply='"result":{"tools":['$(sed 's/.*/{"name":"&","description":"Gives the time.","inputSchema":{"type":"object"}}/' tools | paste -sd, -)']}' ;;
	*) reply='"error":{"code":-32601,"message":"no such method"}' ;;
	esac
	printf '{"jsonrpc":"2.0","id":%s,%s}\n' "${id%%[,\}]*}" "$reply"
done
EOF
printf 'one\ntwo\n' > tools
echo '{"mcpServers": {"s": {"command": "sh", "args": ["server.sh"]}}}' > .mcp.json
expect() { want=$1 code=0; shift; "$@" || code=$?; [ $code = "$want" ] || { echo "exit $code, not $want: $*" >&2; exit 9; }; }
`

func TestABaselineMovesOnlyWhenTheGatePasses(t *testing.T) {
	run(t, 0, toolServer+`
		check() { mcplumb --record-catalog --output-dir last --baseline last/run.ndjson "$@"; }
		mcplumb --allow-exec --record-catalog --output-dir last .mcp.json; cp last/run.ndjson first
		echo one > tools
		for attempt in 1 2; do expect 1 check --allow-exec --fail-on-drift breaking .mcp.json; done
		check --allow-exec --fail-on-drift breaking --exit-zero .mcp.json
		cmp first last/run.ndjson; grep -q '"gate":"fail"' last/run.failed.ndjson; grep -q FAIL last/report.txt
		check .mcp.json # a look at the plan alone
		check --allow-exec --checks basic .mcp.json
		cmp first last/run.ndjson
		printf 'one\ntwo\nthree\n' > tools
		check --allow-exec --fail-on-drift breaking .mcp.json
		grep -q three last/run.ndjson; test ! -e last/run.failed.ndjson`)
}

func TestAShardDoesNotReplaceAWholeBaseline(t *testing.T) {
	run(t, 0, toolServer+`
		for name in a b c d e f; do printf '"%s": {"command": "sh", "args": ["server.sh"]}\n' $name; done | paste -sd, - | sed 's/.*/{"mcpServers": {&}}/' > .mcp.json
		mcplumb --allow-exec --output-dir all .mcp.json; cp all/run.ndjson first
		mcplumb --allow-exec --shard 1/2 --output-dir all --baseline all/run.ndjson .mcp.json; cmp first all/run.ndjson
		mcplumb --allow-exec --shard 1/2 --output-dir half .mcp.json
		mcplumb --allow-exec --shard 1/2 --output-dir half --baseline half/run.ndjson .mcp.json; test ! -e half/run.failed.ndjson`)
}

func TestAFlagsFileMayBeAPipe(t *testing.T) {
	run(t, 0, toolServer+`mkdir tmp; export TMPDIR=$PWD/tmp
		mcplumb --allow-exec --output-dir last .mcp.json
		cat last/run.ndjson | mcplumb --allow-exec --baseline /dev/stdin --fail-on-drift any .mcp.json
		mkfifo approved; cat last/plan.ndjson > approved &
		mcplumb --allow-exec --approved-plan approved .mcp.json
		rmdir tmp`)
}

func TestAServersOwnFilesAreNoOutput(t *testing.T) {
	run(t, 0, toolServer+`echo A=1 > .env; mkdir .vscode
		echo '{"servers": {"s": {"command": "sh", "envFile": "${workspaceFolder}/.env"}}}' > .vscode/mcp.json
		expect 2 mcplumb -o .env .vscode/mcp.json
		expect 2 mcplumb --plan-only -o .env -- node --env-file=.env server.js
		cp server.sh a=b.sh; expect 2 mcplumb --plan-only -o a=b.sh -- sh a=b.sh; cmp server.sh a=b.sh
		grep -qx A=1 .env`)
}

func TestARunThatGoesWrongKeepsTheBaseline(t *testing.T) {
	for _, command := range []string{
		`mcplumb --allow-exec --output-dir last --baseline last/run.ndjson mpc.json`,
		`mcplumb --allow-exec --output-dir last --baseline lats/run.ndjson .mcp.json`,
		`mcplumb --output-dir last mpc.json`,
		`sh -c "trap '' XFSZ; ulimit -f 2; mcplumb --allow-exec --output-dir last --baseline last/run.ndjson .mcp.json"`,
	} {
		run(t, 0, toolServer+`mcplumb --allow-exec --output-dir last .mcp.json; cp last/run.ndjson first
			expect 2 `+command+`; cmp first last/run.ndjson`)
	}
}

func TestOutputDirReplacesOnlyItsOwnFiles(t *testing.T) {
	for _, name := range []string{"plan.md", "report.md", "junit.xml", "evidence.ndjson", "run.ndjson"} {
		result := run(t, 0, toolServer+`echo '# PLAN: move the servers' > $NAME; before=$(ls -A; cat $NAME)
			expect 2 mcplumb --allow-exec --output-dir . .mcp.json; test "$before" = "$(ls -A; cat $NAME)"`, "NAME="+name)
		contains(t, result.Stderr, name+", which mcplumb did not write")
	}
	// Each verdict's reports are known again by the next run.
	run(t, 0, toolServer+`check() { mcplumb --output-dir . "$@"; }
		check .mcp.json; chmod 600 report.md; mkdir collector; mv metrics.prom collector; ln -s collector/metrics.prom .
		expect 2 check missing.json; check --allow-empty - < /dev/null; expect 1 check --allow-exec -- false
		check --allow-exec --exit-zero -- false; check --allow-exec .mcp.json; check --allow-exec .mcp.json
		test -L metrics.prom; grep -q '^mcplumb_gate_passed 1' collector/metrics.prom; ls -l report.md | grep -q '^-rw-------'`)
}

func TestAMistakeStartsNothingAndWithdrawsThePass(t *testing.T) {
	for _, mistake := range []string{
		"--env-file missing", "--policy missing.yaml", "--baseline missing", "--calls missing", "--ca-file missing", "--advisories missing",
		"--approved-plan missing", "--key missing", "--gate '.('", "--window soon", "--timeout soon", "--unknown", "missing.json",
	} {
		t.Run(mistake, func(t *testing.T) {
			t.Parallel()
			result := run(t, 0, toolServer+`check() { mcplumb --allow-exec -f prometheus -o m.prom --output-dir out .mcp.json "$@"; }
				check; rm started; expect 2 check `+mistake+`; test ! -e started; cat m.prom out/metrics.prom`)
			if strings.Count(result.Stdout, `mcplumb_verdict{verdict="incomplete"} 1`) != 2 {
				t.Errorf("a pass stayed: %s", result)
			}
		})
	}
}

func TestAnOutputThatCannotBeWrittenStartsNothing(t *testing.T) {
	for _, output := range []string{"-o missing/report", "-o .", "--output-dir tools/out", "--output-dir=", "-f pdf"} {
		run(t, 0, toolServer+`expect 2 mcplumb --allow-exec .mcp.json `+output+`; test ! -e started`)
	}
}

func TestAllReachesTheReports(t *testing.T) {
	var servers []string
	for i := range 60 {
		servers = append(servers, fmt.Sprintf("server-%d", i), fmt.Sprintf("http://host-%d.example.com/mcp", i))
	}
	run(t, 0, `echo "$CONFIG" > .mcp.json; check() { mcplumb --exit-zero .mcp.json "$@"; }
		check > short; check --all --output-dir out > long; cmp long out/report.txt; if cmp -s short long; then exit 1; fi`, "CONFIG="+config(servers...))
}

func TestAFaultyFileCostsOnlyItsOwnServers(t *testing.T) {
	const broken = toolServer + `mkdir .cursor; echo '{"mcpServers": {' > .cursor/mcp.json; `
	result := run(t, 0, broken+`expect 2 mcplumb --allow-exec --output-dir out .; test -e started; grep -q server.sh out/plan.ndjson`)
	contains(t, result.Stdout, "INCOMPLETE", ".cursor/mcp.json", "pass s")
	for _, mistake := range []string{"missing.json", "--column owner", "--call one '{}'"} {
		run(t, 0, broken+`expect 2 mcplumb --allow-exec . `+mistake+`; test ! -e started`)
	}
}

func TestAMissingApprovalReplacesNoPlan(t *testing.T) {
	result := run(t, 0, toolServer+`expect 2 mcplumb --allow-exec --approved-plan missing --output-dir out .; test ! -e out/plan.ndjson`)
	if strings.Count(result.Stderr, "\n") != 1 {
		t.Error(result)
	}
}

func TestAnEmptyFolderReadsTheSameWithConsent(t *testing.T) {
	contains(t, run(t, 2, `mkdir empty; mcplumb --allow-exec empty`).Stdout, "SKIPPED")
}

func TestACallNeedsConsentForAConfigToo(t *testing.T) {
	contains(t, run(t, 2, toolServer+`mcplumb --call one '{}' .`).Stderr, "add --allow-exec, or")
}

func TestTwoOutputsCannotShareAFile(t *testing.T) {
	result := run(t, 0, toolServer+`mcplumb --allow-exec --output-dir out .; cp out/run.ndjson kept; rm started; ln -s out link
		expect 2 mcplumb --allow-exec --output-dir out -o link/run.ndjson .; cmp kept out/run.ndjson
		expect 2 mcplumb --allow-exec --login --token-file tokens -o ./tokens .; test ! -e tokens; test ! -e started`)
	if strings.Count(result.Stderr, "two outputs would be written") != 2 {
		t.Error(result)
	}
}

func TestAFixFitsTheCommandThatWasTyped(t *testing.T) {
	url := "URL=" + untouched(t)
	if wrapped := run(t, 1, `mcplumb --allow-exec "$URL"`, url).Stdout; strings.Contains(wrapped, "sse-observe") || !strings.Contains(wrapped, "--allow-network") {
		t.Errorf("the fix should name the flag, and no stage:\n%s", wrapped)
	}
	contains(t, run(t, 1, `plan "$URL" | probe | score | render`, url).Stdout, "sse-observe")
}
