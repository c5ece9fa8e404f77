package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/time/rate"

	"mcplumb/pkg/record"
)

const rateLimited = "mcp.http.rate_limited"

func tooMany(retryAfter string) func(*exchange) {
	return func(x *exchange) {
		x.set("Retry-After", retryAfter)
		status(http.StatusTooManyRequests)(x)
	}
}

// limitedTo allows so many requests a second, without a burst.
func limitedTo(perSecond rate.Limit, refusal func(*exchange)) func(*fake) {
	return func(f *fake) {
		limiter := rate.NewLimiter(perSecond, 1)
		f.onIf("*", func(*exchange) bool { return !limiter.Allow() }, refusal)
	}
}

func TestRateLimits(t *testing.T) {
	limiter := limitedTo(5, tooMany("1"))
	checkVerdicts(t, record.LevelStandard, []verdict{
		{name: "five a second", flags: local, fault: limiter, want: advises(rateLimited), card: "gate=pass reliability.overall=pass", check: fact("probe.tools.#", "1")},
		{name: "five a second, before a broken server", flags: local,
			base: all(limiter, answers("GET", page(200, "")), listsTool(`{"name":"a"}`)),
			want: []string{"info " + rateLimited, "warn " + reliability + "get.content_type", "fail " + runtime + "tools_list.invalid"}},
		{name: "an hour", fault: answers("tools/list", tooMany("3600")), want: warns(rateLimited), card: "gate=fail", check: func(t *testing.T, f *fake, server gjson.Result) {
			if sent("tools/list", 1)(t, f, server); f.liveSessions() > 0 {
				t.Error("a session was left open")
			}
		}},
		{name: "for ever", fault: answers("GET", tooMany("0")), want: warns(rateLimited), card: "getSse=warn gate=fail", check: sent("GET", 9)},
		{name: "a date", want: advises(rateLimited), fault: func(f *fake) {
			opens := time.Now().Add(3 * time.Second).Truncate(time.Second)
			f.onIf("tools/list", func(x *exchange) bool { return x.nth == 1 }, tooMany(opens.UTC().Format(http.TimeFormat)))
			f.onIf("tools/list", func(*exchange) bool { return time.Now().Before(opens) }, status(500))
		}},
	})
}

func TestRateLimitThatAnswers503(t *testing.T) {
	t.Parallel()
	_, server := verdict{flags: local}.run(t, record.LevelStandard, limitedTo(5, status(503)))
	passesCleanly(t, server)
}

func TestServersBehindOneRateLimitAreAllChecked(t *testing.T) {
	t.Parallel()
	f, _ := startFake(t, nil, limitedTo(40, tooMany("1")))
	list := fleet(t, func(int) (string, string) { return "s", f.url }, 12)
	scored := runStages(t, []string{list}, local, "")
	for _, server := range servers(t, scored) {
		passesCleanly(t, server)
	}
	if !strings.Contains(scored, rateLimited) {
		t.Error("the limit was never reached")
	}
}
