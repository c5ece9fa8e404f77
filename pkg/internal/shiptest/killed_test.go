package shiptest

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"mcplumb/pkg/internal/testkit"
)

// project holds an input of every kind. Everything is done offline, so that each output is the same every time.
const project = `
echo '{"mcpServers": {"s": {"url": "https://mcp.example.com/mcp"}, "t": {"command": "node", "args": ["server.js"]}}}' > .mcp.json
echo 'process.exit()' > server.js; echo '{}' > policy.json; echo A=1 > vars.env; echo archive > archive
mkdir .cursor; echo '{"mcpServers": {}}' > .cursor/mcp.json
plan .mcp.json > plan.ndjson; score --plan-only --exit-zero plan.ndjson > run.ndjson; cp run.ndjson base.ndjson
sign keygen team; mcplumb init plugin plugin; mkdir out
`

// writers are all the commands that write a file. $OUT names it where the user can, and inputs is what it is aimed at.
var writers = []struct{ command, inputs string }{
	{`mcplumb --exit-zero -o $OUT .mcp.json`, ".mcp.json server.js"},
	{`mcplumb --exit-zero -o $OUT .`, ".mcp.json .cursor/mcp.json plugin/skills/hello/SKILL.md plugin/.codex-plugin/plugin.json"},
	{`mcplumb --exit-zero -o $OUT < .mcp.json`, ".mcp.json"},
	{`mcplumb --exit-zero --policy policy.json --baseline base.ndjson --env-file vars.env -o $OUT .mcp.json`, "policy.json base.ndjson vars.env"},
	{`mcplumb --exit-zero --output-dir out --key team.key --subject archive --bundle $OUT .mcp.json`, ".mcp.json team.key archive"},
	{`render --exit-zero -f html -o $OUT run.ndjson`, "run.ndjson .mcp.json"},
	{`render --exit-zero -o $OUT < run.ndjson`, "run.ndjson"},
	{`sign --exit-zero --key team.key --subject archive --bundle $OUT run.ndjson`, "team.key archive run.ndjson"},
	{`plan export --client cursor --into $OUT .mcp.json`, ".mcp.json"},
	{`plan fix --apply .mcp.json`, ""},
	{`score suppress add --policy policy.json --rule 'mcp.*' --reason later --expires 2099-01-01`, ""},
	{`mcplumb init plugin --template full-runtime new`, ""},
	{`mcplumb init ci`, ""},
	{`sign keygen new`, ""},
}

// varying matches what differs between two whole outputs: keys, signatures, and digests that cover a time.
var varying = regexp.MustCompile(`[A-Za-z0-9+/=]{40,}`)

func snapshot(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		// A kill just before the rename leaves a draft, which is no output.
		if err == nil && entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".mcplumb-") {
			files[path[len(dir)+1:]] = read(t, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// runIn runs a command on a fresh copy of the project, and kills all its processes if it is still running after the delay.
func runIn(t *testing.T, dir, original, command string, delay time.Duration) (took time.Duration, err error) {
	run(t, 0, `rm -rf "$DIR"; cp -R "$ORIGINAL" "$DIR"`, "DIR="+dir, "ORIGINAL="+original)
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir, cmd.SysProcAttr = dir, &syscall.SysProcAttr{Setpgid: true}
	cmd.Env = append(cmd.Environ(), "HOME="+dir+"-home", "XDG_STATE_HOME=", "PATH="+testkit.Bin(t)+":"+os.Getenv("PATH"))
	cmd.Stderr = new(strings.Builder) // so that Wait outlasts every process that holds the pipe
	start := time.Now()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer time.AfterFunc(delay, func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }).Stop()
	err = cmd.Wait()
	return time.Since(start), err
}

func TestNoWriteHarmsAnInputOrIsLeftHalfDone(t *testing.T) {
	const never, kills = time.Hour, 5
	original := t.TempDir()
	run(t, 0, `cd "$DIR"`+project, "DIR="+original)
	before := snapshot(t, original)
	for i, writer := range writers {
		t.Run(writer.command, func(t *testing.T) {
			t.Parallel()
			dir, random := filepath.Join(t.TempDir(), "project"), rand.New(rand.NewPCG(21, uint64(i)))
			took, err := runIn(t, dir, original, "OUT=new.json; "+writer.command, never)
			if err != nil {
				t.Fatal(err)
			}
			whole := snapshot(t, dir)
			moment := func() time.Duration { return time.Duration(random.Float64() * float64(took)) }
			for range kills {
				_, _ = runIn(t, dir, original, "OUT=new.json; "+writer.command, moment())
				after := snapshot(t, dir)
				for name := range before {
					if _, kept := after[name]; !kept {
						t.Errorf("a kill lost %s", name)
					}
				}
				for name, content := range after {
					if old, existed := before[name]; (!existed || content != old) && varying.ReplaceAllString(content, "") != varying.ReplaceAllString(whole[name], "") {
						t.Errorf("a kill left %s as:\n%s", name, content)
					}
				}
			}
			for input := range strings.FieldsSeq(writer.inputs) {
				links := []string{"OUT=link; ln -s " + input + " link; ", "OUT=link; ln " + input + " link; ", "ln -s . here; OUT=here/" + input + "; "}
				for _, try := range []struct {
					aim   string
					delay time.Duration
				}{{"OUT=" + input + "; ", never}, {links[0], never}, {links[random.IntN(len(links))], moment()}} {
					_, err := runIn(t, dir, original, try.aim+writer.command, try.delay)
					if changed := read(t, dir, input) != before[input]; err == nil || changed {
						t.Errorf("%s: the error is %v, and the input changed: %t", try.aim, err, changed)
					}
				}
			}
		})
	}
}
