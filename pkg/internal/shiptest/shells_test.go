//go:build interop

package shiptest

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestWrapperInOtherShells(t *testing.T) {
	for _, shell := range []string{"bash --posix", "busybox sh", "zsh --emulate sh"} {
		t.Run(shell, func(t *testing.T) {
			argumentsSurvive(t, shell)
			anyFailedStageFailsTheRun(t, shell)
			interruptStillReports(t, syscall.SIGINT, toGroup, strings.Fields(shell)...)
			interruptStillReports(t, syscall.SIGTERM, toProcess, strings.Fields(shell)...)
		})
	}
}

func TestInstalledCompletionsAndManPages(t *testing.T) {
	prefix := t.TempDir()
	env := []string{"TO=" + prefix, "HOME=" + t.TempDir()}
	run(t, 0, `BIN=$(dirname "$(command -v plan)"); export BIN; "$ROOT/scripts/install" "$BIN" "$TO"`, env...)

	for shell, script := range map[string]string{
		"bash": `bash -c '. "$TO/share/bash-completion/completions/$P"; COMP_WORDS=("$P" --allow-n); COMP_CWORD=1
			_mcplumb_complete "$P" --allow-n; echo "${COMPREPLY[@]}"'`,
		// compadd works only inside the line editor.
		"zsh":  `zsh -c 'compadd() { shift; echo "$@" }; words=("$P" --allow-n); CURRENT=2; . "$TO/share/zsh/site-functions/_$P"'`,
		"fish": `fish --no-config -c 'source $TO/share/fish/vendor_completions.d/$P.fish; complete --do-complete "$P --allow-n"'`,
	} {
		for _, program := range []string{"probe", "mcplumb"} {
			if got := run(t, 0, script, append(env, "P="+program)...).Stdout; got != "--allow-network\n" {
				t.Errorf("%s completes %s --allow-n as %q", shell, program, got)
			}
		}
	}
	for _, program := range append([]string{"mcplumb"}, stages...) {
		result := run(t, 0, `man --warnings --local-file "$PAGE"`, "PAGE="+filepath.Join(prefix, "share/man/man1", program+".1"))
		if contains(t, result.Stdout, "EXIT STATUS"); result.Stderr != "" {
			t.Errorf("man %s: %s", program, result.Stderr)
		}
	}
}
