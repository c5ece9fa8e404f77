package record

// List is the outcome of one list method, read page by page.
type List struct {
	// Last is the request for the last page that was asked for.
	Last  Exchange `json:"last"`
	Pages int      `json:"pages"`
	Items int      `json:"items"`
	Bytes int      `json:"bytes"`
	// Millis is the time that all the answered pages took.
	Millis float64 `json:"ms,omitempty"`
	// Truncated says that more pages were left than are read.
	Truncated bool `json:"truncated,omitempty"`
	// Slow says that the reading stopped for the time that the pages took.
	Slow bool `json:"slow,omitempty"`
	// EmptyCursor says that the last page has "" as its nextCursor.
	EmptyCursor bool `json:"emptyCursor,omitempty"`
	// EmptyPages counts the pages without items that were read last.
	EmptyPages int `json:"emptyPages,omitempty"`
}

// Took is zero for a list that was not answered. An older capture has the time of the last page only.
func (l *List) Took() float64 {
	if l == nil || !l.Last.Answered() {
		return 0
	}
	return max(l.Millis, l.Last.Millis)
}

// Call is a tools/call, resources/read or prompts/get with made-up arguments.
type Call struct {
	// Exchange is absent when nothing was safe to call.
	Exchange *Exchange `json:"exchange,omitempty"`
	Position int       `json:"position"`
	Bytes    int       `json:"bytes,omitempty"`
	// IsError is the result's member of that name.
	IsError bool `json:"isError,omitempty"`
	// Error and NoArguments are as in a ReadOnlyCall.
	Error       CallError `json:"error,omitempty"`
	NoArguments bool      `json:"noArguments,omitempty"`
	// Tool is the digest of a tool's name.
	Tool string `json:"tool,omitempty"`
	// Name is the item's, under --record-names.
	Name string `json:"name,omitempty"`
}
