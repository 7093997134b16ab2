package forward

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

// Failure is a page of our own. It never names the upstream, whose address may be private.
type Failure struct {
	Status        int
	Title, Advice string
}

var (
	unreachable = Failure{http.StatusBadGateway, "The site cannot be reached",
		"Nothing was sent to it. Try again in a moment."}
	unanswered = Failure{http.StatusBadGateway, "The site did not answer",
		"The request was sent, so its outcome is unknown. Check before you repeat it."}
	tooSlow = Failure{http.StatusGatewayTimeout, "The site took too long to answer",
		unanswered.Advice}
	sharedConnection = Failure{http.StatusBadGateway, "Windows authentication is not available here",
		"NTLM signs in a connection, and this one may be shared. Reach webmcpd directly over HTTP/1.1, or use Kerberos."}
	brokenUpload = Failure{http.StatusBadRequest, "The request did not arrive whole",
		"It stalled or broke off. Send it again."}
)

const failurePage = `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<title>%[1]d %[2]s</title>
<body style="font: 1.05rem/1.5 system-ui, sans-serif; max-width: 34rem; margin: 15vh auto; padding: 0 1.5rem">
<h1 style="font-size: 1.4rem">%[2]s</h1>
<p>%[3]s</p>
<p><small>%[1]d %[4]s</small></p>
`

// Write answers with the page.
func (f Failure) Write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(f.Status)
	_, _ = fmt.Fprintf(w, failurePage, f.Status, html.EscapeString(f.Title), html.EscapeString(f.Advice), http.StatusText(f.Status))
}

// fail answers a request that got no response from the site.
func (r *Request) fail(w http.ResponseWriter, err error) {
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
	if r.Context().Err() == nil {
		// net/http quotes a header line that it cannot parse, and that may be a cookie.
		cause, _, _ := strings.Cut(err.Error(), `"`)
		r.Log(slog.LevelError, "no response from the upstream", "status", answer.Status, "error", cause)
		if answer != brokenUpload && answer != sharedConnection {
			r.Unanswered = cause
			operation, isOperation := errors.AsType[*net.OpError](err)
			r.DialFailed = isOperation && operation.Op == "dial"
		}
	}
	answer.Write(w)
}
