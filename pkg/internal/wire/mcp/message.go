package mcp

import (
	"bytes"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/internal/wire/shape"
	"mcplumb/pkg/record"
)

// The bounds on a server's JSON, far above anything real.
const (
	maxDepth = 200
	maxBatch = 1000
)

const (
	lowestReservedCode   = -32768 // the range that JSON-RPC reserves
	highestReservedCode  = -32000
	lowestMCPCode        = -32099 // the part of it that is left to MCP
	codeResourceNotFound = -32002 // these two are retired in 2026-07-28
	codeURLElicitation   = -32042
)

const byteOrderMark = "\ufeff"

// ParseJSON validates a server's JSON. When it fails, broken names the requirement.
func ParseJSON(data []byte) (value gjson.Result, broken spec.Requirement) {
	data = bytes.TrimPrefix(data, []byte(byteOrderMark))
	switch {
	case text.NestedDeeper(data, maxDepth):
		return value, spec.LimitNesting
	case !gjson.ValidBytes(data):
		return value, spec.HTTPJSONOneMessage
	case !utf8.Valid(data):
		return value, spec.RPCUTF8
	}
	return gjson.ParseBytes(data), broken
}

// split returns the messages in a body, an event or a line.
func (c *Conversation) split(data []byte) (messages []gjson.Result, broken spec.Requirement) {
	value, broken := ParseJSON(data)
	switch {
	case broken.Name != "":
		return nil, broken
	case value.IsObject():
		if value.Get("jsonrpc").Exists() { // and so is no log line
			c.checkText(data)
		}
		return []gjson.Result{value}, broken
	case value.IsArray() && c.Revision() == spec.Rev20250326:
		if !c.sentBatch.Load() && value.Get("0.jsonrpc").Exists() {
			c.Place("", "").Breaks(spec.RPCUnaskedBatch)
		}
		return shape.First(maxBatch, value), broken
	case value.IsArray():
		return nil, spec.RPCNoBatch
	}
	return nil, spec.HTTPJSONOneMessage
}

// checkText notes what some clients' JSON parsers refuse, or read differently.
func (c *Conversation) checkText(data []byte) {
	at := c.Place("", "")
	if bytes.HasPrefix(data, []byte(byteOrderMark)) {
		at.Breaks(spec.RPCNoByteOrderMark)
	}
	repeatedName, loneSurrogate := ambiguities(bytes.TrimPrefix(data, []byte(byteOrderMark)))
	if repeatedName {
		at.Breaks(spec.RPCUniqueNames)
	}
	if loneSurrogate {
		at.Breaks(spec.RPCPairedSurrogates)
	}
}

// ambiguities finds what parsers disagree about in valid JSON.
func ambiguities(value jsontext.Value) (repeatedName, loneSurrogate bool) {
	if value.IsValid() {
		return false, false
	}
	return !value.IsValid(jsontext.AllowInvalidUTF8(true)), !value.IsValid(jsontext.AllowDuplicateNames(true))
}

// isResponse must be checked before ids are compared: a server's own request may reuse one of ours.
func isResponse(message gjson.Result) bool { return !message.Get("method").Exists() }

// looksLikeResponse is for streams that may also carry JSON of other kinds.
func looksLikeResponse(message gjson.Result) bool {
	return message.Get("id").Exists() && (message.Get("result").Exists() || message.Get("error").Exists())
}

// readResponse classifies a response to the request with the given id.
func (c *Conversation) readResponse(message gjson.Result, call Call, reply *Reply) {
	id, result, failure := message.Get("id"), message.Get("result"), message.Get("error")
	idMatches := canonicalID(id) == call.ID
	if id.Type == gjson.String && id.Str == call.ID { // most clients read "1" as 1
		idMatches = true
		c.Place("", "/id").Breaks(spec.RPCResponseIDType)
	}
	if reply.Broken == spec.HTTPJSONOneMessage.Name { // an earlier event of the reply's stream was no message
		c.Place(call.Method, "").Breaks(spec.SSEEventFraming)
	}
	reply.Reply, reply.Broken = record.ReplyMalformed, ""
	switch {
	case result.Exists() == failure.Exists():
		reply.Broken = spec.RPCResultXorError.Name
	case message.Get("jsonrpc").Str != "2.0":
		reply.Broken = spec.RPCVersionMember.Name
	case failure.Exists():
		c.readError(failure, call, reply)
		checkEnvelope(message, "error", spec.RPCErrorMembers, c.Place(call.Method, ""))
		if !idMatches && reply.Broken == "" {
			reply.Broken = spec.RPCErrorID.Name
		}
	case !idMatches:
		reply.Reply, reply.Broken = record.ReplyWrongID, spec.RPCResultID.Name
	case !result.IsObject():
		reply.Broken = spec.RPCResultObject.Name
	default:
		reply.Reply, reply.Result = record.ReplyResult, result
		checkEnvelope(message, "result", spec.RPCResultMembers, c.Place(call.Method, ""))
	}
}

// checkEnvelope reports any member beside jsonrpc, id and the payload, for which the TypeScript clients drop a response.
func checkEnvelope(message gjson.Result, payload string, requirement spec.Requirement, at shape.Place) {
	shape.Each(message, func(i int, name string, _ gjson.Result) {
		if name != "jsonrpc" && name != "id" && name != payload {
			at.AtKey(i).Breaks(requirement)
		}
	})
}

func (c *Conversation) readError(failure gjson.Result, call Call, reply *Reply) {
	reply.Reply, reply.Error = record.ReplyError, failure
	code := failure.Get("code")
	if !shape.IsInteger(code) || failure.Get("message").Type != gjson.String {
		reply.Broken = spec.RPCErrorShape.Name
		return
	}
	if code.Num >= lowestReservedCode && code.Num <= highestReservedCode {
		reply.Code = int(code.Num)
	}
	switch at := c.Place(call.Method, "/error/code"); {
	case !c.Modern:
	case reply.Code == codeResourceNotFound || reply.Code == codeURLElicitation:
		at.Breaks(spec.ModernCodesRetired)
	case reply.Code < spec.CodeUnsupportedVersion && reply.Code >= lowestMCPCode:
		at.Breaks(spec.ModernCodesReserved)
	}
}
