//go:build interop

package e2e

import (
	"os/exec"
	"strings"
	"testing"
)

func TestFramingsAgreeWithNode(t *testing.T) {
	const script = `for (const url of process.argv.slice(1)) {
		const body = '{"jsonrpc":"2.0","id":0,"method":"initialize","params":{}}';
		console.log(await fetch(url, { method: "POST", body }).then(r => r.json()).then(() => "reads", () => "throws"));
	}`
	cases, args := framings(), []string{"--input-type=module", "--eval", script}
	for _, c := range cases {
		f, _ := startFake(t, nil, framed("*", c.frame))
		args = append(args, f.url)
	}
	output, err := exec.Command("node", args...).Output()
	outcomes := strings.Fields(string(output))
	if err != nil || len(outcomes) != len(cases) {
		t.Fatalf("%v\n%s", err, output)
	}
	for i, c := range cases {
		if failed := len(c.want) > 0 && strings.HasPrefix(c.want[0], "fail"); failed != (outcomes[i] == "throws") {
			t.Errorf("%s: Node %s, and the findings are %q", c.name, outcomes[i], c.want)
		}
	}
}
