package record

// Sign is a trait of a reply that points to the cause of a fault.
type Sign string

// The signs.
const (
	SignRedirectSlash      Sign = "redirect_slash"
	SignRedirectDowngrade  Sign = "redirect_downgrade"
	SignRedirectUpgrade    Sign = "redirect_upgrade"
	SignRedirectOrigin     Sign = "redirect_origin"
	SignRedirectPath       Sign = "redirect_path"
	SignEmptyBody          Sign = "empty_body"
	SignHostRejected       Sign = "host_rejected"
	SignBotChallenge       Sign = "bot_challenge"
	SignAuthChallenge      Sign = "auth_challenge"
	SignBadSessionHeader   Sign = "bad_session_header"
	SignNoAllow            Sign = "no_allow_header"
	SignVersionEchoed      Sign = "version_echoed"
	SignNeedsVersionHeader Sign = "needs_version_header"
	SignAnsweredAtEnd      Sign = "answered_at_end"
	SignModernVersion      Sign = "modern_version"
	SignNoVersionList      Sign = "no_version_list"
	SignCORSHeaders        Sign = "cors_refuses_headers"
	SignCORSSession        Sign = "cors_hides_session"
)
