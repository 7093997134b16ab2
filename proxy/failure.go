package proxy

import (
	"errors"
	"fmt"
	"html"
	"log/slog"
	"net"
	"net/http"
	"strings"

	"webmcpd/proxy/forward/upstream"
)

// failure is a page of our own. It never names the upstream, whose address may be private.
type failure struct {
	status        int
	title, advice string
}

var (
	unreachable = failure{http.StatusBadGateway, "The site cannot be reached",
		"Nothing was sent to it. Try again in a moment."}
	unanswered = failure{http.StatusBadGateway, "The site did not answer",
		"The request was sent, so its outcome is unknown. Check before you repeat it."}
	tooSlow = failure{http.StatusGatewayTimeout, "The site took too long to answer",
		unanswered.advice}
	sharedConnection = failure{http.StatusBadGateway, "Windows authentication is not available here",
		"NTLM signs in a connection, and this one may be shared. Reach webmcpd directly over HTTP/1.1, or use Kerberos."}
	brokenUpload = failure{http.StatusBadRequest, "The request did not arrive whole",
		"It stalled or broke off. Send it again."}
	unknownHost = failure{http.StatusForbidden, "This host name is not served here",
		"A loopback listener answers only to loopback names. Start webmcpd with --public-url or --allow-host to add this one."}
	unknownSite = failure{http.StatusMisdirectedRequest, "No site has this host name",
		"Check the address. The operator can add the name to the policy's sites."}
	badHost = failure{http.StatusBadRequest, "The host name is malformed",
		"Check the Host and X-Forwarded-Host headers."}
	noTunnels = failure{http.StatusMethodNotAllowed, "This is not a forward proxy",
		"Open its address as you would the site's."}
)

const failurePage = `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<title>%[1]d %[2]s</title>
<body style="font: 1.05rem/1.5 system-ui, sans-serif; max-width: 34rem; margin: 15vh auto; padding: 0 1.5rem">
<h1 style="font-size: 1.4rem">%[2]s</h1>
<p>%[3]s</p>
<p><small>%[1]d %[4]s</small></p>
`

func (f failure) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(f.status)
	_, _ = fmt.Fprintf(w, failurePage, f.status, html.EscapeString(f.title), html.EscapeString(f.advice), http.StatusText(f.status))
}

// fail answers a request that got no response from the site.
func (x *exchange) fail(w http.ResponseWriter, _ *http.Request, err error) {
	answer := unreachable
	network, isNetwork := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, errClientBody):
		answer = brokenUpload
	case errors.Is(err, upstream.ErrSharedConnection):
		answer = sharedConnection
	case errors.Is(err, upstream.ErrOutcomeUnknown) && isNetwork && network.Timeout():
		answer = tooSlow
	case errors.Is(err, upstream.ErrOutcomeUnknown):
		answer = unanswered
	}
	if x.request.Context().Err() == nil {
		// net/http quotes a header line that it cannot parse, and that may be a cookie.
		cause, _, _ := strings.Cut(err.Error(), `"`)
		x.log(slog.LevelError, "no response from the upstream", "status", answer.status, "error", cause)
	}
	answer.write(w)
}
