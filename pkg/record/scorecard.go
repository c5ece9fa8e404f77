package record

// Scorecard has one status for each area. A remote server has the first group
// of members, a stdio server Initialize and the second group, and a summary
// may have both.
type Scorecard struct {
	Transport       Status       `json:"transport,omitempty"`
	NetworkSafety   Status       `json:"networkSafety,omitempty"`
	Initialize      Status       `json:"initialize,omitempty"`
	ContentType     Status       `json:"contentType,omitempty"`
	Session         SessionState `json:"session,omitempty"`
	ProtocolHeaders Status       `json:"protocolHeaders,omitempty"`
	Authorization   Status       `json:"authorization,omitempty"`
	Reliability     *Reliability `json:"reliability,omitempty"`

	ToolsList             Status `json:"toolsList,omitempty"`
	ToolsCall             Status `json:"toolsCall,omitempty"`
	ResourcesList         Status `json:"resourcesList,omitempty"`
	ResourceRead          Status `json:"resourceRead,omitempty"`
	ResourceTemplatesList Status `json:"resourceTemplatesList,omitempty"`
	PromptsList           Status `json:"promptsList,omitempty"`
	PromptGet             Status `json:"promptGet,omitempty"`

	Overall Status `json:"overall"`
}

// Reliability is the scorecard of a remote server's stream and session.
type Reliability struct {
	GetSSE             Status `json:"getSse"`
	SessionPropagation Status `json:"sessionPropagation"`
	Resumability       Status `json:"resumability"`
	DisconnectSafety   Status `json:"disconnectSafety"`
	SessionRestart     Status `json:"sessionRestart"`
	Termination        Status `json:"termination"`
	Overall            Status `json:"overall"`
}

// Part is one status of a scorecard, under its JSON name.
type Part struct {
	Name   string
	Status *Status
}

// Parts lists the statuses, set or not, apart from Session, Reliability and Overall.
func (c *Scorecard) Parts() []Part {
	return []Part{
		{"transport", &c.Transport}, {"networkSafety", &c.NetworkSafety}, {"initialize", &c.Initialize},
		{"contentType", &c.ContentType}, {"protocolHeaders", &c.ProtocolHeaders}, {"authorization", &c.Authorization},
		{"toolsList", &c.ToolsList}, {"toolsCall", &c.ToolsCall}, {"resourcesList", &c.ResourcesList},
		{"resourceRead", &c.ResourceRead}, {"resourceTemplatesList", &c.ResourceTemplatesList},
		{"promptsList", &c.PromptsList}, {"promptGet", &c.PromptGet},
	}
}

// Parts lists the statuses apart from Overall.
func (r *Reliability) Parts() []Part {
	return []Part{
		{"getSse", &r.GetSSE}, {"sessionPropagation", &r.SessionPropagation}, {"resumability", &r.Resumability},
		{"disconnectSafety", &r.DisconnectSafety}, {"sessionRestart", &r.SessionRestart}, {"termination", &r.Termination},
	}
}

// Merge makes each part of c the worse of itself and the same part of other.
func (c *Scorecard) Merge(other *Scorecard) {
	mergeParts(c.Parts(), other.Parts())
	c.Overall = c.Overall.Worst(other.Overall)
	if c.Session == "" || other.Session == SessionInvalid || c.Session == SessionAbsent && other.Session != "" {
		c.Session = other.Session
	}
	if other.Reliability == nil {
		return
	}
	if c.Reliability == nil {
		c.Reliability = new(Reliability)
	}
	mergeParts(c.Reliability.Parts(), other.Reliability.Parts())
	c.Reliability.Overall = c.Reliability.Overall.Worst(other.Reliability.Overall)
}

func mergeParts(into, from []Part) {
	for i, part := range into {
		*part.Status = part.Status.Worst(*from[i].Status)
	}
}
