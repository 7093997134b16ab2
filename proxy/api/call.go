package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"

	"webmcpd/proxy/api/health"
	"webmcpd/proxy/api/inbound"
	"webmcpd/proxy/api/memory"
	"webmcpd/synth"
	"webmcpd/synth/page"
)

const (
	// maxCallSize bounds a call after decompression. A table of 10,000 rows takes a tenth of it.
	maxCallSize = 32 << 20
	// callHeader carries a random value that the reply repeats. No form can send it, another
	// origin's script may not, and a service worker's cached reply has the wrong one.
	callHeader = "Webmcpd-Call"
	// protocol, here and in shim/src/transport.js, goes up when two releases' messages or modules can no longer be mixed.
	// A page script that meets another number hands the page over to that release's. Protocol 1 sent none.
	protocolHeader = "Webmcpd-Protocol"
	protocol       = "2"
)

var errEngineFailed = errors.New("the engine failed on this page")

type callHandler struct {
	engine  *synth.Engine
	options Options
	// reports have limits of their own, so that new calls cannot crowd out an approved write or its outcome.
	limits, reports *limits
}

func newCallHandler(engine *synth.Engine, options Options) *callHandler {
	return &callHandler{engine: engine, options: options, limits: newLimits(callCPU, maxCallWait), reports: newLimits(reportCPU, maxWait)}
}

func (h *callHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if r.Header.Get(callHeader) == "" || h.isForeign(r) {
		http.Error(w, "Only this site's own pages may call its tools.", http.StatusForbidden)
		return
	}
	w.Header().Set(callHeader, r.Header.Get(callHeader))
	w.Header().Set(protocolHeader, protocol)
	h.noteFallback(r)
	limits := h.limits
	if r.URL.RawQuery == "report" {
		limits = h.reports
	}
	release, ok := limits.enter(h.options.ClientAddr(r))
	if !ok {
		inbound.TooOften(w, "Too many calls. Wait a second.")
		return
	}
	defer release()
	reply, err := h.answer(w, r, limits)
	if err != nil {
		writeError(w, err)
		return
	}
	inbound.WriteJSON(w, http.StatusOK, reply)
}

// noteFallback tells the operator of a browser that would have WebMCP with a token. Only Chromium sends Sec-CH-UA, and only in a secure context.
func (h *callHandler) noteFallback(r *http.Request) {
	if r.Header.Get("Webmcpd-Fallback") == "" || r.Header.Get("Sec-CH-UA") == "" {
		return
	}
	cause := "No origin-trial token is set."
	if h.options.HasOriginTrial {
		cause = "The browser did not accept the origin-trial token. It may have expired, or be for another origin: webmcpd check says which."
	}
	health.Report(health.NeedsOriginTrial, "", cause)
}

// isForeign accepts the public origin besides the Host, which a front proxy may have rewritten.
func (h *callHandler) isForeign(r *http.Request) bool {
	own := []string{"http://" + r.Host, "https://" + r.Host}
	if h.options.PublicOrigin != nil {
		own = append(own, h.options.PublicOrigin(r))
	}
	return inbound.IsForeign(r, own...)
}

func (h *callHandler) answer(w http.ResponseWriter, r *http.Request, limits *limits) (reply synth.Reply, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			// The panic's own value could hold page text.
			h.options.Logger.Error("a tool call failed", "type", fmt.Sprintf("%T", fault), "stack", string(debug.Stack()))
			err = errEngineFailed
		}
	}()
	ctx, cancel := context.WithTimeout(r.Context(), maxWait)
	defer cancel()
	r = r.WithContext(ctx)
	job := memory.Job{IsUrgent: limits == h.reports}
	defer job.Release()
	owner := pageOwner{h, inbound.Visitor(h.options.ClientAddr(r))}
	call, err := readCall(w, r, &job, owner)
	if err != nil {
		return reply, err
	}
	release, err := limits.acquireCPU(ctx)
	if err != nil {
		return reply, err
	}
	defer release()
	p, err := call.Page.Page()
	if err != nil {
		return reply, err
	}
	reply = h.engine.Call(p, &call.Call)
	if r.Header.Get(protocolHeader) == "" && call.Step == synth.Start {
		// This makes the core of protocol 1 load act.js for reads too, which hands over. Otherwise its refs would be of no use.
		reply.Prepared = cmp.Or(reply.Prepared, new(synth.Prepared))
	}
	name := call.keepPage(owner)
	if name != "" {
		w.Header().Set(keptHeader, name)
	}
	if reply.Record != nil {
		h.audit(*reply.Record)
	}
	return reply, nil
}

// writeError does not quote the request, which may hold secrets.
func writeError(w http.ResponseWriter, err error) {
	_, isTooLong := errors.AsType[*http.MaxBytesError](err)
	switch {
	case isTooLong:
		http.Error(w, fmt.Sprintf("%v: more than %d MB", page.ErrTooLarge, maxCallSize>>20), http.StatusRequestEntityTooLarge)
	case errors.Is(err, page.ErrTooLarge):
		http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
	case errors.Is(err, memory.ErrBusy):
		w.Header().Set("Retry-After", "1")
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	case errors.Is(err, errNotKept):
		http.Error(w, err.Error(), http.StatusConflict)
	case errors.Is(err, errEngineFailed):
		http.Error(w, err.Error(), http.StatusInternalServerError)
	default:
		http.Error(w, "the call is malformed", http.StatusBadRequest)
	}
}
