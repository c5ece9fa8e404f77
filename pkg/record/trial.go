package record

// Trial names one extra request whose outcome is recorded in [Era.Trials].
type Trial string
