package netguard

import (
	"context"
	"net/http"
	"sync"
)

// A Fresh request needs a connection that its own client has not used, and a
// balancer picks the replica for a connection whoever opened it. So servers of
// one origin that are checked together share spare connections, and each uses
// a spare once. The handshakes would otherwise be most of a fleet's work.
const leastSpares = 8

// spares belong to one origin, and are closed with its last client.
type spares struct {
	mu      sync.Mutex
	clients int
	all     []*spare
	life    context.Context
	end     context.CancelFunc
}

type spare struct {
	*http.Transport
	turn semaphore
}

// join returns the spare with which a new client begins, so that clients do not queue for the same one.
func (s *spares) join(count int) (first int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.clients++; s.clients == 1 {
		s.all = make([]*spare, count)
		s.life, s.end = context.WithCancel(context.Background())
	}
	return s.clients * (Parallel - 1)
}

func (s *spares) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.clients--; s.clients == 0 {
		s.end()
		s.all = nil
	}
}

// abandon follows a refusal, since a proxy that limits connections counts idle ones too.
func (s *spares) abandon() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, spare := range s.all {
		if spare != nil {
			spare.CloseIdleConnections()
		}
	}
	s.all = nil
}

// takeSpare returns nil when the client has used them all, or has nobody to share a new one with.
func (c *Client) takeSpare() *spare {
	s := c.spares
	s.mu.Lock()
	defer s.mu.Unlock()
	if c.sparesUsed >= len(s.all) {
		return nil
	}
	i := (c.firstSpare + c.sparesUsed) % len(s.all)
	c.sparesUsed++
	if s.all[i] == nil && s.clients > 1 {
		s.all[i] = &spare{c.newTransport(s.life, c.home, false), make(semaphore, 1)}
	}
	return s.all[i]
}

// awaitSpare goes on without one that stays busy, so that a server that hangs holds up no other.
func (r *Response) awaitSpare() {
	spare := r.client.takeSpare()
	if spare == nil {
		return
	}
	ctx, cancel := context.WithTimeout(r.ctx, r.client.Timeout()/2)
	defer cancel()
	if spare.turn.acquire(ctx) {
		r.spare, r.held = spare, append(r.held, spare.turn)
	}
}
