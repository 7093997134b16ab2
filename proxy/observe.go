package proxy

import (
	"bufio"
	"net"
	"net/http"
	"strings"
	"time"

	"webmcpd/proxy/forward"
	"webmcpd/proxy/inject"
	"webmcpd/synth"
)

// An Observer is told what the proxy does. Its methods are called from many goroutines, and must be quick.
type Observer interface {
	// Answered is called once for each request, when its response's headers are written.
	Answered(Answer)
	// Called is called when a tool call has finished.
	Called(site string, record synth.Record)
}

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
	// Path is set for a skipped page. It holds no query or known secret.
	Path string
}

func (p *Proxy) observeCall(record synth.Record) {
	if p.config.Observer != nil {
		p.config.Observer.Called(p.config.name, record)
	}
}

// observedWriter tells an Observer of the response that passes through it.
type observedWriter struct {
	http.ResponseWriter
	observer Observer
	answer   Answer
	started  time.Time
	// forwarded is set if the request goes to the site.
	forwarded *forward.Request
}

const (
	// maxObservedPath keeps an Observer's memory small.
	maxObservedPath = 300
	// statusVisitorLeft is nginx's code for a request that was given up, which is no failure of the site.
	statusVisitorLeft = 499
)

func (w *observedWriter) report(status int) {
	if w.answer.Status != 0 {
		return
	}
	w.answer.Status, w.answer.Wait = status, time.Since(w.started)
	if r := w.forwarded; r != nil {
		if status >= http.StatusInternalServerError && r.Context().Err() != nil {
			w.answer.Status = statusVisitorLeft
		}
		if w.answer.Skipped != "" {
			path := r.SafePath()
			w.answer.Path = strings.Clone(path[:min(len(path), maxObservedPath)])
		}
	}
	w.observer.Answered(w.answer)
}

func (w *observedWriter) WriteHeader(status int) {
	if status >= http.StatusOK {
		w.report(status)
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w *observedWriter) Write(p []byte) (int, error) {
	w.report(http.StatusOK)
	return w.ResponseWriter.Write(p)
}

// Hijack is how an upgrade is answered.
func (w *observedWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	w.report(http.StatusSwitchingProtocols)
	return http.NewResponseController(w.ResponseWriter).Hijack()
}

// Unwrap lets an http.ResponseController flush and set deadlines.
func (w *observedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
