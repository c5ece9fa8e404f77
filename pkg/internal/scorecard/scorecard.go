// Package scorecard walks and merges the statuses of scorecards.
package scorecard

import "mcplumb/pkg/record"

// Part is one status of a scorecard, under its JSON name.
type Part struct {
	Name   string
	Status *record.Status
}

// Parts lists the statuses, set or not, apart from Session, Reliability and Overall.
func Parts(c *record.Scorecard) []Part {
	return []Part{
		{"transport", &c.Transport}, {"networkSafety", &c.NetworkSafety}, {"initialize", &c.Initialize},
		{"contentType", &c.ContentType}, {"protocolHeaders", &c.ProtocolHeaders}, {"authorization", &c.Authorization},
		{"toolsList", &c.ToolsList}, {"toolsCall", &c.ToolsCall}, {"resourcesList", &c.ResourcesList},
		{"resourceRead", &c.ResourceRead}, {"resourceTemplatesList", &c.ResourceTemplatesList},
		{"promptsList", &c.PromptsList}, {"promptGet", &c.PromptGet},
	}
}

// ReliabilityParts lists the statuses apart from Overall.
func ReliabilityParts(r *record.Reliability) []Part {
	return []Part{
		{"getSse", &r.GetSSE}, {"sessionPropagation", &r.SessionPropagation}, {"resumability", &r.Resumability},
		{"disconnectSafety", &r.DisconnectSafety}, {"sessionRestart", &r.SessionRestart}, {"termination", &r.Termination},
	}
}

// Merge makes each part of c the worse of itself and the same part of other.
func Merge(c, other *record.Scorecard) {
	mergeParts(Parts(c), Parts(other))
	c.Overall = c.Overall.Worst(other.Overall)
	if c.Session == "" || other.Session == record.SessionInvalid || c.Session == record.SessionAbsent && other.Session != "" {
		c.Session = other.Session
	}
	if other.Reliability == nil {
		return
	}
	if c.Reliability == nil {
		c.Reliability = new(record.Reliability)
	}
	mergeParts(ReliabilityParts(c.Reliability), ReliabilityParts(other.Reliability))
	c.Reliability.Overall = c.Reliability.Overall.Worst(other.Reliability.Overall)
}

func mergeParts(into, from []Part) {
	for i, part := range into {
		*part.Status = part.Status.Worst(*from[i].Status)
	}
}
