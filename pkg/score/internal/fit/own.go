package fit

import (
	"fmt"
	"slices"
	"strings"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/rules"
)

// ownFindings reports a tool that the config's own client drops or renames.
func ownFindings(s *record.Server, client *clients.Client, b clients.Breach, found []record.Finding) []record.Finding {
	id := rules.ClientToolID
	switch {
	case b.Count == 0:
		return nil
	case b.Prefixed && !b.Weak():
		id = rules.ClientNameID
	case b.Verdict != blocked:
		return nil
	}
	tool := s.Probe.Tools[b.First]
	alreadyReported := slices.ContainsFunc(found, func(f record.Finding) bool {
		return f.Evidence.Tool == tool.NameDigest && f.Severity != record.SeverityInfo
	})
	if id == rules.ClientToolID && alreadyReported {
		return nil
	}
	first := fmt.Sprintf("the tool at index %d (--record-names gives the name)", b.First)
	if tool.Name != "" {
		first = fmt.Sprintf("the tool %q", tool.Name)
	}
	message := fmt.Sprintf("%s for %s, starting with %s. %s", b.Reason.Message, client.Title, first, strings.TrimSuffix(b.Text, "."))
	return []record.Finding{rules.Report(id, s, b.ID, message, record.Evidence{Tool: tool.NameDigest, Count: b.Count})}
}

// JudgeTotal holds the tools of a config's servers to its client's cap.
func JudgeTotal(source *record.Source, tools int) []record.Finding {
	client := clients.Owner(source.Client)
	most := client.MostTools()
	if most == 0 || tools <= most {
		return nil
	}
	message := fmt.Sprintf("the config's servers have %d tools in all, over the %d of %s", tools, most, client.Title)
	file := &record.Server{Source: &record.Location{Path: source.Path}}
	return []record.Finding{rules.Report(rules.ClientCountID, file, "", message, record.Evidence{Count: tools})}
}
