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
