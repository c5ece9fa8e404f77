package netguard

// Replies share one allowance of memory, which bounds a run however many
// servers send endless ones. A reply is charged as it arrives, so one that
// stalls costs the others only what it has sent.
const (
	portion   = 64 << 10 // each reply's first is free
	allowance = 24 << 20
	// overdrafts let a few replies finish when the allowance is all held by others that wait too.
	overdrafts = 3
)

type memory struct {
	portions, overdrafts chan struct{}
}

func newMemory() *memory {
	return &memory{make(chan struct{}, allowance/portion), make(chan struct{}, overdrafts)}
}

// account is what one reply holds of the allowance.
type account struct {
	*memory
	bytes, held int
	overdrawn   bool
}

// reserveMemory waits until the next read fits in the allowance. The timeout is paused meanwhile.
func (r *Response) reserveMemory() {
	a := &r.account
	if r.consumed.Swap(false) {
		a.refund()
	}
	if a.overdrawn || a.bytes < (a.held+1)*portion {
		return
	}
	select {
	case a.portions <- struct{}{}:
		a.held++
		return
	default:
	}
	defer r.clock.Pause()()
	r.Yield()
	select {
	case a.portions <- struct{}{}:
		a.held++
	case a.overdrafts <- struct{}{}:
		a.overdrawn = true
	case <-r.ctx.Done():
	}
}

// Consumed says that the reader keeps nothing of what it has read so far. Any goroutine may call it.
func (r *Response) Consumed() { r.consumed.Store(true) }

func (a *account) refund() {
	for ; a.held > 0; a.held-- {
		<-a.portions
	}
	if a.overdrawn {
		<-a.overdrafts
	}
	a.bytes, a.overdrawn = 0, false
}
