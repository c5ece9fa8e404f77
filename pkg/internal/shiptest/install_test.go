package shiptest

import (
	"path/filepath"
	"runtime"
	"testing"

	"mcplumb/pkg/internal/testkit"
)

// makeHere runs the checkout's Makefile, and keeps what it builds out of the checkout.
const makeHere = `make -s -C "$ROOT" BIN="$PWD/built" VERSION=v9.8.7 `

func TestInstall(t *testing.T) {
	dir := t.TempDir()
	prefix := filepath.Join(dir, "staging area", "opt/it's mine")
	env := []string{"DIR=" + dir, "TO=" + prefix, "URL=" + testkit.GoServer(t, "gosdk-stateless")}
	run(t, 0, makeHere+`install DESTDIR="$DIR/staging area" PREFIX="/opt/it's mine" PROGRAM_PREFIX=mcp-`, env...)

	contains(t, run(t, 0, `ls "$TO/bin" | LC_ALL=C sort | tr '\n' ' '`, env...).Stdout,
		"mcp-plan mcp-probe mcp-render mcp-score mcp-sign mcp-sse-observe mcplumb ")
	for _, stage := range stages {
		name := "mcp-" + stage
		contains(t, read(t, prefix, "share/man/man1", name+".1"), ".SH NAME\n"+name+" ", ".B "+name+"\n", "v9.8.7")
		contains(t, read(t, prefix, "share/bash-completion/completions", name), " "+name+"\n")
		contains(t, read(t, prefix, "share/zsh/site-functions", "_"+name), "#compdef "+name+"\n")
		contains(t, read(t, prefix, "share/fish/vendor_completions.d", name+".fish"), "--command "+name+" ")
	}
	contains(t, read(t, prefix, "share/man/man1/mcp-score.1"), `| mcp\-probe `)
	contains(t, read(t, prefix, "share/man/man1/mcplumb.1"), ".BR mcp-plan (1)")

	result := run(t, 0, `ln -s "$TO/bin/mcplumb" link; ./link --version; ./link `+loopback+` --require-remote-reliability "$URL"`, env...)
	contains(t, result.Stdout, "mcplumb v9.8.7")
}

func TestInstallRefusesAPrefixThatIsNoName(t *testing.T) {
	contains(t, run(t, 2, `PROGRAM_PREFIX='../x y' "$ROOT/scripts/install" built target`).Stderr, "PROGRAM_PREFIX may hold only")
}

func TestArchiveRunsWhereItIsUnpacked(t *testing.T) {
	result := run(t, 0, makeHere+`dist DIST="$PWD/my dist" PLATFORMS=$OS/$ARCH
		rm -r built
		cd 'my dist'
		sha256sum -c SHA256SUMS || shasum -a 256 -c SHA256SUMS
		tar -xzf mcplumb-v9.8.7-$OS-$ARCH.tar.gz
		cd mcplumb-v9.8.7-$OS-$ARCH
		test -s share/man/man1/plan.1
		test -s docs/install.md
		bin/mcplumb --version
		bin/mcplumb `+loopback+` --require-remote-reliability "$URL"`,
		"OS="+runtime.GOOS, "ARCH="+runtime.GOARCH, "URL="+testkit.GoServer(t, "mcpgo-stateful"))
	contains(t, result.Stdout, "mcplumb v9.8.7", ".tar.gz: OK")
}

func TestDemo(t *testing.T) {
	testkit.GoServerPath(t) // the demo builds the same module
	result := run(t, 0, `mkdir tmp; TMPDIR=$PWD/tmp "$ROOT/scripts/demo" "$PROGRAMS"; rmdir tmp`, "PROGRAMS="+testkit.Bin(t))
	contains(t, result.Stdout, "plan servers.ndjson |", "as they should")
}
