package act

import (
	"cmp"
	"sync"
	"syscall"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/record"
)

const (
	// maxChildren is how many stdio servers run at once.
	maxChildren = 4
	// maxWaiting bounds how far the input is read ahead of the work.
	maxWaiting = 4096
)

// scheduler runs tasks side by side, in lanes of one origin each. A task that
// waits for its lane holds no worker, so a slow origin delays no other.
type scheduler struct {
	perHost int
	room    chan struct{}
	// thorough bounds the servers above the basic level, which hold several connections each.
	thorough chan struct{}
	workers  sync.WaitGroup

	mu    sync.Mutex
	idle  int
	lanes map[string]*lane
	ready []task
}

type lane struct {
	free    int
	waiting []task
}

type task struct {
	lane     *lane
	run      func()
	thorough bool
}

func newScheduler(settings *Settings) *scheduler {
	return &scheduler{
		perHost: settings.PerHost, idle: fitDescriptorLimit(cmp.Or(settings.Concurrency, 2*defaultConcurrency)),
		thorough: make(chan struct{}, cmp.Or(settings.Concurrency, defaultConcurrency)),
		room:     make(chan struct{}, maxWaiting), lanes: map[string]*lane{},
	}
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
	s.room <- struct{}{}
	s.mu.Lock()
	defer s.mu.Unlock()
	l := s.lanes[key]
	if l == nil {
		l = &lane{free: width}
		s.lanes[key] = l
	}
	t := task{l, run, server.Plan.Checks != record.LevelBasic}
	if l.free == 0 {
		l.waiting = append(l.waiting, t)
		return
	}
	l.free--
	s.ready = append(s.ready, t)
	if s.idle > 0 {
		s.idle--
		s.workers.Go(s.work)
	}
}

func (s *scheduler) work() {
	for t := s.next(nil); t.run != nil; t = s.next(t.lane) {
		<-s.room
		if t.thorough {
			s.thorough <- struct{}{}
		}
		t.run()
		if t.thorough {
			<-s.thorough
		}
	}
}

// next hands the finished lane's place to its next task, and takes the oldest that is ready.
func (s *scheduler) next(finished *lane) task {
	s.mu.Lock()
	defer s.mu.Unlock()
	if finished != nil && len(finished.waiting) > 0 {
		s.ready = append(s.ready, pop(&finished.waiting))
	} else if finished != nil {
		finished.free++
	}
	if len(s.ready) == 0 {
		s.idle++
		return task{}
	}
	return pop(&s.ready)
}

func pop(queue *[]task) task {
	first := (*queue)[0]
	(*queue)[0], *queue = task{}, (*queue)[1:]
	return first
}

func (s *scheduler) wait() { s.workers.Wait() }
