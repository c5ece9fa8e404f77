package sign

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
)

// clockSkew is how far ahead of this machine the observer's clock may be.
const clockSkew = 5 * time.Minute

// demands are what sign verify asks of an authentic statement.
type demands struct {
	opts   VerifyOptions
	maxAge time.Duration
	files  []resource
}

func newDemands(opts VerifyOptions) (*demands, error) {
	d := &demands{opts: opts}
	if opts.MaxAge != "" {
		var ok bool
		if d.maxAge, ok = parseAge(opts.MaxAge); !ok {
			return nil, fmt.Errorf("--max-age: %q is not a positive age such as 90m, 12h or 7d", opts.MaxAge)
		}
	}
	for _, path := range opts.Subjects {
		file, err := describeFile(path)
		if err != nil {
			return nil, err
		}
		d.files = append(d.files, file)
	}
	return d, nil
}

// parseAge reads a Go duration, which may start with a number of days.
func parseAge(age string) (time.Duration, bool) {
	const century = 100 * 365 * 24 * time.Hour
	days, rest, hasDays := strings.Cut(age, "d")
	if !hasDays {
		days, rest = "0", age
	} else if rest == "" {
		rest = "0"
	}
	hours, daysErr := time.ParseDuration(days + "h")
	remainder, restErr := time.ParseDuration(rest)
	if daysErr != nil || restErr != nil || strings.Trim(days, "0123456789.") != "" || remainder < 0 {
		return 0, false
	}
	total := min(hours, century/24)*24 + min(remainder, century)
	return total, total > 0
}

// unmetBy names each demand that the statement does not meet, and why.
func (d *demands) unmetBy(claim *statement, gaps []record.Gap) []string {
	var unmet []string
	note := func(demanded bool, flag, cause string) {
		if demanded && cause != "" {
			unmet = append(unmet, flag+": "+cause)
		}
	}
	note(d.opts.RequirePass, "--require-pass", whyNoPass(claim.Predicate.Verdict))
	note(d.opts.RequireCoverage, "--require-coverage", whyNotCovered(claim.Predicate, gaps))
	note(d.opts.RequireWhole && claim.Predicate.Partial, "--require-whole", "the signed stream is partial")
	note(d.maxAge > 0, "--max-age", d.whyStale(claim.Predicate.OldestObservation))
	signed := slices.Concat(claim.Subjects, claim.Predicate.Configs)
	for _, file := range d.files {
		note(true, "--subject", whyNotSigned(file, signed))
	}
	return unmet
}

func whyNoPass(signed *outcome) string {
	switch {
	case signed == nil:
		return "the stream was signed without a verdict from score"
	case signed.Gate != record.StatusPass:
		return "the gate failed"
	case signed.PlanOnly:
		return "the run was plan-only, so no server was checked"
	case signed.Judged == 0:
		return "no server was checked"
	}
	return ""
}

func whyNotCovered(p predicate, gaps []record.Gap) string {
	switch {
	case p.Verdict != nil && p.Verdict.PlanOnly:
		return "the run was plan-only, so no server was checked"
	case len(gaps) > 0:
		var words []string
		for _, gap := range gaps {
			words = append(words, verdict.GapWords(gap))
		}
		return "not checked: " + strings.Join(words, ", ")
	case p.Servers == 0 || p.Verdict != nil && p.Verdict.Judged == 0:
		return "no server was checked"
	}
	return ""
}

func (d *demands) whyStale(oldest time.Time) string {
	switch age := time.Since(oldest); {
	case oldest.IsZero():
		return "the stream has no observation, or one without a date"
	case age < -clockSkew:
		return "the oldest observation lies in the future, at " + oldest.Format(time.RFC3339)
	case age > d.maxAge:
		return "the oldest observation, at " + oldest.Format(time.RFC3339) + ", is older than " + d.opts.MaxAge
	}
	return ""
}

// whyNotSigned compares a file with its namesakes, so that one signed file
// cannot stand in for another. A file that was renamed may match any.
func whyNotSigned(file resource, signed []resource) string {
	sameContent := func(r resource) bool { return r.Digest == file.Digest }
	for _, name := range []func(string) string{filepath.Clean, filepath.Base} {
		namesakes := slices.DeleteFunc(slices.Clone(signed), func(r resource) bool { return name(r.Name) != name(file.Name) })
		if len(namesakes) > 0 && !slices.ContainsFunc(namesakes, sameContent) {
			return file.Name + " has changed since it was signed"
		}
	}
	if !slices.ContainsFunc(signed, sameContent) {
		return file.Name + " is not among the files that were signed"
	}
	return ""
}
