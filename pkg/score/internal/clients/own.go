package clients

import (
	"fmt"
	"slices"
	"strings"

	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/rules"
)

// ownFindings reports a tool that the config's own client drops or renames.
func ownFindings(s *record.Server, client record.ClientName, limit *Limit, b breach, found []record.Finding) []record.Finding {
	id := rules.ClientToolID
	switch {
	case b.count == 0:
		return nil
	case limit.test.prefixed && limit.Confidence != weak:
		id = rules.ClientNameID
	case limit.Verdict != blocked:
		return nil
	}
	tool := s.Probe.Tools[b.first]
	alreadyReported := slices.ContainsFunc(found, func(f record.Finding) bool {
		return f.Evidence.Tool == tool.NameDigest && f.Severity != record.SeverityInfo
	})
	if id == rules.ClientToolID && alreadyReported {
		return nil
	}
	first := fmt.Sprintf("the tool at index %d (--record-names gives the name)", b.first)
	if tool.Name != "" {
		first = fmt.Sprintf("the tool %q", tool.Name)
	}
	message := fmt.Sprintf("%s for %s, starting with %s. %s", b.message, client.Title(), first, strings.TrimSuffix(limit.Text, "."))
	return []record.Finding{rules.Report(id, s, limit.ID, message, record.Evidence{Tool: tool.NameDigest, Count: b.count})}
}

// toolCap is the limit on the number of tools in a config's client, if it has one.
func toolCap(source *record.Source) (record.ClientName, *Limit) {
	client := ownClients[source.Client]
	for i, limit := range limits() {
		if limit.test.mostTools > 0 && slices.Contains(limit.clients, client) {
			return client, &limits()[i]
		}
	}
	return "", nil
}

// CapsTools reports whether a config's client limits the tools of all its servers together.
func CapsTools(source *record.Source) bool {
	_, limit := toolCap(source)
	return limit != nil
}

// JudgeTotal holds the tools of a config's servers to its client's cap.
func JudgeTotal(source *record.Source, tools int) []record.Finding {
	client, limit := toolCap(source)
	if limit == nil || tools <= limit.test.mostTools {
		return nil
	}
	message := fmt.Sprintf("the config's servers have %d tools in all, over the %d of %s", tools, limit.test.mostTools, client.Title())
	file := &record.Server{Source: &record.Location{Path: source.Path}}
	return []record.Finding{rules.Report(rules.ClientCountID, file, "", message, record.Evidence{Count: tools})}
}
