package mcp

import (
	"context"
	"net/http"
	"slices"
	"time"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/internal/wire/sse"
	"mcplumb/pkg/record"
)

// maxStrays bounds what is kept of a server that puts a new id on every reply.
const maxStrays = 4

// session is an id that the server issued to this stage.
type session struct {
	id    string
	owner *Conversation
	// stray marks an id that came with a refusal, with server/discover, with an attempt
	// that was repeated, or to an unauthenticated client.
	// It is deleted too, but the outcome is not judged.
	stray bool
	// madeUpToken is the Authorization header that opened it, if that was not the operator's.
	madeUpToken string
	// lost marks a session that the server has answered with 404.
	lost, replaced bool
	deleted        *record.Exchange
	affinity       record.Affinity
}

func (h *HTTP) noteSession(c *Conversation, call Call, response *netguard.Response) {
	id := response.Header.Get(sessionHeader)
	if call.Method == "initialize" && id == "" && mayHaveArrived(response.Exchange) {
		h.mu.Lock()
		h.unanswered++
		h.mu.Unlock()
	}
	if id == "" || !sse.Visible(id) || c.HasSession() && call.Method != "initialize" {
		return
	}
	opened := call.Method == "initialize" && response.Accepted()
	if opened {
		c.mu.Lock()
		c.sessionID = id
		c.mu.Unlock()
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, earlier := range h.sessions {
		earlier.stray = earlier.stray || opened && earlier.owner == c
	}
	if i := slices.IndexFunc(h.sessions, func(s *session) bool { return s.id == id }); i < 0 {
		if !opened && len(h.sessions) >= maxStrays {
			return
		}
		h.sessions = append(h.sessions, &session{id: id, owner: c, stray: !opened || c.Anonymous, madeUpToken: call.Header["Authorization"]})
	} else if known := h.sessions[i]; opened && (known.stray || known.lost) {
		*known = session{id: id, owner: c}
	}
}

// mayHaveArrived reports whether a request that failed may still have reached the server.
func mayHaveArrived(e record.Exchange) bool {
	return e.Failure == record.FailureReset || e.Failure == record.FailureTimeout || e.Status == http.StatusBadGateway || e.Status == http.StatusGatewayTimeout
}

// gone reports whether the server said, in answer to a DELETE, that it no longer has the session.
// If the DELETE was repeated, its first attempt may have ended the session.
func (s *session) gone() bool {
	return s.deleted.Accepted() || spec.RefusesSession(s.deleted) && (s.lost || s.stray || s.deleted.Attempts > 1)
}

// MayOpenSession reports whether one more session can be deleted afterwards, or else fits in the limit.
func (h *HTTP) MayOpenSession() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	deletable := h.MayDelete && !slices.ContainsFunc(h.sessions, func(s *session) bool { return s.deleted != nil && !s.gone() })
	opened := len(h.sessions)
	if opened > 0 { // the server has sessions at all
		opened += h.unanswered
	}
	return deletable || opened < h.SessionLimit
}

// sessionOwner returns the first conversation that has a live session, or nil.
func (h *HTTP) sessionOwner() *Conversation {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, s := range h.sessions {
		if !s.stray && !s.lost && s.deleted == nil {
			return s.owner
		}
	}
	return nil
}

func (h *HTTP) noteNewConnection(c *Conversation, outcome *record.Exchange) {
	h.mu.Lock()
	defer h.mu.Unlock()
	s := h.sessionOf(c)
	s.affinity.Tried++
	if spec.RefusesSession(outcome) {
		s.affinity.Refused++
	} else if outcome.Accepted() {
		s.affinity.Answered++
	}
}

// Affinity counts what the conversation's session has met on new connections so far.
func (h *HTTP) Affinity(c *Conversation) record.Affinity {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.sessionOf(c).affinity
}

// sessionOf returns an empty session for a conversation that has none. The caller holds the lock.
func (h *HTTP) sessionOf(c *Conversation) *session {
	if i := slices.IndexFunc(h.sessions, func(s *session) bool { return s.owner == c && !s.stray }); i >= 0 {
		return h.sessions[i]
	}
	return new(session)
}

// sameSession returns a conversation in c's session that shares nothing else with c.
func (h *HTTP) sameSession(c *Conversation) *Conversation {
	const unusedIDs = 1 << 20
	other := &Conversation{transport: h, revision: c.Revision(), sessionID: c.session()}
	other.lastID.Store(c.lastID.Add(unusedIDs) - unusedIDs)
	return other
}

// Lose notes that the server no longer knows the conversation's session. One
// that was replaced by another gets no DELETE.
func (h *HTTP) Lose(c *Conversation, replaced bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, s := range h.sessions {
		if s.owner == c {
			s.lost, s.replaced = true, replaced
		}
	}
}

// EndSession deletes, with consent, the sessions of one conversation.
func (h *HTTP) EndSession(ctx context.Context, c *Conversation) {
	h.end(ctx, func(s *session) bool { return s.owner == c })
}

// EndSessions deletes, with consent, each session that is still open.
func (h *HTTP) EndSessions(ctx context.Context) { h.end(ctx, func(*session) bool { return true }) }

// end goes on for a moment after an interrupt.
func (h *HTTP) end(ctx context.Context, chosen func(*session) bool) {
	const afterInterrupt = 2 * time.Second
	if !h.MayDelete {
		return
	}
	cleanup, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() {
		if netguard.Sleep(cleanup, afterInterrupt) {
			cancel()
		}
	})()
	var deletions []func()
	h.mu.Lock()
	for _, s := range h.sessions {
		if chosen(s) && !s.replaced && s.deleted == nil {
			deletions = append(deletions, func() { h.delete(cleanup, s) })
		}
	}
	h.mu.Unlock()
	netguard.Concurrently(deletions...)
}

// Sessions counts what was opened, once all requests are over. It returns nil when there was nothing.
func (h *HTTP) Sessions() *record.Sessions {
	if len(h.sessions) == 0 {
		return nil
	}
	totals := &record.Sessions{Opened: len(h.sessions), AtLimit: !h.MayOpenSession()}
	for _, s := range h.sessions {
		if !s.replaced && s.deleted == nil {
			totals.LeftOpen++
		}
		excused := s.deleted == nil || s.stray || s.gone() && !s.deleted.Accepted()
		if !excused && (totals.Delete == nil || totals.Delete.Accepted() || totals.Delete.Status == http.StatusMethodNotAllowed) {
			totals.Delete = s.deleted
		}
	}
	return totals
}

// Deleted reports whether the server accepted the DELETE of the conversation's session.
func (h *HTTP) Deleted(c *Conversation) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.sessionOf(c).deleted.Accepted()
}

func (h *HTTP) delete(ctx context.Context, s *session) {
	header := s.owner.header("application/json, text/event-stream")
	header.Set(sessionHeader, s.id)
	if s.owner.Modern {
		header.Del(VersionHeader)
	}
	if s.madeUpToken != "" {
		header.Set("Authorization", s.madeUpToken)
	}
	response := h.Client.Do(ctx, netguard.Request{Method: http.MethodDelete, Purpose: "session", Header: header, SignedIn: !s.owner.Anonymous, Follow: true})
	response.Close()
	h.mu.Lock()
	defer h.mu.Unlock()
	s.deleted = new(response.Exchange)
}
