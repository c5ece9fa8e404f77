package sign

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"mcplumb/pkg/record"
)

const payloadType = "application/vnd.in-toto+json"

// signedBytes is the pre-authentication encoding of DSSE.
func signedBytes(payload []byte) []byte {
	return fmt.Appendf(nil, "DSSEv1 %d %s %d %s", len(payloadType), payloadType, len(payload), payload)
}

func seal(payload []byte, key signingKey) (record.Envelope, error) {
	sig, err := key.sign(signedBytes(payload))
	return record.Envelope{PayloadType: payloadType, Payload: payload, Signatures: []record.Signature{{KeyID: key.id(), Sig: sig}}}, err
}

// unseal returns the statement of an attestation record that the key signed.
func unseal(r *record.Record, key verifyingKey) (*statement, error) {
	envelope, ok := soleEnvelope(r)
	if !ok {
		return nil, errors.New("the attestation record was edited")
	}
	signature := envelope.Signatures[0]
	switch {
	case signature.KeyID != key.id():
		return nil, fmt.Errorf("the attestation names %s, not %s", keyLabel(signature.KeyID), keyLabel(key.id()))
	case !key.verify(signedBytes(envelope.Payload), signature.Sig):
		return nil, errors.New("it was made with another key, or the attestation was edited")
	}
	claim := new(statement)
	if json.Unmarshal(envelope.Payload, claim) != nil || claim.Type != statementType || claim.PredicateType != predicateType || len(claim.Subjects) == 0 {
		return nil, errors.New("what was signed is not a statement of type " + predicateType)
	}
	return claim, nil
}

// soleEnvelope accepts a record only as sign writes it, apart from formatting:
// the signature cannot cover the record that holds it, so nothing may ride along.
func soleEnvelope(r *record.Record) (envelope record.Envelope, ok bool) {
	if json.Unmarshal(r.Get("envelope"), &envelope) != nil || envelope.PayloadType != payloadType || len(envelope.Signatures) != 1 {
		return envelope, false
	}
	got, rounded, err := canonicalize(r.AppendJSON(nil))
	want, _, _ := canonicalize(record.New(record.KindAttestation, record.Attestation{Envelope: envelope}).AppendJSON(nil))
	return envelope, err == nil && rounded == nil && bytes.Equal(got, want)
}

func keyLabel(id string) string {
	if id == "" {
		return "an HMAC secret"
	}
	return fmt.Sprintf("the key %.50s", id)
}
