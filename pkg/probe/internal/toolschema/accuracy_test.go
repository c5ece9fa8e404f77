//go:build interop

package toolschema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/internal/wire/shape"
	"mcplumb/pkg/record"
)

type outputCase struct {
	Schema   json.RawMessage   `json:"schema"`
	Contents []json.RawMessage `json:"contents"`
	// written is how many of the contents come from the file. The rest are mutations of its strings.
	written int
}

// TestOutputAccuracy holds Validate to the real clients. A result that it leaves unchecked agrees with neither verdict.
func TestOutputAccuracy(t *testing.T) {
	if os.Getenv("ACCURACY") == "" {
		t.Skip("make accuracy runs this")
	}
	servers := filepath.Dir(testkit.NodeServerPath(t))
	cases := readOutputCases(t, filepath.Join(servers, "../outputs.tsv"))
	input, _ := json.Marshal(cases)
	node := exec.Command("node", filepath.Join(servers, "validate.mjs"))
	node.Stdin, node.Stderr = bytes.NewReader(input), os.Stderr
	output, err := node.Output()
	var verdicts map[string][][]bool
	if err != nil || json.Unmarshal(output, &verdicts) != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for _, client := range []string{"1.x", "2.x"} {
		agreed, all := map[string]int{}, map[string]int{}
		for i, c := range cases {
			schema := gjson.ParseBytes(c.Schema)
			refused := slices.Contains(CheckOutput(schema, shape.Place{Report: func(shape.Place) {}}), record.TraitOutputUncompilable)
			for j, content := range c.Contents {
				set := map[bool]string{true: "written", false: "mutated"}[j < c.written]
				err := Validate(schema, gjson.ParseBytes(content), client == "2.x")
				if all[set]++; verdicts[client][i][j] == (err == nil && !refused) && (err != ErrUnchecked || refused) {
					agreed[set]++
				} else {
					t.Logf("%s accepts %s for %s: %v; here: %v", client, content, c.Schema, verdicts[client][i][j], err)
				}
			}
		}
		for _, set := range []string{"written", "mutated"} {
			fmt.Printf("Output validation agrees with TypeScript %s on %d of %d %s pairs\n", client, agreed[set], all[set], set)
			if least := map[string]int{"1.x": 98, "2.x": 95}[client]; all[set] == 0 || 100*agreed[set] < least*all[set] {
				t.Errorf("that is fewer than %d in 100", least)
			}
		}
	}
}

func readOutputCases(t *testing.T, path string) (cases []outputCase) {
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for line := range strings.Lines(string(file)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		columns := strings.Split(strings.TrimSpace(line), "\t")
		members := append([]string{`"type":"object"`, `"properties":{"v":` + columns[0] + "}"}, columns[2:]...)
		c := outputCase{Schema: json.RawMessage("{" + strings.Join(members, ",") + "}")}
		values := gjson.Parse(columns[1]).Array()
		for _, value := range values {
			c.Contents = append(c.Contents, json.RawMessage(`{"v":`+value.Raw+"}"))
		}
		c.written = len(values)
		for _, value := range slices.Repeat(values, 5) {
			if value.Type == gjson.String && (strings.Contains(columns[0], "format") || strings.Contains(columns[0], "pattern")) {
				mutated, _ := json.Marshal(map[string]string{"v": mutate(random, value.Str)})
				c.Contents = append(c.Contents, mutated)
			}
		}
		cases = append(cases, c)
	}
	return cases
}

// mutate inserts, replaces or removes one character.
func mutate(random *rand.Rand, s string) string {
	runes, alphabet := []rune(s), []rune("0123569aZT.:-+/@%_~#?[]{}*\\\" \né")
	at := random.IntN(len(runes) + 1)
	added := []rune{alphabet[random.IntN(len(alphabet))]}
	edit := random.IntN(3)
	return string(slices.Concat(runes[:at], added[:min(1, 2-edit)], runes[min(at+min(edit, 1), len(runes)):]))
}
