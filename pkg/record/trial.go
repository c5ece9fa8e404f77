package record

// Trial names one extra request whose outcome is recorded in [Era.Trials].
type Trial string

// TrialClientCapabilities is an initialize with today's client capabilities. It is
// recorded, at any level, only when it was refused and one without them was not.
const TrialClientCapabilities Trial = "client_capabilities"

// What an ordinary client does, at the standard level.
const (
	TrialPing         Trial = "ping"
	TrialSecondClient Trial = "second_client"
	// TrialAfterSecond is a ping on the first session, once the second client has come or failed.
	TrialAfterSecond Trial = "after_second_client"
)

// The requests of the full level. Each has one fault, or one unusual trait.
const (
	TrialForeignOrigin       Trial = "foreign_origin"
	TrialPreflight           Trial = "preflight"
	TrialBadVersionHeader    Trial = "bad_version_header"
	TrialUnknownVersion      Trial = "unknown_version"
	TrialUnknownMethod       Trial = "unknown_method"
	TrialUnknownNotification Trial = "unknown_notification"
	TrialBadJSON             Trial = "bad_json"
	TrialInvalidRequest      Trial = "invalid_request"
	TrialChunked             Trial = "chunked"
	TrialBatch               Trial = "batch"
	TrialDeletedSession      Trial = "deleted_session"
	TrialReplay              Trial = "replay"
	TrialBadTaskCursor       Trial = "bad_task_cursor"
	TrialUnknownTask         Trial = "unknown_task"
	TrialNoMeta              Trial = "no_meta"
	TrialNoClientInfo        Trial = "no_client_info"
	TrialNoVersionHeader     Trial = "no_version_header"
	TrialVersionMismatch     Trial = "version_mismatch"
	TrialNoMethodHeader      Trial = "no_method_header"
	TrialMethodMismatch      Trial = "method_mismatch"
	TrialMethodCase          Trial = "method_case"
	TrialMethodCharacters    Trial = "method_characters"
	TrialLowerCaseHeaders    Trial = "lower_case_headers"
)
