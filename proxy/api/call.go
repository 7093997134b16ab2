package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"runtime/debug"
	"time"

	"github.com/klauspost/compress/gzip"

	"webmcpd/safety/output"
	"webmcpd/synth"
	"webmcpd/synth/page"
)

const (
	// maxCallSize bounds a call after decompression. A table of 10,000 rows takes a tenth of it.
	maxCallSize = 32 << 20
	// uploadTime is how long a browser may take to send a call.
	uploadTime = time.Minute
	// callHeader carries a random value that the reply repeats. No form can send it, another
	// origin's script may not, and a service worker's cached reply has the wrong one.
	callHeader = "Webmcpd-Call"
)

// envelope is the body of a call.
type envelope struct {
	synth.Call
	Page page.Snapshot `json:"page"`
}

type callHandler struct {
	engine  *synth.Engine
	options Options
	origins *http.CrossOriginProtection
	limits  *limits
}

func newCallHandler(engine *synth.Engine, options Options) *callHandler {
	return &callHandler{engine: engine, options: options, origins: http.NewCrossOriginProtection(), limits: newLimits()}
}

func (h *callHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if r.Header.Get(callHeader) == "" || h.isForeign(r) {
		http.Error(w, "Only this site's own pages may call its tools.", http.StatusForbidden)
		return
	}
	w.Header().Set(callHeader, r.Header.Get(callHeader))
	leave, ok := h.limits.enter(h.visitor(r))
	if !ok {
		w.Header().Set("Retry-After", "1")
		http.Error(w, "Too many calls. Wait a second.", http.StatusTooManyRequests)
		return
	}
	defer leave()
	reply, status, err := h.answer(w, r)
	if err != nil {
		http.Error(w, err.Error(), status)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(output.JSON(reply))
}

// isForeign trusts the browser's own word where it gives one. Plain HTTP has only
// Origin, which a front proxy that rewrites Host would make look foreign.
func (h *callHandler) isForeign(r *http.Request) bool {
	if h.origins.Check(r) == nil {
		return false
	}
	return r.Header.Get("Sec-Fetch-Site") != "" || h.options.PublicOrigin == nil || r.Header.Get("Origin") != h.options.PublicOrigin(r)
}

func (h *callHandler) visitor(r *http.Request) netip.Prefix {
	if h.options.ClientAddr != nil {
		return visitorAt(h.options.ClientAddr(r))
	}
	return visitorAt(peerAddr(r))
}

func (h *callHandler) answer(w http.ResponseWriter, r *http.Request) (reply synth.Reply, status int, err error) {
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(uploadTime)) // not every writer has deadlines
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxCallSize))
	if err != nil {
		return reply, statusOf(err), describe(err)
	}
	_ = http.NewResponseController(w).SetReadDeadline(time.Time{})
	// A slow upload holds no turn, and a small upload cannot swell in memory without one.
	done, ok := h.limits.takeTurn(r.Context())
	if !ok {
		return reply, http.StatusServiceUnavailable, errors.New("the server is busy with other calls")
	}
	defer done()
	defer func() {
		if fault := recover(); fault != nil {
			// The panic's own value could hold page text.
			h.options.Logger.Error("a tool call failed", "type", fmt.Sprintf("%T", fault), "stack", string(debug.Stack()))
			status, err = http.StatusInternalServerError, errors.New("the engine failed on this page")
		}
	}()
	call, p, err := decode(w, body, r.Header.Get("Content-Encoding"))
	if err != nil {
		return reply, statusOf(err), describe(err)
	}
	if reply = h.engine.Call(p, call); reply.Record != nil {
		h.audit(*reply.Record)
	}
	return reply, http.StatusOK, nil
}

func decode(w http.ResponseWriter, body []byte, encoding string) (*synth.Call, *page.Page, error) {
	if encoding == "gzip" {
		unpacked, err := gzip.NewReader(bytes.NewReader(body))
		if err != nil {
			return nil, nil, err
		}
		if body, err = io.ReadAll(http.MaxBytesReader(w, unpacked, maxCallSize)); err != nil {
			return nil, nil, err
		}
	}
	var call envelope
	if err := json.Unmarshal(body, &call); err != nil {
		return nil, nil, err
	}
	p, err := call.Page.Page()
	return &call.Call, p, err
}

func statusOf(err error) int {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge || errors.Is(err, page.ErrTooLarge) {
		return http.StatusRequestEntityTooLarge
	}
	return http.StatusBadRequest
}

// describe words an error without quoting the request, which may hold secrets.
func describe(err error) error {
	switch {
	case errors.Is(err, page.ErrTooLarge):
		return err
	case statusOf(err) == http.StatusRequestEntityTooLarge:
		return fmt.Errorf("%w: more than %d MB", page.ErrTooLarge, maxCallSize>>20)
	}
	return errors.New("the call is malformed")
}
