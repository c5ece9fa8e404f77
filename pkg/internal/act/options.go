// Package act is what probe and sse-observe share: consent, approval,
// credentials, and working through a fleet side by side.
package act

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/record"
)

// DefaultTimeout is that of --timeout.
const DefaultTimeout = 3 * time.Second

const (
	maxTimeout         = time.Minute
	defaultConcurrency = 256
	basicConcurrency   = 1024
	defaultPerHost     = 16
	defaultRetries     = 2
	maxRetries         = 10
	maxWait            = time.Hour
)

// Settings are the flags of both acting stages. No consent flag reads the environment.
type Settings struct {
	cli.Selection

	AllowNetwork          bool     `long:"allow-network" description:"Permit requests to public HTTPS hosts"`
	AllowLocalNetwork     bool     `long:"allow-local-network" description:"Permit loopback too"`
	AllowCIDR             []string `long:"allow-cidr" value-name:"PREFIX" description:"Permit this private range too, with IP literals and plain http in it"`
	AllowSessionLifecycle bool     `long:"allow-session-lifecycle" description:"Permit one DELETE for each session that this stage opens"`
	AllowEnv              []string `long:"allow-env" value-name:"NAME[=ORIGIN]" description:"Permit sending this variable to that origin; a bare NAME or glob goes to any server in the plan"`
	AllowConfigSecrets    bool     `long:"allow-config-secrets" description:"Permit using the secrets that are written in a config file"`

	AccessOptions
	LoginOptions

	ApprovalDigest  *string `long:"runtime-approval-digest" value-name:"DIGEST" description:"Contact nothing unless the whole plan has this digest"`
	ApprovedPlan    *string `long:"approved-plan" value-name:"FILE" description:"Contact nothing unless each server is as in this plan"`
	RequireApproval bool    `long:"require-runtime-approval" description:"Refuse to run without one of the two approvals"`

	Timeout     time.Duration `long:"timeout" value-name:"DURATION" description:"Time for one request, up to 60s (default: 3s)"`
	Retries     *int          `long:"retries" value-name:"N" description:"Repeat a request this often after a lost connection, a timeout, or a 502, 503 or 504; 0 also waits out no rate limit or cold start (default: 2)"`
	Wait        time.Duration `long:"wait" value-name:"DURATION" description:"Wait this long for servers that are still coming up"`
	CAFile      string        `long:"ca-file" value-name:"FILE" description:"Also trust the certificate authorities in this PEM file"`
	Resolve     []string      `long:"resolve" value-name:"HOST:PORT:ADDRESS" description:"Use this address in place of DNS"`
	Proxy       string        `long:"proxy" value-name:"URL" description:"Tunnel through this HTTP proxy"`
	Concurrency int           `long:"concurrency" value-name:"N" description:"Servers at once (default: 256, or 1024 at the basic level)"`
	PerHost     int           `long:"per-host" value-name:"N" description:"Servers, and requests, at once for one origin (default: 16)"`
	Verbose     bool          `long:"verbose-runtime" description:"Print one redacted line for each exchange on standard error"`

	// Files are read in place of standard input.
	Files []string
}

func (s *Settings) validate() error {
	s.Timeout = cmp.Or(s.Timeout, DefaultTimeout)
	s.PerHost = cmp.Or(s.PerHost, defaultPerHost)
	s.Retries = cmp.Or(s.Retries, new(defaultRetries))
	switch {
	case s.Timeout < 0 || s.Timeout > maxTimeout:
		return errors.New("--timeout must be above 0 and at most 60s")
	case *s.Retries < 0 || *s.Retries > maxRetries:
		return errors.New("--retries must be from 0 to 10")
	case s.Wait < 0 || s.Wait > maxWait:
		return errors.New("--wait must be from 0 to 1h")
	case s.Concurrency < 0 || s.PerHost < 0:
		return errors.New("--concurrency and --per-host must be at least 1")
	case s.ApprovalDigest != nil && *s.ApprovalDigest == "":
		return errors.New("--runtime-approval-digest is empty; is its variable set?")
	case s.ApprovedPlan != nil && *s.ApprovedPlan == "":
		return errors.New("--approved-plan is empty; is its variable set?")
	case s.RequireApproval && s.ApprovalDigest == nil && s.ApprovedPlan == nil:
		return errors.New("--require-runtime-approval needs --runtime-approval-digest or --approved-plan")
	case s.ApprovedPlan != nil && isMissing(*s.ApprovedPlan):
		return fmt.Errorf("--approved-plan: %s: no such file", *s.ApprovedPlan)
	case !s.AllowNetwork && (s.AllowLocalNetwork || s.AllowSessionLifecycle || len(s.AllowCIDR) > 0):
		return errors.New("--allow-local-network, --allow-cidr and --allow-session-lifecycle need --allow-network too")
	}
	return nil
}

// timeFor is how long a server may take in all.
func (s *Settings) timeFor(server *record.Server) time.Duration {
	budget := max(10*s.Timeout, 10*time.Second)
	if server.Plan.Remote() {
		budget += s.Wait + time.Duration(*s.Retries)*budget/2
	}
	return budget
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
