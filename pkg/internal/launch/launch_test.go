package launch

import (
	"strings"
	"testing"
)

func TestUnpinned(t *testing.T) {
	for line, want := range map[string]string{
		"npx -y @a/b": "@a/b", "npx.cmd b@latest": "b@latest", "bunx b@^1.2.3": "b@^1.2.3", "pnpm dlx b@1": "b@1", "npx --package=b c": "b",
		"npx -y @a/b@1.2.3-rc.1": "", "npx -p b@1.2.3 c": "", "npx --no-install b": "", "npx ./b": "", "npx b@$V": "", "npx": "",
		"uvx --python 3.12 b": "b", "uvx b>=1.0": "b>=1.0", "pipx run --spec b c": "b", "uvx b==1.2": "", "uvx b@1.2.3": "",
		"uvx --from git+https://a.test/b c": "git+https://a.test/b", "uvx --from git+https://a.test/b@0123abc c": "",
		"docker run -i -e A --name b a.test:5000/c": "a.test:5000/c", "podman run --rm c:latest": "c:latest",
		"docker run -ie A c:1.2": "", "docker run c@sha256:01": "", "docker exec -i c run": "", "docker compose run c": "",
		"npx -p a@1.2.3 -p b c": "b", "pnpm --silent dlx b": "b", "uvx b@1.2": "", "uv --directory a run --with b c": "b", "uv run b": "",
		"deno run -A npm:b": "npm:b", "go run a.test/b@latest": "a.test/b@latest", "go run a.test/b@v1.2.3": "", "node b.js": "",
	} {
		if got := Unpinned(strings.Fields(line)); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestTerminalOption(t *testing.T) {
	for line, want := range map[string]string{
		"docker run -it a": "-it", "podman run -i -t a": "-t", "docker exec --tty a b": "--tty", "docker run -e A -ti a": "-ti", "ssh -tt a b": "-tt",
		"docker run -i a -t": "", "docker run -i --tty=false a": "", "docker run -i -etoken a": "", "docker compose run -T a": "", "run -t": "",
	} {
		if got := TerminalOption(strings.Fields(line)); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestBroadAccess(t *testing.T) {
	for want, lines := range map[bool][]string{
		true: {
			"run /", "run ~/", "run /Users/a", `run C:\Users\a`, `run D:\`, "run --root=/home/a", "run $HOME", "run %USERPROFILE%", "run /a,/root",
			"docker run -v /:/host a", "docker run -v=$HOME:/h:ro a", "docker run --mount type=bind,src=/home/a,dst=/h a",
			"docker run -v/:/host a", "docker run --privileged a", "docker run -v /var/run/docker.sock:/var/run/docker.sock a", "podman run --pid=host a",
		},
		false: {"run /home/a/app", "run ~/notes", "run home", "run --base-path /", "docker run -v /data:/home/a a /", "docker run -w / a", "run c"},
	} {
		for _, line := range lines {
			if got := BroadAccess(strings.Fields(line)); len(got) > 0 != want {
				t.Errorf("%s: got %q", line, got)
			}
		}
	}
	if BroadSetting("ALLOWED_DIRS", "/srv,~") == "" || BroadSetting("HOME", "/home/a") != "" {
		t.Error("only a setting that grants folders is broad")
	}
}

func TestBehindCmd(t *testing.T) {
	for line, want := range map[string]string{
		"cmd /c npx a": "npx a", `C:\Windows\cmd.exe /d /C uvx a`: "uvx a", "cmd /c npx a&b": "", "cmd /c a.bat": "", "cmd /k npx a": "", "cmd /c": "",
	} {
		if got := strings.Join(BehindCmd(strings.Fields(line)), " "); got != want {
			t.Errorf("%s: got %q", line, got)
		}
	}
}
