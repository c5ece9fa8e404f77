// Package planning works out what follows from a plan: its traffic, the
// consent it needs, its risk and its digest. plan does so first, and the acting
// stages do it again, because records are untrusted.
//
// The work goes one way: resolve turns a plan's templates into the process that
// would run, [Risks] assesses that, and [Derive] grades it and writes the digest.
package planning

import (
	"net/netip"
	"slices"
	"strings"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/secret"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/record"
)

// Derive recomputes every derived member of s.Plan from the others. It may be
// called concurrently on different servers.
func Derive(s *record.Server) {
	p := &s.Plan
	p.Refusal, p.NetworkClass, p.RequestCeiling = nil, "", 0
	p.ProbeMethods, p.ApprovalRequirements, p.RiskReasons = []string{}, []string{}, []string{}
	p.RiskLevel, p.Decision = record.RiskLow, record.DecisionAllow
	if p.Active() {
		deriveActive(s)
	}
	p.Digest = serverDigest(s)
}

func deriveActive(s *record.Server) {
	p := &s.Plan
	p.RiskReasons = Risks(p)
	p.RiskLevel, p.Decision = grade(s)
	var consents []string
	switch {
	case p.Decision == record.DecisionDeny:
		p.Refusal = &record.Refusal{Reason: record.RefusedDenied}
	case p.Remote():
		consents = deriveRemote(s)
	case p.Transport != record.TransportStdio || p.Command == "":
		p.Refusal = &record.Refusal{Reason: record.RefusedNoCommand}
	default:
		consents = append([]string{"--allow-exec"}, secretConsents(p, "")...)
	}
	if len(p.Calls) > 0 || p.CallReadOnly {
		consents = append(consents, "--allow-calls")
	}
	if p.Refusal == nil {
		p.ApprovalRequirements = consents
		p.ProbeMethods, p.RequestCeiling = spec.Traffic(p)
		addSignIn(p)
		addTrials(p)
	}
}

func deriveRemote(s *record.Server) (consents []string) {
	p := &s.Plan
	u, reason := address.ParsePlanned(p.URL)
	if reason == record.RefusedURLVariable {
		p.NetworkClass, p.Refusal = record.NetworkUnresolved, &record.Refusal{Reason: reason, Variable: firstVariable(p.URL)}
		return nil
	} else if reason != "" {
		p.NetworkClass, p.Refusal = record.NetworkInvalid, &record.Refusal{Reason: reason}
		return nil
	}
	p.NetworkClass = u.Class()
	if reason := undeclaredSecret(s); reason != "" {
		p.Refusal = &record.Refusal{Reason: reason}
	}
	consents = []string{"--allow-network"}
	switch {
	case u.Loopback:
		consents = append(consents, "--allow-local-network")
	case u.Literal.IsValid():
		consents = append(consents, "--allow-cidr "+netip.PrefixFrom(u.Literal, u.Literal.BitLen()).String())
	case u.Scheme == "http":
		consents = append(consents, "--allow-cidr PREFIX")
	}
	return append(consents, secretConsents(p, "="+u.Scheme+"://"+strings.ToLower(u.Host))...)
}

// undeclaredSecret finds a query or a key in the path that is neither a
// reference, nor public, nor waiting in a config file.
func undeclaredSecret(s *record.Server) record.RefusalReason {
	p := &s.Plan
	public := p.KeepURL || len(p.Expanded) > 0
	inFile := s.Source != nil && s.Source.Path != "" && s.Source.Path != record.UnnamedFile && slices.Contains(p.Withheld, "url")
	undeclared := func(url string) bool {
		return strings.Contains(url, template.Mask) && !inFile && !p.KeepURL || !public && secret.URL(url, false).Text != url
	}
	path, query, _ := strings.Cut(p.URL, "?")
	switch {
	case query != "" && undeclared("https://host?"+query):
		return record.RefusedURLQuery
	case undeclared(path):
		return record.RefusedURLPathKey
	}
	return ""
}

func secretConsents(p *record.Plan, binding string) []string {
	var consents []string
	names := Variables(p)
	for _, reference := range CallReferences(p) {
		if !reference.HasDefault {
			names = append(names, reference.Name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		consents = append(consents, "--allow-env "+name+binding)
	}
	if len(p.Withheld) > 0 {
		consents = append(consents, "--allow-config-secrets")
	}
	return consents
}
