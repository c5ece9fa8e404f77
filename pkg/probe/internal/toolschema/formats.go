package toolschema

import (
	"math"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"mcplumb/pkg/internal/text"
)

// meetsFormat has the verdicts of ajv-formats, which both TypeScript clients use. The library's
// own differ from them on most formats. One that is unknown, or for another type, is met.
func meetsFormat(format string, value any) bool {
	switch value := value.(type) {
	case string:
		meets := stringFormats()[format]
		return meets == nil || meets(value)
	case float64:
		whole := value == math.Trunc(value)
		return format != "int32" && format != "int64" || whole && (format == "int64" || value >= math.MinInt32 && value <= math.MaxInt32)
	}
	return true
}

// The parts of RFC 3986, and of a host's name. Letters are matched in either case.
const (
	escape    = `%[0-9a-fA-F]{2}`
	plain     = `\w.~!$&'()*+,;=\-`
	scheme    = `[a-zA-Z][a-zA-Z0-9+.-]*:`
	label     = `[[:alnum:]](?:[[:alnum:]-]*[[:alnum:]])?`
	pointer   = `(?:/(?:[^~/]|~[01])*)*`
	variable  = `(?:\w|` + escape + `)+(?::[1-9]\d{0,3}|\*)?`
	space     = `\s\v\pZ\x{feff}`
	wideLabel = `[[:alnum:]\x{a1}-\x{ffff}]+(?:-[[:alnum:]\x{a1}-\x{ffff}]+)*`
)

var stringFormats = sync.OnceValue(func() map[string]func(string) bool {
	whole := func(pattern string) func(string) bool {
		compiled := text.Pattern(`^(?:` + pattern + `)$`)
		return func(s string) bool { return compiled().MatchString(s) }
	}
	duration := whole(`P(?:\d+W|(?:\d+Y)?(?:\d+M)?(?:\d+D)?(?:T(?:\d+H)?(?:\d+M)?(?:\d+S)?)?)`)
	base64, hostname := whole(`(?:[[:alnum:]+/]{4})*(?:[[:alnum:]+/]{2}==|[[:alnum:]+/]{3}=)?`), whole(label+`(?:\.`+label+`)*`)
	return map[string]func(string) bool{
		"date":          isDate,
		"time":          func(s string) bool { return isTime(s, true) },
		"iso-time":      func(s string) bool { return isTime(s, false) },
		"date-time":     func(s string) bool { return isDateTime(s, true) },
		"iso-date-time": func(s string) bool { return isDateTime(s, false) },
		"duration":      func(s string) bool { return duration(s) && s != "P" && !strings.HasSuffix(s, "T") },
		"uri":           isURI,
		"uri-reference": isURIReference,
		"uri-template":  whole(`(?:[^\x00- "'<>%\\^{|}` + "`" + `]|` + escape + `|\{[+#./;?&=,!@|]?` + variable + `(?:,` + variable + `)*\})*`),
		"url":           isPublicURL,
		"email":         whole(`[\w!#$%&'*+/=?^{|}~` + "`" + `-]+(?:\.[\w!#$%&'*+/=?^{|}~` + "`" + `-]+)*@` + label + `(?:\.` + label + `)+`),
		"hostname": func(s string) bool {
			s = strings.TrimSuffix(s, ".")
			return len(s) <= 253 && hostname(s) && !slices.ContainsFunc(strings.Split(s, "."), func(l string) bool { return len(l) > 63 })
		},
		"ipv4":                      func(s string) bool { return parseIP(s).Is4() },
		"ipv6":                      func(s string) bool { return parseIP(s).Is6() },
		"regex":                     func(s string) bool { return validPattern(s) && !foreignSyntax().MatchString(s) },
		"uuid":                      whole(`(?i:urn:uuid:)?[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`),
		"json-pointer":              whole(pointer),
		"relative-json-pointer":     whole(`(?:0|[1-9]\d*)(?:#|` + pointer + `)`),
		"json-pointer-uri-fragment": whole(`#(?:/(?:[\w.!$&'()*+,;=:@-]|~[01]|` + escape + `)*)*`),
		// One line that is base64 is enough.
		"byte": func(s string) bool {
			return slices.ContainsFunc(strings.Split(strings.ReplaceAll(s, "\r", "\n"), "\n"), base64)
		},
	}
})

// foreignSyntax is an anchor or inline flag of other languages.
var foreignSyntax = text.Pattern(`[^\\]\\Z|(?:^|[^\\])\(\?[a-z#>]`)

func isDate(s string) bool {
	_, err := time.Parse(time.DateOnly, s)
	return err == nil
}

var (
	clock       = text.Pattern(`^(\d\d):(\d\d):(\d\d)(?:\.\d+)?([zZ]|([+-])(\d\d)(?::?(\d\d))?)?$`)
	dateAndTime = text.Pattern(`^(.{10})[tT` + space + `](.*)$`)
)

func isDateTime(s string, needsZone bool) bool {
	parts := dateAndTime().FindStringSubmatch(s)
	return parts != nil && isDate(parts[1]) && isTime(parts[2], needsZone)
}

func isTime(s string, needsZone bool) bool {
	const minutesPerDay = 24 * 60
	parts := clock().FindStringSubmatch(s)
	if parts == nil || needsZone && parts[4] == "" || parts[6] > "23" || parts[7] > "59" || parts[1] > "23" || parts[2] > "59" {
		return false
	}
	minutes := func(sign, hour, minute string) int {
		h, _ := strconv.Atoi(sign + hour)
		m, _ := strconv.Atoi(sign + minute) // either is 0 when absent
		return 60*h + m
	}
	// A leap second ends the day in UTC.
	utc := minutes("", parts[1], parts[2]) - minutes(parts[5], parts[6], parts[7])
	return parts[3] < "60" || parts[3] == "60" && (utc == -1 || utc == minutesPerDay-1)
}

// parseIP gives the zero address for anything else, and for one with a zone.
func parseIP(s string) (ip netip.Addr) {
	if !strings.Contains(s, "%") {
		ip, _ = netip.ParseAddr(s)
	}
	return ip
}

// uriPattern needs no rule for a host but an IP literal, which it captures: anything else that may stand there may stand in a path too.
func uriPattern(start, more string) func() *regexp.Regexp {
	char := `(?:[` + plain + more + `:@/]|` + escape + `)`
	literal := `//?(?:(?:[` + plain + `:]|` + escape + `)*@)?\[([^\]]*)\](?::\d*)?(?:/` + char + `*)?`
	return text.Pattern(`^` + start + `(?:` + literal + `|(` + char + `*))(?:\?(?:` + char + `|\?)*)?(?:#(?:` + char + `|\?)*)?$`)
}

var (
	absoluteURI  = uriPattern(scheme, "")
	uriReference = uriPattern(`(?:`+scheme+`)?`, `"`)
)

func isURI(s string) bool {
	parts := absoluteURI().FindStringSubmatch(s)
	return parts != nil && (parts[2] != "" || parseIP(parts[1]).Is6())
}

func isURIReference(s string) bool {
	parts := uriReference().FindStringSubmatch(s)
	return parts != nil && (!strings.Contains(s, "[") || parseIP(parts[1]).Is6())
}

var webURL = text.Pattern(`^(?i:https?|ftp)://(?:[^` + space + `]+@)?(?:([\d.]+)|(?:` + wideLabel + `\.)+[[:alpha:]\x{a1}-\x{ffff}]{2,})(?::\d{2,5})?(?:/[^` + space + `]*)?$`)

// isPublicURL refuses localhost and private addresses.
func isPublicURL(s string) bool {
	parts := webURL().FindStringSubmatch(s)
	if parts == nil || parts[1] == "" {
		return parts != nil
	}
	ip := parseIP(parts[1])
	return ip.IsGlobalUnicast() && !ip.IsPrivate() && ip.As4()[0] > 0 && ip.As4()[0] < 224 && ip.As4()[3]%255 != 0
}
