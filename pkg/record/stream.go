package record

// Stream is what the sse-observe stage saw.
type Stream struct {
	Visit
	// Legacy is the stage's own handshake, and Get the stream that it then opened.
	Legacy *Era   `json:"legacy,omitempty"`
	Get    *Watch `json:"get,omitempty"`
	// Resume is the GET with Last-Event-ID.
	Resume *Watch `json:"resume,omitempty"`
	// ResumeTooLate says that the server's retry delay was longer than the time left.
	ResumeTooLate bool     `json:"resumeTooLate,omitempty"`
	Restart       *Restart `json:"restart,omitempty"`
	// Discover and Modern are as in [Probe], and set only when probe did not run.
	Discover *Exchange `json:"discover,omitempty"`
	Modern   *Era      `json:"modern,omitempty"`
	// Listen is the subscriptions/listen stream of 2026-07-28.
	Listen *Watch `json:"listen,omitempty"`
	// Endpoint is the stream of the old HTTP+SSE transport.
	Endpoint *Endpoint `json:"endpoint,omitempty"`
	// ExpectEvent says that a quiet stream was not to be enough.
	ExpectEvent bool `json:"expectEvent,omitempty"`
}

// Watch is one event stream, from its request to its end.
type Watch struct {
	Exchange
	// Challenged says that a 401 came with a Bearer challenge.
	Challenged bool `json:"challenged,omitempty"`
	// Ended is absent when the stream never opened.
	Ended    Ending `json:"ended,omitempty"`
	Events   int    `json:"events,omitempty"`
	Comments int    `json:"comments,omitempty"`
	// HasID says that an event carried an id; BadID that it cannot go in a header.
	HasID bool `json:"hasId,omitempty"`
	BadID bool `json:"badId,omitempty"`
	// Unfinished says that an event was begun and never ended.
	Unfinished bool `json:"unfinished,omitempty"`
	// Responses counts the JSON-RPC responses on the stream.
	Responses int `json:"responses,omitempty"`
	// Acknowledged says that the first message acknowledged the subscription.
	Acknowledged bool `json:"acknowledged,omitempty"`
	// Hurried says that earlier steps had left it less than half a timeout.
	Hurried bool `json:"hurried,omitempty"`
	// OnlyPlain says that the stream opened once gzip was no longer offered.
	OnlyPlain bool `json:"onlyPlain,omitempty"`

	// OpenMillis is how long the stream was watched, and KeepAliveMillis the
	// mean gap between the frames that followed the first.
	OpenMillis           float64 `json:"openMs,omitempty"`
	KeepAliveMillis      float64 `json:"keepAliveMs,omitempty"`
	LongestSilenceMillis float64 `json:"longestSilenceMs,omitempty"`
	// Cut says that the stream ended before a long watch did.
	Cut bool `json:"cut,omitempty"`

	// Beside is a request made while the stream was open, After one made once it was dropped.
	Beside *Exchange `json:"beside,omitempty"`
	After  *Exchange `json:"after,omitempty"`
	// Ping follows a 404, and tells a session that is gone from a GET that is not routed.
	Ping *Exchange `json:"ping,omitempty"`
	// Recheck is set when After failed.
	Recheck    *Recheck    `json:"recheck,omitempty"`
	Deviations []Deviation `json:"deviations,omitempty"`
}

// Recheck is the requests beside and after a second stream, which show whether
// dropping a stream is what broke the first. It is empty when none could be opened.
type Recheck struct {
	Beside *Exchange `json:"beside,omitempty"`
	After  *Exchange `json:"after,omitempty"`
}

// Ending is who ended a stream.
type Ending string

// The endings.
const (
	EndedByClient Ending = "client"
	EndedByServer Ending = "server"
	EndedBroken   Ending = "broken"
)

// Restart is the new handshake and GET that follow a 404 for a live session.
type Restart struct {
	Legacy *Era   `json:"legacy"`
	Get    *Watch `json:"get,omitempty"`
}

// Frame is one frame of a captured event stream, without its content.
type Frame struct {
	Index int `json:"index"`
	Bytes int `json:"bytes"`
	// AtMillis counts from the start of the input, GapMillis from the frame before.
	AtMillis  float64 `json:"atMs"`
	GapMillis float64 `json:"gapMs"`
	// Event says that the frame has data or an id.
	Event         bool `json:"event"`
	DataLines     int  `json:"dataLines"`
	DataBytes     int  `json:"dataBytes"`
	Comments      int  `json:"comments"`
	UnknownFields int  `json:"unknownFields,omitempty"`
	HasType       bool `json:"hasType"`
	HasID         bool `json:"hasId"`
	BadID         bool `json:"badId,omitempty"`
	HasRetry      bool `json:"hasRetry"`
	BadRetry      bool `json:"badRetry,omitempty"`
	// LineEnds is "lf", "crlf", "cr" or "mixed".
	LineEnds string `json:"lineEnds,omitempty"`
	// Finished is false when the input ended before the frame's blank line.
	Finished bool `json:"finished"`
}
