package cli

// Selection holds the flags with which every stage picks its servers.
type Selection struct {
	Where      string `long:"where" value-name:"JQ" unquote:"false" description:"Keep only the servers for which this jq expression is true, and mark the output partial"`
	AllowEmpty bool   `long:"allow-empty" description:"Accept input that holds no server"`
}
