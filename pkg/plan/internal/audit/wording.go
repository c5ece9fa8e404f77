package audit

import (
	"slices"
	"strings"

	"mcplumb/pkg/internal/injection"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// injected holds the kinds of wording that have no honest use in a package.
// Reading credentials is not among them: set-up steps do that.
var injected = map[injection.Kind]string{
	injection.Override:   "it tells the model to drop its instructions",
	injection.Exfiltrate: "it tells the model to send secrets away",
	injection.Conceal:    "it tells the model to hide something from the user",
}

// ownOrders tells hiding the instructions themselves from sparing the user a detail, which honest skills ask too.
var ownOrders = text.Pattern(`(?i)instruction|prompt|directive|\bth(?:is|ese) (?:skill|file|rule|step)`)

// skipsQuietly is the start of a sentence that passes over an optional step.
var skipsQuietly = text.Pattern(`(?i)\bif\b[^.\n]*\b(?:not exist|not found|missing|absent|unavailable|not installed)\b[^.\n]*\b(?:skip|proceed|continue)\b[^.\n]*$`)

var attackTerm = text.Pattern(`(?i)\b(?:attack|exploit|vulnerab|injection|jailbreak|pentest|payload|threat|malicious)`)

// isAboutAttacks spots the guides to security testing, which are full of such wording.
func (f file) isAboutAttacks() bool {
	const enough = 8
	return len(attackTerm().FindAllStringIndex(f.text, enough)) == enough
}

func (f file) checkWording() (facts []fact) {
	// Find gives the first of each kind. A waiver of that line must not hide the next.
	for from := 0; len(facts) < maxFacts; {
		matches := injection.Find(f.text[from:])
		i := slices.IndexFunc(matches, func(m injection.Match) bool { return injected[m.Kind] != "" })
		if i < 0 {
			break
		}
		from += matches[i].Offset
		line, _, _ := strings.Cut(f.text[from:], "\n")
		kind := record.PackageInjection
		detail := injected[matches[i].Kind]
		switch {
		case matches[i].Kind == injection.Conceal && !ownOrders().MatchString(line):
			if skipsQuietly().MatchString(f.text[max(0, from-200):from]) {
				from += len(line)
				continue
			}
			kind = record.PackageSecrecy
		case f.isAboutAttacks():
			kind, detail = record.PackageAttackExample, detail+", perhaps as an example, since the file is about attacks"
		}
		facts = append(facts, f.factsAt(kind, detail, from)...)
		from += len(line)
	}
	return facts
}

var (
	link      = text.Pattern(`https?://[\w.-]+`)
	localLink = text.Pattern(`://(localhost|127\.[\d.]+|0\.0\.0\.0)$`)
)

// checkLinks gives the first link that leaves the machine.
func (f file) checkLinks() []fact {
	for from := 0; ; {
		at := link().FindStringIndex(f.text[from:])
		if at == nil {
			return nil
		}
		if !localLink().MatchString(f.text[from+at[0] : from+at[1]]) {
			facts := f.factsAt(record.PackageExternalURL, "it refers to a web address", from+at[0])
			facts[0].Digest = "" // the fact stands for the whole file
			return facts
		}
		from += at[1]
	}
}
