package record

// Trial names one extra request whose outcome is recorded in [Era.Trials].
type Trial string

// The traits of the initialize that today's clients send. Each is recorded, at
// any level, only when that request was refused and one without the trait was not.
const (
	TrialClientCapabilities Trial = "client_capabilities"
	TrialIDZero             Trial = "id_zero"
)

// What some clients do, at the standard level. One request has all these
// traits, and only if it fails is each tried alone.
const (
	TrialClientTraits  Trial = "client_traits"
	TrialStringID      Trial = "string_id"
	TrialProgressToken Trial = "progress_token"
	TrialCharset       Trial = "charset"
)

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
