package doctor

import (
	"bufio"
	"fmt"
	"io"

	"github.com/tidwall/gjson"
)

// serveSample is the least of a stdio server that passes.
func serveSample(in io.Reader, out io.Writer) error {
	lines := bufio.NewScanner(in)
	for lines.Scan() {
		request := gjson.Parse(lines.Text())
		reply := `"error":{"code":-32601,"message":"no such method"}`
		switch request.Get("method").Str {
		case "initialize":
			reply = `"result":{"protocolVersion":"2025-11-25","capabilities":{},"serverInfo":{"name":"sample","version":"1"}}`
		case "ping":
			reply = `"result":{}`
		}
		if id := request.Get("id"); id.Exists() {
			fmt.Fprintf(out, `{"jsonrpc":"2.0","id":%s,%s}`+"\n", id.Raw, reply)
		}
	}
	return lines.Err()
}
