package sign

import (
	"testing"

	"mcplumb/pkg/internal/testkit"
)

func TestCommandLine(t *testing.T) {
	got := testkit.Shell(t, `
		code() { "$@" >/dev/null; printf '%s ' $?; }
		code sign keygen --type rsa
		code sign keygen --type p256 release
		plan https://mcp.example.com/mcp | score --plan-only | sign --key release.key > evidence
		code sign verify --key release.pub evidence
		code sign verify --key release.pub --require-pass evidence
		score evidence > rescored
		code sign verify --key release.pub rescored
		code sign --key release.key rescored
		code sign --key release.key --exit-zero rescored
		head -n 2 evidence | code sign --key release.key --exit-zero
		code sign evidence`)
	if want := "2 0 0 1 1 1 0 2 2 "; got.Stdout != want {
		t.Errorf("got %v, want the exit codes %s", got, want)
	}
}
