package netguard

import (
	"io"
	"net/http"
	"time"
)

const (
	maxErrorText = 32 << 10
	// errorTextTime is how long the text of a failed reply is waited for.
	errorTextTime = 200 * time.Millisecond
)

// FailedReply is a reply with a status of 400 or more. It holds the server's text, and must enter no record.
type FailedReply struct {
	Method, Purpose string
	Status          int
	// Renewable says that the request carried the token of the site's Bearer.
	Renewable bool
	// Sent holds the request's headers.
	Sent, Header http.Header
	// Body is the start of the decoded body.
	Body []byte
}

func (r *Response) reportsFailure() bool {
	return r.client.Failed != nil && r.Status >= http.StatusBadRequest
}

func (r *Response) keepErrorText(read []byte) {
	if r.reportsFailure() {
		r.errorText = append(r.errorText, read[:min(len(read), maxErrorText-len(r.errorText))]...)
	}
}

// reportFailure leaves the Exchange as it would be if nobody had asked for the text.
func (r *Response) reportFailure() {
	if !r.reportsFailure() {
		return
	}
	outcome := r.Exchange
	timer := time.AfterFunc(errorTextTime, r.Abort)
	_, _ = io.CopyN(io.Discard, r, int64(maxErrorText-len(r.errorText)))
	timer.Stop()
	r.Exchange = outcome
	r.client.Failed(FailedReply{r.request.Method, r.request.Purpose, r.Status, r.renewable, r.sentHeader, r.Header, r.errorText})
}
