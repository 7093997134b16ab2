package admin

import (
	"bufio"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"webmcpd/proxy/forward"
	"webmcpd/proxy/inject"
	"webmcpd/synth"
)

// Answer describes a response.
type Answer struct {
	// Site is a Site's Name.
	Site string
	// Handler is "site" for what is forwarded, "mcp" for the bridge, and "webmcpd" for our other answers.
	Handler string
	Status  int
	// Wait is the time until the headers. A body may go on for as long as it likes.
	Wait     time.Duration
	Injected bool
	Skipped  inject.Skip
	// Method is set for what is forwarded. Path is set for a skipped page and a navigation, and holds no query or known secret.
	Method, Path string
	// These are as in forward.Request.
	Unanswered, NeedsPublicName, IgnoredProxy string
	DialFailed                                bool
}

// Site describes a site that is served.
type Site struct {
	// Name is the host name from the policy's sites, or else the upstream's.
	Name     string
	Upstream *url.URL
}

// An Observer is told what the proxy does. Its methods are called from many goroutines, and must be quick.
type Observer interface {
	// Answered is called once for each request, when its response's headers are written.
	Answered(Answer)
	// Called is called when a tool call has finished.
	Called(site string, record synth.Record)
}

// ObservedWriter tells an Observer of the response that passes through it.
type ObservedWriter struct {
	http.ResponseWriter
	Observer Observer
	Answer   Answer
	Started  time.Time
	// Forwarded is set if the request goes to the site.
	Forwarded *forward.Request
}

const (
	// maxObservedPath keeps an Observer's memory small.
	maxObservedPath = 300
	// statusVisitorLeft is nginx's code for a request that was given up, which is no failure of the site.
	statusVisitorLeft = 499
)

func (w *ObservedWriter) report(status int) {
	if w.Answer.Status != 0 {
		return
	}
	w.Answer.Status, w.Answer.Wait = status, time.Since(w.Started)
	if r := w.Forwarded; r != nil {
		if status >= http.StatusInternalServerError && r.Context().Err() != nil {
			w.Answer.Status = statusVisitorLeft
		}
		w.Answer.Method, w.Answer.IgnoredProxy = r.Method, r.IgnoredProxy()
		w.Answer.Unanswered, w.Answer.NeedsPublicName = r.Unanswered, r.NeedsPublicName
		w.Answer.DialFailed = r.DialFailed
		if w.Answer.Skipped != "" || r.Caller() != forward.Script {
			path := r.SafePath()
			w.Answer.Path = strings.Clone(path[:min(len(path), maxObservedPath)])
		}
	}
	w.Observer.Answered(w.Answer)
}

// WriteHeader reports a final status.
func (w *ObservedWriter) WriteHeader(status int) {
	if status >= http.StatusOK {
		w.report(status)
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w *ObservedWriter) Write(p []byte) (int, error) {
	w.report(http.StatusOK)
	return w.ResponseWriter.Write(p)
}

// Hijack is how an upgrade is answered.
func (w *ObservedWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	w.report(http.StatusSwitchingProtocols)
	return http.NewResponseController(w.ResponseWriter).Hijack()
}

// Unwrap lets an http.ResponseController flush and set deadlines.
func (w *ObservedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
