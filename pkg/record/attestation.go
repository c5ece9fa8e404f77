package record

// Attestation follows the end record of a signed stream.
type Attestation struct {
	Envelope Envelope `json:"envelope"`
}

// Envelope is a DSSE envelope around an in-toto Statement.
type Envelope struct {
	PayloadType string      `json:"payloadType"`
	Payload     []byte      `json:"payload"`
	Signatures  []Signature `json:"signatures"`
}

// Signature is one signature of an envelope.
type Signature struct {
	KeyID string `json:"keyid,omitempty"`
	Sig   []byte `json:"sig"`
}
