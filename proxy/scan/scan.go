// Package scan reads a site, or a folder of its pages, and reports what agents would get from it.
package scan

import (
	"crypto/x509"
	"time"

	"webmcpd/policy"
	"webmcpd/proxy/scan/chromium"
	"webmcpd/proxy/scan/fetch"
)

// The default limits of a crawl.
const (
	DefaultMaxPages = 100
	DefaultMaxDepth = 20
	DefaultRate     = 10
	DefaultMaxTime  = 5 * time.Minute
)

// MostPages is the highest limit on pages.
const MostPages = maxKnown / 10

// The kinds of notice in a report.
const (
	LoginWall    = "login-wall"
	Interrupted  = "interrupted"
	pageLimit    = "page-limit"
	depthLimit   = "depth-limit"
	timeLimit    = "time-limit"
	calendar     = "endless-calendar"
	throttled    = "throttled"
	unread       = "unread-pages"
	otherHost    = "other-host"
	noTools      = "no-tools"
	scriptBuilt  = "script-built"
	heldWrites   = "held-writes"
	otherScripts = "other-scripts"
)

// Options configure a scan. Policy and the limits must be set.
type Options struct {
	Policy *policy.Policy
	// Roots are the trusted authorities; nil means the system's.
	Roots       *x509.CertPool
	Credentials Credentials
	// MaxDepth counts links from the first page.
	MaxPages, MaxDepth int
	// Rate is in requests a second, and 0 lifts it.
	Rate         float64
	MaxTime      time.Duration
	IgnoreRobots bool
	// Browser, if set, has a site's pages read in Chromium.
	Browser *chromium.Setup
	// Untouched, if set, says why the proxy would serve a response without tools, or returns "".
	Untouched func(*fetch.Response) string
	// Progress, if set, is told of each page that was read, and how many addresses wait.
	Progress func(read, waiting int, address string)
}
