package observe

import (
	"io"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestRawDescribesFramesWithoutTheirContent(t *testing.T) {
	const capture = ": MARKER\n\nevent: MARKER\r\nid: MARKER\r\nretry: 12345\r\ndata: MARKER\r\ndata: x\r\n\r\nid: a MARKER\nodd: MARKER"
	var output strings.Builder
	if err := Run(t.Context(), Options{Raw: true}, strings.NewReader(capture), &output, io.Discard); err != nil {
		t.Fatal(err)
	}
	got := gjson.Get(output.String(), `..#(kind=="frame")#.[event,dataLines,dataBytes,comments,hasId,badId,hasRetry,lineEnds,finished]`).Raw
	const want = `[[false,0,0,1,false,false,"lf",true],[true,2,8,0,true,true,"crlf",true],[true,0,0,0,true,true,false,"lf",false]]`
	if got != want || strings.Contains(output.String(), "MARKER") || !gjson.Get(output.String(), "..4.complete").Bool() {
		t.Errorf("got %s in\n%s", got, &output)
	}
}

func TestRawRefusesEmptyAndEndlessInput(t *testing.T) {
	for complaint, capture := range map[string]string{"no frame": "", "over the limit": strings.Repeat("x", 9<<20)} {
		var output strings.Builder
		err := Run(t.Context(), Options{Raw: true}, strings.NewReader(capture), &output, io.Discard)
		if err == nil || !strings.Contains(err.Error(), complaint) || !strings.Contains(output.String(), `"complete":false`) {
			t.Errorf("got %v after %s", err, &output)
		}
	}
}
