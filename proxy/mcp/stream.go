package mcp

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"sync"
	"time"

	"webmcpd/proxy/mcp/relay"
	"webmcpd/synth/result"
)

// Clients from before sessionlessVersion hear of changes on a GET, and come back with
// a GET for a result that they have missed. The SDK offers both only within a session,
// which would tie a client to one replica, so they are served here.

// primingVersion is the first whose clients expect an event without data.
const primingVersion = "2025-11-25"

// A resumePoint is an event's id: all that any replica needs to answer the client's request.
type resumePoint struct {
	Call     string          `json:"c"`
	ID       json.RawMessage `json:"i"`
	Progress json.RawMessage `json:"p,omitempty"`
}

// eventStream is a response that both the SDK and we write events to, from different goroutines.
type eventStream struct {
	response    http.ResponseWriter
	request     *http.Request
	heartbeat   time.Duration
	resumePoint resumePoint
	// sdkHeader is apart from the response's, since a heartbeat may send that while the SDK still writes to this.
	sdkHeader http.Header

	mu      sync.Mutex
	started bool
	closed  bool
}

var eventHeader = http.Header{"Content-Type": {"text/event-stream"}, "Cache-Control": {"no-store, no-transform"}}

func (h *Handler) newStream(w http.ResponseWriter, r *http.Request) *eventStream {
	w.Header().Set("X-Accel-Buffering", "no")
	return &eventStream{response: w, request: r, heartbeat: h.hub.relay.Timeouts.Heartbeat, sdkHeader: http.Header{}}
}

func (s *eventStream) Header() http.Header { return s.sdkHeader }

func (s *eventStream) WriteHeader(status int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.start(status, s.sdkHeader)
}

func (s *eventStream) Write(data []byte) (int, error) { return s.write(s.sdkHeader, data) }

// start sends the header of whoever writes first. The caller holds mu.
func (s *eventStream) start(status int, header http.Header) {
	if s.started || s.closed {
		return
	}
	s.started = true
	maps.Copy(s.response.Header(), header.Clone())
	s.response.WriteHeader(status)
}

func (s *eventStream) write(header http.Header, data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return 0, http.ErrHandlerTimeout
	}
	s.start(http.StatusOK, header)
	n, err := s.response.Write(data)
	if err != nil {
		return n, err
	}
	return n, http.NewResponseController(s.response).Flush()
}

// writeEvent writes one of our own. A client that has gone ends the request's context, so errors need no care.
func (s *eventStream) writeEvent(format string, args ...any) {
	_, _ = s.write(eventHeader, fmt.Appendf(nil, format, args...))
}

// Flush has nothing to do, since Write flushes.
func (*eventStream) Flush() {}

// keepAlive writes comments, so that clients and front proxies leave a quiet stream open. Nothing is written after end.
func (s *eventStream) keepAlive() (end func()) {
	ended := make(chan struct{})
	go func() {
		ticks := time.Tick(s.heartbeat)
		for {
			select {
			case <-ticks:
				s.writeEvent(":\n\n")
			case <-ended:
				return
			}
		}
	}()
	return func() {
		close(ended)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.closed = true
	}
}

// markResumable gives the client the resumePoint for a call.
func (s *eventStream) markResumable(call string) {
	s.resumePoint.Call = call
	if s.request.Header.Get("Mcp-Protocol-Version") >= primingVersion {
		s.writeEvent("id: %s\nretry: 500\ndata: \n\n", base64.RawURLEncoding.EncodeToString(result.JSON(s.resumePoint)))
	}
}

func (s *eventStream) announceTools() {
	s.send(result.Object{}.With("method", "notifications/tools/list_changed"))
}

// send writes a JSON-RPC message.
func (s *eventStream) send(members result.Object) {
	s.writeEvent("event: message\ndata: %s\n\n", result.JSON(members.With("jsonrpc", "2.0")))
}

func (h *Handler) serveStream(w http.ResponseWriter, r *http.Request, pairing relay.Pairing) {
	stream := h.newStream(w, r)
	w.Header().Set("Content-Type", "text/event-stream")
	defer stream.keepAlive()()
	text, _ := base64.RawURLEncoding.DecodeString(r.Header.Get("Last-Event-ID"))
	if json.Unmarshal(text, &stream.resumePoint) == nil && stream.resumePoint.ID != nil {
		h.listen(w, r, pairing, func() {}, func(*http.Request) { h.resume(stream, pairing) })
		return
	}
	h.listen(w, r, pairing, stream.announceTools, func(r *http.Request) {
		stream.announceTools() // they may have changed while the client was not listening
		<-r.Context().Done()
	})
}

func (h *Handler) resume(stream *eventStream, pairing relay.Pairing) {
	point := stream.resumePoint
	stream.markResumable(point.Call)
	progress := func(stage relay.Stage, age time.Duration) {
		if point.Progress != nil {
			stream.send(result.Object{}.With("method", "notifications/progress").With("params", progressOf(point.Progress, stage, age)))
		}
	}
	waiter := h.newWaiter(point.Call, handleOf(stream.request, point.ID), progress)
	if res := pairing.Await(stream.request.Context(), waiter); res != nil {
		stream.send(result.Object{}.With("id", point.ID).With("result", toolResult(res)))
	}
}
