package submission

import (
	"bytes"
	"encoding/xml"
	"image"
	_ "image/jpeg" // each registers its format
	_ "image/png"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	_ "golang.org/x/image/webp"

	"mcplumb/pkg/record"
)

func (r *reader) readIcons(f file, members ...string) {
	for _, member := range members {
		n := f.Get("interface", member)
		if n == nil {
			continue
		}
		icon := record.Icon{Format: record.IconMissing}
		if data := r.read(filepath.Join(r.root, n.Str())); data != nil {
			icon = measureImage(data)
		}
		icon.Spot = r.spot(f.path, n, member)
		r.Icons = append(r.Icons, icon)
	}
}

// measureImage goes by the content, and reads only its header.
func measureImage(data []byte) record.Icon {
	icon := record.Icon{Format: record.IconOther, Bytes: int64(len(data))}
	if header, format, err := image.DecodeConfig(bytes.NewReader(data)); err == nil {
		icon.Format, icon.Width, icon.Height = format, header.Width, header.Height
	} else if attributes := svgAttributes(data); attributes != nil {
		icon.Format, icon.Width, icon.Height = "svg", pixels(attributes["width"]), pixels(attributes["height"])
		if box := strings.Fields(strings.ReplaceAll(attributes["viewBox"], ",", " ")); len(box) == 4 && (icon.Width == 0 || icon.Height == 0) {
			icon.Width, icon.Height = pixels(box[2]), pixels(box[3])
		}
	}
	return icon
}

// svgAttributes gives those of the root element, or nil when that is not svg.
func svgAttributes(data []byte) map[string]string {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil } // sizes are ASCII
	for {
		token, err := decoder.RawToken()
		root, isElement := token.(xml.StartElement)
		if err != nil || isElement && root.Name.Local != "svg" {
			return nil
		} else if isElement {
			attributes := map[string]string{}
			for _, a := range root.Attr {
				attributes[a.Name.Local] = a.Value
			}
			return attributes
		}
	}
}

// pixels is 0 for a length in any other unit.
func pixels(length string) int {
	n, err := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSpace(length), "px"), 64)
	if err != nil || !(n > 0 && n < math.MaxInt32) {
		return 0
	}
	return int(math.Round(n))
}
