package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/tidwall/gjson"
)

// script is a server's whole response to each method. In it, scriptID stands for the request's id.
type script map[string]string

const (
	scriptID = "987654321"
	// scriptedFault makes the fake stdio server follow the script in the file $SCRIPT.
	scriptedFault = "scripted"
)

func (s script) answer(method, id string) (response string, known bool) {
	response, known = s[method]
	return strings.Replace(response, scriptID, id, 1), known
}

func serveScript() {
	var s script
	text, _ := os.ReadFile(os.Getenv("SCRIPT"))
	if err := json.Unmarshal(text, &s); err != nil {
		panic(err)
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		request := gjson.Parse(lines.Text())
		id := request.Get("id").Raw
		if response, known := s.answer(request.Get("method").Str, id); known {
			fmt.Println(response)
		} else if id != "" {
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,"error":{"code":-32601,"message":"no"}}`+"\n", id)
		}
	}
}
