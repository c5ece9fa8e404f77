package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/match"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/rules"
)

// Waiver is a suppression as a policy spells it. It waives the findings that match all of its selectors.
type Waiver struct {
	Rule, Server, Fingerprint string
	Reason, Expires           string
}

// Suppression is a waiver that remembers whether it was used.
type Suppression struct {
	Waiver
	used atomic.Bool
}

// Today is the date against which waivers expire: that of --now, or else the current one in UTC.
func Today(now string) (string, error) {
	if now == "" {
		return time.Now().UTC().Format(time.DateOnly), nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if moment, err := time.Parse(layout, now); err == nil {
			return moment.UTC().Format(time.DateOnly), nil
		}
	}
	return "", fmt.Errorf("--now: %q is not a date like 2026-01-31", now)
}

// Check says what a waiver lacks.
func (w Waiver) Check() error {
	_, dateErr := time.Parse(time.DateOnly, w.Expires)
	fingerprintErr := checkFingerprint(w.Fingerprint)
	switch {
	case w.Rule == "" && w.Server == "" && w.Fingerprint == "":
		return errors.New("a suppression needs a rule, a server or a fingerprint")
	case fingerprintErr != nil:
		return fingerprintErr
	case strings.TrimSpace(w.Reason) == "":
		return errors.New("a suppression needs a reason")
	case dateErr != nil:
		return errors.New("a suppression needs expires, a date like 2026-01-31")
	}
	return nil
}

var fingerprintForm = text.Pattern(`^sha256:[0-9a-f]{64}$`)

func checkFingerprint(fingerprint string) error {
	if fingerprint != "" && !fingerprintForm().MatchString(fingerprint) {
		return errors.New("a fingerprint is sha256: and 64 hex digits, as in the finding")
	}
	return nil
}

// Selectors names a waiver in a message.
func (w Waiver) Selectors() string {
	return strings.Join(slices.DeleteFunc([]string{w.Rule, w.Server, w.Fingerprint}, func(s string) bool { return s == "" }), ", ")
}

// Expired relies on YYYY-MM-DD sorting as text.
func (w Waiver) Expired(today string) bool { return today > w.Expires }

// Matches takes a nil server for the finding of a config file.
func (w Waiver) Matches(f *record.Finding, server *record.Server) bool {
	return (w.Rule == "" || match.Match(f.ID, w.Rule)) &&
		(w.Fingerprint == "" || w.Fingerprint == f.Fingerprint) &&
		(w.Server == "" || server != nil && (w.Server == server.Name || match.Match(server.Name, w.Server)))
}

// suppress gives a finding the matching waiver that lasts longest.
func (p *Policy) suppress(f *record.Finding, server *record.Server, today string) {
	for _, s := range p.Suppressions {
		if s.Expired(today) || !s.Matches(f, server) {
			continue
		}
		s.used.Store(true)
		if f.Suppression == nil || s.Expires > f.Suppression.Expires {
			f.Suppression = &record.Suppression{Reason: s.Reason, Expires: s.Expires}
		}
	}
}

// Notices reports the suppressions that did nothing.
func (p *Policy) Notices(today string, whole bool) []string {
	var notices []string
	for i, s := range p.Suppressions {
		label := fmt.Sprintf("suppression %d (%s)", i+1, s.Selectors())
		switch {
		case s.Expired(today):
			notices = append(notices, label+" expired after "+s.Expires+", and no longer applies")
		case s.used.Load():
		case whole:
			notices = append(notices, label+" is unused: it matches no finding")
		default:
			notices = append(notices, label+" is unused in this part of the plan")
		}
	}
	return notices
}

// WaivesOutage reports whether every fault that prevents probing has a waiver that picks this server out.
// One for a rule alone, or for every server, would also hide the next outage.
func (p *Policy) WaivesOutage(findings []record.Finding, server *record.Server, today string) (waived bool) {
	for i := range findings {
		f := &findings[i]
		if !rules.Blocking(f.ID) {
			continue
		}
		waived = slices.ContainsFunc(p.Suppressions, func(s *Suppression) bool {
			return (s.Fingerprint != "" || strings.Trim(s.Server, "*?") != "") && !s.Expired(today) && s.Matches(f, server)
		})
		if !waived {
			return false
		}
	}
	return waived
}
