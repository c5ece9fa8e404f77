// Package spec declares the names that several stages must agree on: MCP's
// revisions, error codes and requirements, the parts of a scorecard, and the
// traffic that a plan lists.
package spec

// The revisions. They are dates, and so sort as strings.
const (
	Rev20241105 = "2024-11-05"
	Rev20250326 = "2025-03-26"
	Rev20250618 = "2025-06-18"
	Rev20251125 = "2025-11-25"
	Rev20260728 = "2026-07-28"
)

// RevUnpublished preceded the first published revision. The TypeScript SDKs still accept it.
const RevUnpublished = "2024-10-07"

// The error codes of JSON-RPC, and then those that 2026-07-28 adds.
const (
	CodeParse          = -32700
	CodeInvalidRequest = -32600
	CodeUnknownMethod  = -32601
	CodeInvalidParams  = -32602

	CodeHeaderMismatch     = -32020
	CodeMissingCapability  = -32021
	CodeUnsupportedVersion = -32022
)
