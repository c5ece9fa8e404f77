package rules

import (
	"cmp"
	"slices"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// scorecard passes a part only on evidence. A finding then sets its parts, and
// a finding that merely follows from another leaves its parts skipped.
func (v *view) scorecard(causes, effects []match) *record.Scorecard {
	c := v.evidence()
	for _, m := range effects {
		m.affected().update(c, func(record.Status) record.Status { return record.StatusSkipped })
	}
	for _, m := range causes {
		if severity := cmp.Or(m.severity, m.rule.Severity); severity != info {
			m.affected().update(c, severity.Status().Worst)
		}
	}
	summarize(c)
	return c
}

// parts are the scorecard entries that a finding sets.
type parts []*spec.Part

func (m match) affected() parts {
	if m.parts != nil {
		return m.parts
	}
	return m.rule.parts
}

// update leaves out the parts that this kind of server does not have.
func (list parts) update(c *record.Scorecard, change func(was record.Status) record.Status) {
	for _, part := range list {
		if was := part.Status(c); was != "" {
			part.Set(c, change(was))
		}
	}
}

// summarize sets each Overall to the worst of its parts.
func summarize(c *record.Scorecard) {
	c.Overall = record.StatusSkipped
	if c.Reliability != nil {
		c.Reliability.Overall = record.StatusSkipped
	}
	for _, part := range spec.Parts {
		status := part.Status(c)
		if status == "" || status == record.StatusUnsupported {
			continue
		}
		c.Overall = c.Overall.Worst(status)
		if part.InReliability() {
			c.Reliability.Overall = c.Reliability.Overall.Worst(status)
		}
	}
}

func passIf(evidence bool) record.Status {
	if evidence {
		return record.StatusPass
	}
	return record.StatusSkipped
}

func (v *view) anyOpening(holds func(opening) bool) record.Status {
	return passIf(slices.ContainsFunc(v.openings, holds))
}

func shookHands(o opening) bool { return o.Answered() && o.era.Revision != "" && o.era.Missing == "" }

// evidence passes each part that the run showed to work.
func (v *view) evidence() *record.Scorecard {
	if v.stdio() {
		return v.stdioEvidence()
	}
	c := &record.Scorecard{
		NetworkSafety:   v.anyOpening(func(o opening) bool { return o.Failure != record.FailureDNS }),
		Transport:       v.anyOpening(func(o opening) bool { return o.Status != 0 || o.Reply != "" || o.Sign != "" }),
		ContentType:     v.anyOpening(func(o opening) bool { return o.Status < 300 && o.Reply != "" }),
		Initialize:      v.anyOpening(shookHands),
		ProtocolHeaders: v.anyOpening(func(o opening) bool { return o.era.Complete }),
		Authorization:   passIf(v.discovered() || v.probe.Auth != nil && v.signedIn() && v.probe.Connected()),
		Session:         record.SessionAbsent,
		Reliability:     v.reliabilityEvidence(),
	}
	for _, o := range v.openings {
		if state := o.era.Session; state == record.SessionInvalid || state == record.SessionValid && c.Session == record.SessionAbsent {
			c.Session = state
		}
	}
	return c
}

func (v *view) reliabilityEvidence() *record.Reliability {
	s := v.stream
	var getWorks, survivedDrop, sessionCarried bool
	for _, w := range v.streams {
		getWorks = getWorks || sound(w) || v.declined(w)
		survivedDrop = survivedDrop || sound(w) && (!v.thorough() || alive(w.After))
		sessionCarried = sessionCarried || w != s.Listen && (alive(w.Beside) || alive(w.After))
	}
	hasSession := s.Legacy.Ready() && s.Legacy.Session == record.SessionValid
	return &record.Reliability{
		GetSSE:             passIf(getWorks || s.Endpoint != nil && s.Endpoint.Announced == record.EndpointSameOrigin),
		SessionPropagation: passIf(hasSession && s.Get != nil && (!v.thorough() || sessionCarried || alive(s.Legacy.Trials[record.TrialPing]))),
		Resumability:       passIf(sound(s.Resume)),
		DisconnectSafety:   passIf(survivedDrop),
		SessionRestart:     passIf(s.Restart != nil && s.Restart.Get != nil && conclusive(&s.Restart.Get.Exchange)),
		// The probe's own DELETE can fail this, but alone must not make reliability pass.
		Termination: passIf(s.Get != nil && s.Sessions != nil && terminated(s.Sessions.Delete)),
	}
}

func (v *view) stdioEvidence() *record.Scorecard {
	method := func(capability string, answered func(*record.Era) bool) record.Status {
		if len(v.eras) > 0 && !slices.ContainsFunc(v.eras, func(e *record.Era) bool { return slices.Contains(e.Capabilities, capability) }) {
			return record.StatusUnsupported
		}
		return passIf(slices.ContainsFunc(v.eras, answered))
	}
	list := func(capability, name string) record.Status {
		return method(capability, func(e *record.Era) bool { return e.Lists[name] != nil && e.Lists[name].Last.Answered() })
	}
	call := func(capability, name string) record.Status {
		return method(capability, func(e *record.Era) bool {
			return v.plannedCallWorked(name) || e.Calls[name] != nil && e.Calls[name].Exchange.Answered() && !e.Calls[name].IsError
		})
	}
	return &record.Scorecard{
		Initialize: v.anyOpening(shookHands),
		ToolsList:  list("tools", "tools/list"), ToolsCall: call("tools", "tools/call"),
		ResourcesList: list("resources", "resources/list"), ResourceRead: call("resources", "resources/read"),
		ResourceTemplatesList: list("resources", "resources/templates/list"),
		PromptsList:           list("prompts", "prompts/list"), PromptGet: call("prompts", "prompts/get"),
	}
}

// methodPart is the scorecard entry of a stdio server's method.
func methodPart(method string) parts {
	for _, part := range spec.Parts {
		if part.Method != "" && part.Method == method {
			return parts{part}
		}
	}
	return parts{}
}
