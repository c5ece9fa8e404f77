package act

import (
	"cmp"
	"runtime"
	"sync"
	"syscall"
	"time"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/record"
)

const (
	// maxChildren is how many stdio servers, or real clients, run at once.
	maxChildren = 4
	// maxWaiting bounds how far the input is read ahead of the work.
	maxWaiting = 2048
)

// scheduler runs tasks side by side, in lanes of one origin each. A task that
// waits for its lane takes no place, so a slow origin delays no other.
type scheduler struct {
	perHost int
	// Servers above the basic level hold several connections each, so fewer of them run.
	most, mostThorough int
	room               chan struct{}
	tasks              sync.WaitGroup
	// trials is how many servers are tried in real clients at once.
	trials int

	mu           sync.Mutex
	running      int
	lookingAhead bool
	lanes        map[string]*lane
	ready        []*batch
}

type lane struct {
	free    int
	waiting []task
	// next is the lane's batch that has not begun, or nil.
	next *batch
}

// batch holds tasks of one lane. They start together, so that they can share connections.
type batch struct {
	lane  *lane
	tasks []task
}

type task struct {
	run      func()
	thorough bool
}

func newScheduler(settings *Settings) *scheduler {
	return &scheduler{
		perHost: settings.PerHost, most: fitDescriptorLimit(cmp.Or(settings.Concurrency, basicConcurrency)),
		trials:       min(cmp.Or(settings.Concurrency, runtime.GOMAXPROCS(0)), maxChildren),
		mostThorough: cmp.Or(settings.Concurrency, defaultConcurrency),
		room:         make(chan struct{}, maxWaiting), lanes: map[string]*lane{},
	}
}

// lookAhead lets only a few servers run until the input has been read, which
// shows those that share an origin. It must be called before the first submit.
func (s *scheduler) lookAhead() {
	s.lookingAhead = true
	time.AfterFunc(2*time.Second, s.endLookAhead)
}

// fitDescriptorLimit lowers the concurrency to what the descriptor limit allows.
func fitDescriptorLimit(concurrency int) int {
	const reserved = 24
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil || limit.Cur > 1<<30 {
		return concurrency
	}
	return max(min(concurrency, (int(limit.Cur)-reserved)/netguard.Descriptors), 1)
}

func (s *scheduler) submit(server *record.Server, run func()) {
	key, width := "", maxChildren
	if u, refusal := address.ParsePlanned(server.Plan.URL); server.Plan.Remote() && refusal == "" {
		key, width = u.Origin(), s.perHost
	} else if server.Plan.Remote() {
		key = "refused"
	}
	if len(s.room) == cap(s.room) {
		s.endLookAhead()
	}
	if len(server.Plan.TryClients) > 0 {
		key, width = "clients", min(width, s.trials)
	}
	s.room <- struct{}{}
	s.tasks.Add(1)
	s.mu.Lock()
	defer s.mu.Unlock()
	l := s.lanes[key]
	if l == nil {
		l = &lane{free: width}
		s.lanes[key] = l
	}
	l.waiting = append(l.waiting, task{run, server.Plan.Checks != record.LevelBasic})
	s.admit(l)
	s.startReady()
}

// admit makes the lane's next task ready, if the lane has a place for it.
func (s *scheduler) admit(l *lane) {
	if l.free == 0 || len(l.waiting) == 0 {
		return
	}
	if l.next == nil {
		l.next = &batch{lane: l}
		s.ready = append(s.ready, l.next)
	}
	l.free--
	l.next.tasks = append(l.next.tasks, pop(&l.waiting))
}

func (s *scheduler) startReady() {
	for len(s.ready) > 0 && s.hasPlaceFor(s.ready[0].tasks[0]) {
		b := s.ready[0]
		l, t := b.lane, pop(&b.tasks)
		if l.next == b {
			l.next = nil
		}
		if len(b.tasks) == 0 {
			pop(&s.ready)
		}
		<-s.room
		s.running++
		go s.run(l, t)
	}
}

func (s *scheduler) hasPlaceFor(t task) bool {
	const firstServers = 32
	if t.thorough && (s.running >= s.mostThorough || s.lookingAhead && s.running >= firstServers) {
		return false
	}
	return s.running < s.most
}

func (s *scheduler) run(l *lane, t task) {
	defer s.tasks.Done()
	t.run()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running--
	l.free++
	s.admit(l)
	s.startReady()
}

func (s *scheduler) endLookAhead() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lookingAhead = false
	s.startReady()
}

func pop[T any](queue *[]T) (first T) {
	first, (*queue)[0] = (*queue)[0], first
	*queue = (*queue)[1:]
	return first
}

func (s *scheduler) wait() {
	s.endLookAhead()
	s.tasks.Wait()
}
