package score

import "testing"

func TestMetrics(t *testing.T) {
	capture := captureOf(healthy("a", streamRefused), healthy("b", streamRefused), healthy("c", badSession), healthy("d"))
	scored := run(t, Options{}, capture)
	measure := func(labels, flags, input string) result {
		return shell(t, `score metrics --labels "$LABELS" `+flags+` <"$INPUT"`, "LABELS="+saved(t, "labels.yaml", labels), "INPUT="+saved(t, "run.ndjson", input))
	}
	ofC := find(scored.scores[2].Findings, sessionID).Fingerprint
	partial := "labels:\n- {rule: " + getStatusID + ", server: a, real: true}\n- {rule: " + getStatusID + ", server: b, real: false}\n"
	labels := partial + "- {rule: " + sessionID + ", fingerprint: " + ofC + ", real: true}\n" +
		"- {rule: " + sessionID + ", server: d, real: true}\n- {rule: " + getStatusID + ", server: d, real: true}\n- {rule: mcp.tls.*, real: false}\n"

	const counts = `"recall":0.5,"falsePositiveShare":0.3333333333333333,"truePositives":2,"falsePositives":1,"falseNegatives":2,"missed":[{"rule":"` + sessionID + `","server":"d"`
	measure(labels, "--min-precision 0.66 --min-recall 0.5", scored.stdout).expect(t, 0, `"precision":0.666`, counts)
	measure(labels, "", scored.stdout+scored.stdout).expect(t, 0, counts)
	measure(labels, "--min-precision 0.7 --min-recall 0.6", scored.stdout).expect(t, 1, counts, "below --min-precision 0.7", "recall is 0.5")
	measure("labels: []", "--min-precision 0", run(t, Options{}, captureOf(healthy("d"))).stdout).expect(t, 1, `"precision":null`, "nothing to measure")

	measure(partial, "", scored.stdout).expect(t, 2, "no label for {rule: "+sessionID, ofC)
	measure(labels+"- {rule: '*', server: a, real: false}", "", scored.stdout).expect(t, 2, "labels.yaml:8: this label and that of line 2 disagree")
	measure(labels, "", capture).expect(t, 2, "through score first")
	measure(labels, "", scored.stdout[:len(scored.stdout)/2]).expect(t, 2)
	measure(labels, "", "").expect(t, 2)
	measure(labels, "--min-recall 90", scored.stdout).expect(t, 2, "from 0 to 1")
	for content, want := range map[string]string{
		"":                                  "needs the key labels",
		"labels:\n- {rule: x}":              "labels.yaml:2: a label needs",
		"labels:\n- {rule: x, reall: true}": "unknown key",
		"labels:\n- {rule: x, real: true, fingerprint: abc}": "64 hex digits",
	} {
		measure(content, "", scored.stdout).expect(t, 2, want)
	}
}
