package rules

import (
	"slices"
	"testing"

	"mcplumb/pkg/record"
)

func TestDeploymentFaultsFromFacts(t *testing.T) {
	answered := record.Exchange{Status: 200, Media: record.MediaJSON, Reply: record.ReplyResult}
	trials := func(second, after record.Exchange) func(*record.Era) {
		return func(e *record.Era) {
			e.Trials = map[record.Trial]*record.Exchange{record.TrialPing: &answered, record.TrialSecondClient: &second, record.TrialAfterSecond: &after}
		}
	}
	for _, c := range []struct {
		change func(*record.Era)
		want   []string
	}{
		{trials(answered, answered), nil},
		{trials(record.Exchange{Status: 400}, answered), []string{"mcp.deployment.single_client"}},
		{trials(answered, record.Exchange{Status: 404}), []string{"mcp.deployment.single_client"}},
		{trials(record.Exchange{Status: 502}, record.Exchange{Status: 502}), []string{"mcp.deployment.went_down"}},
		{func(e *record.Era) { e.Affinity = &record.Affinity{Tried: 8, Answered: 8} }, nil},
		{func(e *record.Era) { e.Affinity = &record.Affinity{Tried: 8, Answered: 4, Refused: 4} }, []string{"mcp.deployment.no_session_affinity"}},
	} {
		era := &record.Era{Handshake: answered, Revision: "2025-11-25", Session: record.SessionValid, Complete: true}
		c.change(era)
		server := &record.Server{Plan: record.Plan{Transport: record.TransportHTTP, URL: "https://mcp.example.test/mcp"}, Probe: &record.Probe{Legacy: era}}
		var got []string
		for _, finding := range Judge(server).Findings {
			got = append(got, finding.ID)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
