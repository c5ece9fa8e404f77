package spec

// The requirements on transports and streams.
var (
	HTTPJSONOneMessage         = requirement("http.json-one-message")
	HTTPResponse202            = requirement("http.response-202")
	HTTPSSEMessageEvents       = requirement("httpsse.message-events")
	SSEEventFraming            = requirement("sse.event-framing")
	SSEIDUnique                = requirement("sse.id-unique")
	SSEResumeSameStream        = requirement("sse.resume-same-stream")
	StdioOneLine               = requirement("stdio.one-line")
	StdioOnlyMessages          = requirement("stdio.only-messages")
	SubscriptionAckSubset      = requirement("sub.ack-subset")
	SubscriptionFilterHonoured = requirement("sub.filter-honoured")
	SubscriptionIDTag          = requirement("sub.id-tag")
)
