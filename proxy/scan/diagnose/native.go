package diagnose

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"webmcpd/policy/web"
	"webmcpd/proxy/api/inbound"
	"webmcpd/proxy/forward/csp"
)

// nativeObstacles lists what would leave the tools on our fallback, which a browser's own agent does not see.
func (s subject) nativeObstacles() []Finding {
	public := cmp.Or(s.config.PublicURL, s.URL)
	var findings []Finding
	if public.Scheme == "http" && !inbound.IsLoopbackName(strings.ToLower(public.Hostname())) {
		findings = append(findings, Finding{"Native WebMCP is off over plain HTTP: it needs a secure context.",
			"Serve the proxy over HTTPS, and give that address as --public-url."})
	}
	if strings.TrimSpace(s.Header.Get("Origin-Agent-Cluster")) == "?0" {
		findings = append(findings, Finding{"Native WebMCP is off under Origin-Agent-Cluster: ?0.",
			"Have the site drop the header, unless it relies on document.domain."})
	}
	if name := csp.WithholdsTools(s.Header, web.OriginOf(s.URL).String()); name != "" {
		findings = append(findings, Finding{"Native WebMCP is off: the " + name + " header withholds \"tools\".",
			"Have the site allow tools for self, or leave it unmentioned."})
	}
	if problem := s.trialProblem(public); problem != "" {
		findings = append(findings, Finding{problem + ", so only browsers with the WebMCP flag on have the native API.",
			"Register the public origin for Chrome's WebMCP origin trial, and serve with --origin-trial TOKEN."})
	}
	return findings
}

// trialProblem says why no origin-trial token will work, or returns "" if one may.
func (s subject) trialProblem(public *url.URL) string {
	tokens := slices.Concat(s.config.OriginTrials, s.Header["Origin-Trial"], s.metaHeader("origin-trial"))
	problem := "There is no origin-trial token"
	for _, token := range strings.FieldsFunc(strings.Join(tokens, ","), func(r rune) bool { return r == ',' || r == ' ' }) {
		trial, readable := readTrial(token)
		switch publicKnown := s.proxied || s.config.PublicURL != nil; {
		case !readable:
			return "" // only a browser can judge it
		case !strings.Contains(strings.ToLower(trial.Feature), "webmcp"):
		case time.Unix(trial.Expiry, 0).Before(time.Now()):
			problem = "The origin-trial token expired on " + time.Unix(trial.Expiry, 0).UTC().Format(time.DateOnly)
		case publicKnown && !trial.covers(web.OriginOf(public)):
			problem = fmt.Sprintf("The origin-trial token is for %q", trial.Origin)
		default:
			return ""
		}
	}
	return problem
}

type trial struct {
	Origin, Feature string
	Expiry          int64
	IsSubdomain     bool
}

// trialPayloadAt is where a token's JSON starts: after a version, a signature and a length.
const trialPayloadAt = 1 + 64 + 4

func readTrial(token string) (t trial, ok bool) {
	raw, err := base64.StdEncoding.DecodeString(token)
	ok = err == nil && len(raw) > trialPayloadAt && json.Unmarshal(raw[trialPayloadAt:], &t) == nil
	return t, ok
}

func (t trial) covers(public web.Origin) bool {
	address, err := url.Parse(t.Origin)
	if err != nil {
		return false
	}
	registered := web.OriginOf(address)
	if t.IsSubdomain && strings.HasSuffix(public.Host, "."+registered.Host) {
		registered.Host = public.Host
	}
	return registered == public
}
