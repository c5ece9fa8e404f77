package mcp

import (
	"context"
	"net/http"
	"slices"
	"time"

	"mcplumb/pkg/internal/client/netguard"
	"mcplumb/pkg/internal/client/sse"
	"mcplumb/pkg/record"
)

// maxStrays bounds what is kept of a server that puts a new id on every reply.
const maxStrays = 4

// session is an id that the server issued to this stage.
type session struct {
	id    string
	owner *Conversation
	// stray marks an id that came with a refusal, with server/discover or to an
	// unauthenticated client. It is deleted too, but the outcome is not judged.
	stray bool
	// madeUpToken is the Authorization header that opened it, if that was not the operator's.
	madeUpToken string
	// lost marks a session that the server has answered with 404.
	lost, replaced bool
	deleted        *record.Exchange
}

func (h *HTTP) noteSession(c *Conversation, call Call, response *netguard.Response) {
	id := response.Header.Get(sessionHeader)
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
	if i := slices.IndexFunc(h.sessions, func(s *session) bool { return s.id == id }); i < 0 {
		if !opened && len(h.sessions) >= maxStrays {
			return
		}
		h.sessions = append(h.sessions, &session{id: id, owner: c, stray: !opened || c.Anonymous, madeUpToken: call.Header["Authorization"]})
	} else if known := h.sessions[i]; opened && (known.stray || known.lost) {
		*known = session{id: id, owner: c}
	}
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

// EndSessions deletes, with consent, each session that is still open, even
// after an interrupt. It returns nil when the server issued none.
func (h *HTTP) EndSessions(ctx context.Context, consent bool) *record.Sessions {
	const afterInterrupt = 2 * time.Second
	if len(h.sessions) == 0 {
		return nil
	}
	cleanup, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() {
		if netguard.Sleep(cleanup, afterInterrupt) {
			cancel()
		}
	})()
	totals := &record.Sessions{Opened: len(h.sessions)}
	var deletions []func()
	for _, s := range h.sessions {
		switch {
		case s.replaced || s.deleted != nil:
		case consent:
			deletions = append(deletions, func() { h.delete(cleanup, s) })
		default:
			totals.LeftOpen++
		}
	}
	netguard.Concurrently(deletions...)
	for _, s := range h.sessions {
		excused := s.deleted == nil || s.stray || s.lost && s.deleted.Status == http.StatusNotFound
		if !excused && (totals.Delete == nil || totals.Delete.Accepted() || totals.Delete.Status == http.StatusMethodNotAllowed) {
			totals.Delete = s.deleted
		}
	}
	return totals
}

// Deleted reports whether the server accepted the DELETE of the conversation's session.
func (h *HTTP) Deleted(c *Conversation) bool {
	return slices.ContainsFunc(h.sessions, func(s *session) bool { return s.owner == c && !s.stray && s.deleted.Accepted() })
}

func (h *HTTP) delete(ctx context.Context, s *session) {
	header := s.owner.header("application/json, text/event-stream")
	header.Set(sessionHeader, s.id)
	if s.stray {
		header.Del(VersionHeader)
	}
	if s.madeUpToken != "" {
		header.Set("Authorization", s.madeUpToken)
	}
	response := h.Client.Do(ctx, netguard.Request{Method: http.MethodDelete, Purpose: "session", Header: header, SignedIn: !s.owner.Anonymous})
	response.Close()
	s.deleted = new(response.Exchange)
}
