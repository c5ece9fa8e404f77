package rules

import (
	"cmp"
	"fmt"

	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

func consentRules() []Rule {
	return []Rule{{
		ID: remote + "url.invalid", Severity: fail, Clients: unsure, Blocking: true, parts: parts{spec.PartNetworkSafety},
		Summary:  "The URL breaks the URL policy",
		Why:      "The server was not contacted, so nothing is known about it.",
		Fix:      "Use an absolute https URL with a host name, and pass any secret as a ${VAR} reference.",
		Example:  "https://user:password@mcp.example.com/mcp",
		Citation: legacySpec + "basic/transports#streamable-http",
		server: func(s *record.Server) []hit {
			// A host that a variable decides is a valid entry, until a stage is to contact it.
			if r := s.Plan.Refusal; r != nil && r.Reason != record.RefusedURLVariable {
				return urlRefusal(r)
			}
			return nil
		},
		seen: refusals(urlRefusal),
	}, {
		ID: remote + "network_not_approved", Severity: fail, Clients: unsure, Blocking: true, parts: parts{spec.PartNetworkSafety},
		Summary:  "Contacting the server was not allowed",
		Why:      "The server was not contacted, so nothing is known about it.",
		Fix:      "Review the plan, then give the flag to both probe and sse-observe.",
		Example:  "plan URL | probe | score",
		Citation: securityAdvice,
		seen: refusedFor(refusalHits{
			record.RefusedNetwork:  needs("--allow-network", "a remote server"),
			record.RefusedLoopback: needs("--allow-local-network", "a loopback address"),
			record.RefusedPrivate:  needs("--allow-cidr", "a private or reserved address"),
		}),
	}, {
		ID: "mcp.network.address_forbidden", Severity: fail, Clients: unsure, Blocking: true, parts: parts{spec.PartNetworkSafety},
		Summary:  "The host resolves to a forbidden address",
		Why:      "Link-local, cloud-metadata and multicast addresses are how a config attacks the machine that reads it.",
		Fix:      "Correct the host name or its DNS records. No flag allows these addresses.",
		Example:  "A name with an A record of 169.254.169.254",
		Citation: securityAdvice,
		seen:     refusedFor(refusalHits{record.RefusedForbidden: {message: "a DNS answer for the host is an address that can never be allowed"}}),
	}, {
		ID: "mcp.exec.not_approved", Severity: fail, Clients: unsure, Blocking: true,
		Summary:  "Starting the server was not allowed",
		Why:      "The command was not run, so nothing is known about it.",
		Fix:      "Review the command in the plan, then give --allow-exec to probe.",
		Example:  "plan -- my-server | probe | score",
		Citation: securityAdvice,
		seen:     refusedFor(refusalHits{record.RefusedExec: {message: "starting a command needs --allow-exec", evidence: record.Evidence{Flag: "--allow-exec"}}}),
	}, {
		ID: "mcp.credential.unavailable", Severity: fail, Clients: unsure, Blocking: true, parts: parts{spec.PartAuthorization},
		Summary:  "A configured credential could not be used",
		Why:      "The server could not be checked as its real clients use it.",
		Fix:      "See that the variable is set, and give the flag to both probe and sse-observe.",
		Example:  "A header with ${TOKEN}, and no --allow-env TOKEN",
		Citation: legacySpec + "basic/authorization",
		seen: func(v *view) (hits []hit) {
			for _, visit := range v.visits {
				if visit.Credential != nil && visit.Credential.Withheld != nil {
					hits = append(hits, v.credentialRefusal(visit.Credential.Withheld)...)
				}
			}
			return append(hits, refusals(v.credentialRefusal)(v)...)
		},
	}}
}

func refusals(check func(*record.Refusal) []hit) func(*view) []hit {
	return func(v *view) (hits []hit) {
		for _, visit := range v.visits {
			if visit.Refusal != nil {
				hits = append(hits, check(visit.Refusal)...)
			}
		}
		return hits
	}
}

type refusalHits map[record.RefusalReason]hit

func refusedFor(known refusalHits) func(*view) []hit {
	return refusals(func(r *record.Refusal) []hit {
		if h, found := known[r.Reason]; found {
			return []hit{h}
		}
		return nil
	})
}

func needs(flag, what string) hit {
	return hit{
		message: "contacting " + what + " needs " + flag, evidence: record.Evidence{Flag: flag},
		fix: "Review the plan, then give " + flag + " to both probe and sse-observe.",
	}
}

func urlRefusal(r *record.Refusal) []hit {
	refusal := func(message, flag, fix string) []hit {
		return []hit{{message: message, fix: fix, evidence: record.Evidence{Flag: flag}}}
	}
	const publicOrSecret = "Pass --keep-url to plan if it is public. If it is secret, write ${VAR} in its place, or keep the URL in a config file and pass --allow-config-secrets."
	switch r.Reason {
	case record.RefusedURLSyntax:
		return refusal("the URL is not an absolute http or https URL", "", "")
	case record.RefusedURLUserinfo:
		return refusal("the URL holds credentials", "", "Move them to a header: --header 'Authorization: Bearer ${TOKEN}'.")
	case record.RefusedURLFragment:
		return refusal("the URL has a fragment", "", "Remove the # and what follows it.")
	case record.RefusedURLQuery:
		return refusal("the URL has a query, which counts as a secret without --keep-url", "--keep-url", publicOrSecret)
	case record.RefusedURLPathKey:
		return refusal("the URL's path looks as if it holds a key, which counts as a secret without --keep-url", "--keep-url", publicOrSecret)
	case record.RefusedURLLiteral:
		return refusal("the URL's host is an IP literal outside --allow-cidr", "--allow-cidr",
			"Use a host name, or write the address in its usual form and allow its range. Link-local and cloud-metadata addresses can never be allowed.")
	case record.RefusedURLPlainHTTP:
		return refusal("the URL is plain http, off loopback and outside --allow-cidr", "--allow-cidr", "Use https, or allow the server's private range.")
	case record.RefusedURLVariable:
		name := cmp.Or(r.Variable, "NAME")
		return refusal("the variable "+name+" decides the URL's scheme, host or port", "--expand-env",
			"Set it and pass --expand-env "+name+" to plan, so that the plan shows the real destination.")
	}
	return nil
}

func (v *view) credentialRefusal(r *record.Refusal) []hit {
	h := hit{subject: r.Variable, evidence: record.Evidence{Member: r.Variable}}
	switch r.Reason {
	case record.RefusedVariable:
		h.message, h.evidence.Flag = fmt.Sprintf("the variable %[1]s needs --allow-env %[1]s for this server", r.Variable), "--allow-env"
	case record.RefusedVariableUnbound:
		consent := planning.SignInConsent(cmp.Or(v.Plan.OAuth, new(record.OAuthClient)))
		h.message, h.evidence.Flag = "signing in needs "+consent+", with the issuer's origin", "--allow-env"
	case record.RefusedLogin:
		h.message, h.evidence.Flag = "signing in needs --allow-login, or a --token-file that holds this server's sign-in", "--allow-login"
		h.fix = "Run mcplumb with --login. In a pipeline, give probe --allow-login, and both probe and sse-observe the same --token-file."
	case record.RefusedClientKey:
		h.message = "the variable " + r.Variable + " holds no private key that can sign"
		h.fix = "Set it to the key itself, and not to a file's name: an unencrypted RSA, ECDSA or Ed25519 key, as PEM or a JWK."
	case record.RefusedVariableUnset:
		h.message = "the variable " + r.Variable + " is not set"
	case record.RefusedVariableEmpty:
		h.message = "the variable " + r.Variable + " is empty"
	case record.RefusedHeader:
		h.message, h.fix = "a header holds a line break or another control character", "Remove it. A value read from a file often ends in a newline."
	case record.RefusedSecrets:
		h.message, h.evidence.Flag = "a secret that is written in the config needs --allow-config-secrets", "--allow-config-secrets"
		h.fix = "Give the flag to both probe and sse-observe, or replace the secret with a variable."
	case record.RefusedConfigChanged:
		h.message, h.fix = "the config's entry is no longer the one that was planned, so its secret was not used", "Run plan again, from the folder in which the server is checked."
	default:
		return nil
	}
	return []hit{h}
}
