package spec

import "mcplumb/pkg/record"

// Part is one status of a scorecard.
type Part struct {
	// Name is the part's JSON member.
	Name string
	// Method is the request that the part stands for, if it stands for just one.
	Method string

	own    func(*card) *record.Status
	nested func(*reliability) *record.Status
}

type (
	card        = record.Scorecard
	reliability = record.Reliability
)

// Parts lists every part in the order of a report. Session and Overall are not among them.
var Parts []*Part

// The parts.
var (
	PartTransport             = cardPart("transport", "", func(c *card) *record.Status { return &c.Transport })
	PartNetworkSafety         = cardPart("networkSafety", "", func(c *card) *record.Status { return &c.NetworkSafety })
	PartInitialize            = cardPart("initialize", "", func(c *card) *record.Status { return &c.Initialize })
	PartContentType           = cardPart("contentType", "", func(c *card) *record.Status { return &c.ContentType })
	PartProtocolHeaders       = cardPart("protocolHeaders", "", func(c *card) *record.Status { return &c.ProtocolHeaders })
	PartAuthorization         = cardPart("authorization", "", func(c *card) *record.Status { return &c.Authorization })
	PartToolsList             = cardPart("toolsList", "tools/list", func(c *card) *record.Status { return &c.ToolsList })
	PartToolsCall             = cardPart("toolsCall", "tools/call", func(c *card) *record.Status { return &c.ToolsCall })
	PartResourcesList         = cardPart("resourcesList", "resources/list", func(c *card) *record.Status { return &c.ResourcesList })
	PartResourceRead          = cardPart("resourceRead", "resources/read", func(c *card) *record.Status { return &c.ResourceRead })
	PartResourceTemplatesList = cardPart("resourceTemplatesList", "resources/templates/list", func(c *card) *record.Status { return &c.ResourceTemplatesList })
	PartPromptsList           = cardPart("promptsList", "prompts/list", func(c *card) *record.Status { return &c.PromptsList })
	PartPromptGet             = cardPart("promptGet", "prompts/get", func(c *card) *record.Status { return &c.PromptGet })

	PartGetSSE             = reliabilityPart("getSse", func(r *reliability) *record.Status { return &r.GetSSE })
	PartSessionPropagation = reliabilityPart("sessionPropagation", func(r *reliability) *record.Status { return &r.SessionPropagation })
	PartResumability       = reliabilityPart("resumability", func(r *reliability) *record.Status { return &r.Resumability })
	PartDisconnectSafety   = reliabilityPart("disconnectSafety", func(r *reliability) *record.Status { return &r.DisconnectSafety })
	PartSessionRestart     = reliabilityPart("sessionRestart", func(r *reliability) *record.Status { return &r.SessionRestart })
	PartTermination        = reliabilityPart("termination", func(r *reliability) *record.Status { return &r.Termination })
)

func cardPart(name, method string, status func(*card) *record.Status) *Part {
	Parts = append(Parts, &Part{Name: name, Method: method, own: status})
	return Parts[len(Parts)-1]
}

func reliabilityPart(name string, status func(*reliability) *record.Status) *Part {
	Parts = append(Parts, &Part{Name: name, nested: status})
	return Parts[len(Parts)-1]
}

// InReliability reports whether the part lies in the scorecard's Reliability.
func (p *Part) InReliability() bool { return p.nested != nil }

// Status is empty when the scorecard does not have the part.
func (p *Part) Status(c *record.Scorecard) record.Status {
	if p.InReliability() && c.Reliability == nil {
		return ""
	}
	return *p.field(c)
}

// Set needs a scorecard with a Reliability, if the part lies there.
func (p *Part) Set(c *record.Scorecard, status record.Status) { *p.field(c) = status }

func (p *Part) field(c *record.Scorecard) *record.Status {
	if p.InReliability() {
		return p.nested(c.Reliability)
	}
	return p.own(c)
}
