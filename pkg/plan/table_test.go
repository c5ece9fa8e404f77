package plan_test

import (
	"encoding/csv"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/plan"
)

func TestSheetsAsPeopleSaveThem(t *testing.T) {
	for name, sheet := range map[string]string{
		"semicolons":        "\ufeffName;URL;Token\r\na;https://a.test;hunter2\r\n;https://b.test;\r\n",
		"a separator line":  "sep=;\nname;url\na;https://a.test\n;https://b.test",
		"tabs":              "Token\tServer URL\tName\nhunter2\thttps://a.test\ta\n\thttps://b.test\t\n",
		"a title":           "Servers: third quarter,,\n,,\nname,url,token\na,https://a.test,hunter2\n,,\n,https://b.test\n",
		"quotes and spaces": "\"Name\", \"URL\", \"Notes\"\n\"a\", \" https://a.test \", \"one\nhunter2\"\n\"\", \"https://b.test\"\n",
		"numbered rows":     "Rank,Name,URL\n#1,a,https://a.test\n#2,,https://b.test\n#,c,https://c.test\n",
		"two sheets":        "name,url\na,https://a.test\n# hunter2\nname,url\n,https://b.test\n",
	} {
		project(t, files{"fleet.csv": sheet, "fleet.txt": sheet})
		for _, argument := range []string{"fleet.csv", "fleet.txt", "-"} {
			got := run(t, arguments(argument), sheet)
			if want := []string{"a auto https://a.test", "b.test auto https://b.test"}; got.err != nil || !slices.Equal(got.outlines(), want) || strings.Contains(got.stdout, "hunter2") {
				t.Errorf("%s in %s: got %q and %q", name, argument, got.outlines(), got.messages())
			}
		}
	}
}

func TestBadRowIsNamedAndNeverPlanned(t *testing.T) {
	const header = "name,url\n"
	for text, want := range map[string]string{
		header + "hunter2,\n":                      ":2:1: the row has no URL",
		header + "a,https://a.test/x,hunter2\n":    ":2:1: the row has more cells",
		header + "a,https://a.test hunter2\n":      ":2:1: the url cell",
		header + "a,hunter2\"\n":                   ":2:1: not a valid row",
		"url,URL\nhttps://a.test,hunter2\n":        ":1:1: two columns",
		"https://a.test/mcp,hunter2\n":             ":1:1: neither a URL",
		"https://a.test/mcp\thunter2\n":            ":1:1: neither a URL",
		"https://a.test/mcp,hunter2@a\n":           ":1:1: neither a URL",
		"https://a.test;hunter2\n":                 ":1:1: neither a URL",
		"hunter2,https://a.test\n":                 ":1:1: neither a URL",
		"token:hunter2\n":                          ":1:1: neither a URL",
		"name,address\nhunter2,https://a.test/x\n": `a header row with a "url" column`,
	} {
		project(t, files{"fleet": text})
		for _, argument := range []string{"fleet", "-"} {
			got := run(t, arguments(argument), text)
			if got.err == nil || len(got.servers) > 0 || !strings.Contains(got.stderr, want) || strings.Contains(got.stdout+got.stderr, "hunter2") {
				t.Errorf("%q in %s: got %q and %q", text, argument, got.outlines(), got.stderr)
			}
		}
	}
}

func TestAnyWrittenSheetIsReadBack(t *testing.T) {
	pieces := []string{"a", ",", ";", `"`, "é", "|", " b"}
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		cell := func() string { return "x" + pieces[random.IntN(len(pieces))] + pieces[random.IntN(len(pieces))] + "x" }
		rows := [][]string{{"Notes", "Name", "URL"}, {cell() + "\n", cell(), "https://a.test/mcp"}}
		var sheet strings.Builder
		writer := csv.NewWriter(&sheet)
		writer.Comma, writer.UseCRLF = []rune(",;\t|")[seed%4], seed%3 == 0
		if err := writer.WriteAll(rows); err != nil {
			t.Fatal(err)
		}
		if got := mustRun(t, plan.Options{}, sheet.String()).servers; len(got) != 1 || got[0].Name != rows[1][1] || got[0].Plan.URL != rows[1][2] {
			t.Errorf("%q: got %+v", sheet.String(), got[0])
		}
	}
}
