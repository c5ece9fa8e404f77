package record

// Quirk is something in an HTTP reply that the stage got past, and some clients do not.
type Quirk struct {
	Sign Sign `json:"sign"`
	// Request is named as in an [Attempt].
	Request string `json:"request"`
	Status  int    `json:"status"`
}

// The signs of quirks, beside those of a redirect that was followed.
const (
	SignLargeHeaders      Sign = "large_headers"
	SignRepeatedLength    Sign = "repeated_content_length"
	SignLengthAndEncoding Sign = "content_length_and_transfer_encoding"
	SignBareLineFeed      Sign = "bare_line_feed"
	SignUnaskedContinue   Sign = "unasked_continue"
	SignTransferEncoding  Sign = "unusual_transfer_encoding"
	SignContentEncoding   Sign = "unoffered_content_encoding"
	SignRaggedEnd         Sign = "compression_ends_badly"
	SignLargeTrailer      Sign = "large_trailer"
)
