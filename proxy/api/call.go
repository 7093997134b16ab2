package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"runtime/debug"

	"github.com/klauspost/compress/gzip"

	"webmcpd/proxy/api/inbound"
	"webmcpd/synth"
	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

const (
	// maxCallSize bounds a call after decompression. A table of 10,000 rows takes a tenth of it.
	maxCallSize = 32 << 20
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
	limits  *limits
}

func newCallHandler(engine *synth.Engine, options Options) *callHandler {
	return &callHandler{engine: engine, options: options, limits: newLimits()}
}

func (h *callHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if r.Header.Get(callHeader) == "" || h.isForeign(r) {
		http.Error(w, "Only this site's own pages may call its tools.", http.StatusForbidden)
		return
	}
	w.Header().Set(callHeader, r.Header.Get(callHeader))
	leave, ok := h.limits.enter(h.options.ClientAddr(r))
	if !ok {
		inbound.TooOften(w, "Too many calls. Wait a second.")
		return
	}
	defer leave()
	reply, status, err := h.answer(w, r)
	if err != nil {
		http.Error(w, err.Error(), status)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(result.JSON(reply))
}

// isForeign accepts the public origin besides the Host, which a front proxy may have rewritten.
func (h *callHandler) isForeign(r *http.Request) bool {
	own := []string{"http://" + r.Host, "https://" + r.Host}
	if h.options.PublicOrigin != nil {
		own = append(own, h.options.PublicOrigin(r))
	}
	return inbound.IsForeign(r, own...)
}

func (h *callHandler) answer(w http.ResponseWriter, r *http.Request) (reply synth.Reply, status int, err error) {
	body, err := inbound.ReadBody(w, r, maxCallSize)
	if err != nil {
		return reply, statusOf(err), describe(err)
	}
	// A slow upload holds no turn, and a small upload cannot swell in memory without one.
	done, ok := takeTurn(r.Context())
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
