package forward

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"time"

	"webmcpd/policy"
	"webmcpd/safety/gate"
)

const leaveTimeout = 15 * time.Second

// LeaveEditor follows a request that opened an editor with one for the page behind it, as the same visitor.
// A wiki then frees the lock that it took, which no Save would do under --simulate.
// opened holds the headers that the visitor was answered with.
func (r *Request) LeaveEditor(opened http.Header) {
	page := gate.BehindEditor(r.Address())
	if page == nil || r.Method != http.MethodGet {
		return
	}
	read := gate.Outgoing{Subject: policy.Subject{Method: http.MethodGet, Action: page, Params: policy.ParseParams(page.RawQuery)}}
	if gate.SimulationStops(r.site.options.Policy, read) {
		return
	}
	// The lock is to go even if the visitor has.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), leaveTimeout)
	defer cancel()
	out := r.Clone(ctx)
	r.rewrite(out)
	out.RequestURI, out.Body = "", nil
	out.URL.RawQuery = page.RawQuery
	// The lock may belong to a session that began with the editor.
	for _, cookie := range (&http.Response{Header: opened}).Cookies() {
		if _, err := out.Cookie(cookie.Name); err != nil {
			out.AddCookie(cookie)
		}
	}
	res, err := r.site.transport.RoundTrip(out)
	if err != nil {
		r.Log(slog.LevelWarn, "simulation: the editor's page could not be read, so it may stay locked", "error", err)
		return
	}
	defer res.Body.Close()
	_, _ = io.CopyN(io.Discard, res.Body, maxInspected) // a script may stop when its client does
}
