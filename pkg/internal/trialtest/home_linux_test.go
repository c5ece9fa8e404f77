//go:build interop

package trialtest

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"mcplumb/pkg/internal/clients"
)

// watch returns a function that gives the names in a tree that were opened or changed since it was last called.
func watch(t *testing.T, root string) (touched func() []string) {
	events, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { unix.Close(events) })
	if err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_, err = unix.InotifyAddWatch(events, path, unix.IN_ALL_EVENTS)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	touched = func() (names []string) {
		buffer := make([]byte, 1<<20)
		n, _ := unix.Read(events, buffer)
		for rest := buffer[:max(n, 0)]; len(rest) > 0; {
			end := unix.SizeofInotifyEvent + int(rest[unix.SizeofInotifyEvent-4]) // the names are short
			names, rest = append(names, "./"+string(bytes.TrimRight(rest[unix.SizeofInotifyEvent:end], "\x00"))), rest[end:]
		}
		return names
	}
	touched() // the walk itself
	return touched
}

func TestRealClientsLeaveTheUsersHomeAlone(t *testing.T) {
	home := t.TempDir()
	for _, name := range strings.Fields(`.claude.json .claude/settings.json .claude/.credentials.json .mcp.json CLAUDE.md AGENTS.md GEMINI.md .env .profile .npmrc .gitconfig
		.codex/config.toml .codex/auth.json .gemini/settings.json .gemini/oauth_creds.json .copilot/config.json .copilot/mcp-config.json opencode.json
		.config/opencode/opencode.json .local/share/opencode/auth.json .cache/kept tmp/kept`) {
		write(t, filepath.Join(home, name), "{}")
	}
	server := describe(t, `server("a"; stdio | .call = true)`)[0]
	plan := output(t, program(t, installed(t), "plan", append([]string{"--try-client", "installed"}, server.start(t)...)...), "")
	probe := program(t, installed(t), "probe", "--allow-exec", "--allow-calls")
	for name, folder := range map[string]string{
		"HOME": "", "TMPDIR": "tmp", "XDG_CONFIG_HOME": ".config", "XDG_DATA_HOME": ".local/share", "XDG_CACHE_HOME": ".cache",
		"CLAUDE_CONFIG_DIR": ".claude", "CODEX_HOME": ".codex", "GEMINI_CLI_HOME": "", "COPILOT_HOME": ".copilot", "OPENCODE_CONFIG_DIR": ".config/opencode",
	} {
		probe.Env = append(probe.Env, name+"="+filepath.Join(home, folder))
	}
	probe.Dir = home
	touched := watch(t, home)
	facts := output(t, probe, plan)
	if names := touched(); names != nil {
		t.Errorf("opened or changed in the user's home: %q", names)
	}
	if read(t, filepath.Join(home, ".codex/auth.json")); touched() == nil {
		t.Error("the watch does not notice a file being read")
	}
	for _, c := range clients.Runnable() {
		run := serverOf(t, facts).Get(`probe.clients.#(client=="` + string(c.Name) + `")`)
		if got := verdictOf(t, facts, string(c.Name)); got != "works run: " || run.Get("version").Str != c.Run.Checked || run.Get("calls.0").Str != "whole" {
			t.Errorf("%s: the verdict is %q, after %s", c.Title, got, run)
		}
	}
}
