package mcp

import (
	"context"
	"net/http"
	"slices"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// concession is one change to the usual initialize. If it gets a result, it shows why the usual one was refused.
type concession struct {
	applies bool
	change  func(*offer)
	// note returns the era to record, given that of the changed request.
	note func(*record.Era) *record.Era
}

// concede tries each change that could explain a refusal. It returns the refused era if none does.
func (c *Conversation) concede(ctx context.Context, refused *record.Era) *record.Era {
	for _, concession := range c.concessions(refused) {
		if !concession.applies {
			continue
		}
		o := usualOffer()
		if !c.overHTTP() { // on one stream, an id cannot be used twice
			o.ID = ""
		}
		concession.change(&o)
		if era, reply := c.initialize(ctx, o); reply.Answered() && c.refusesAgain(ctx, refused) {
			return concession.note(era)
		} else if reply.Answered() || reply.Failure != "" {
			break
		}
	}
	return refused
}

func (c *Conversation) concessions(refused *record.Era) []concession {
	e := refused.Handshake
	blame := func(trial record.Trial) func(*record.Era) *record.Era {
		return func(era *record.Era) *record.Era {
			era.Trials = map[record.Trial]*record.Exchange{trial: &e}
			return era
		}
	}
	invalid := refusedAsInvalid(e)
	// These are what becomes of a request that is taken for a notification, or whose id is dropped.
	idLost := e.Status == http.StatusAccepted || e.Status == http.StatusNoContent || e.Reply == record.ReplyWrongID ||
		e.Failure == record.FailureTimeout && !c.overHTTP()
	older := func(revision string) concession {
		return concession{invalid && e.Status != http.StatusInternalServerError, func(o *offer) { o.revision, o.capabilities = revision, Object{} }, func(era *record.Era) *record.Era {
			era.Retried = true
			return era
		}}
	}
	return []concession{
		{invalid || idLost, func(o *offer) { o.ID = "" }, blame(record.TrialIDZero)},
		{invalid, func(o *offer) { o.capabilities = Object{} }, blame(record.TrialClientCapabilities)},
		// The checks cannot go on after this one, since every further client would be refused too.
		{invalid && e.Status == http.StatusBadRequest && c.overHTTP(), func(o *offer) { o.Header = map[string]string{VersionHeader: o.revision} }, func(*record.Era) *record.Era {
			refused.Handshake.Sign = record.SignNeedsVersionHeader
			return refused
		}},
		older(spec.Rev20250618),
		older(spec.Rev20241105),
	}
}

// refusedAsInvalid is true for the ways in which a legacy server answers a request that it cannot parse.
func refusedAsInvalid(e record.Exchange) bool {
	ownCause := []int{spec.CodeUnknownMethod, spec.CodeUnsupportedVersion, spec.CodeHeaderMismatch, spec.CodeMissingCapability}
	if e.Sign != "" || slices.Contains(ownCause, e.Code) {
		return false
	}
	return e.Reply == record.ReplyError && e.Status < http.StatusMultipleChoices ||
		slices.Contains([]int{http.StatusBadRequest, http.StatusUnprocessableEntity, http.StatusInternalServerError}, e.Status)
}

// refusesAgain rules out a passing fault, or a slow start. Only Streamable HTTP takes a second initialize.
func (c *Conversation) refusesAgain(ctx context.Context, refused *record.Era) bool {
	if duplex, is := c.transport.(*Duplex); is {
		return refused.Handshake.Failure != record.FailureTimeout || !duplex.AnsweredLate()
	}
	_, again := NewConversation(c.transport, false).initialize(ctx, usualOffer())
	return !again.Answered()
}
