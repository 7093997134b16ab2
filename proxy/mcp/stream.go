package mcp

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"

	"webmcpd/proxy/mcp/relay"
	"webmcpd/synth/result"
)

// Clients from before sessionlessVersion hear of changes on a GET, and come back with
// a GET for a result that they have missed. The SDK offers both only within a session,
// which would tie a client to one replica, so they are served here.

const (
	// heartbeat keeps front proxies from closing a quiet stream.
	heartbeat = 15 * time.Second
	// primingVersion is the first whose clients expect an event without data.
	primingVersion = "2025-11-25"
)

// A resumePoint is an event's id: all that any replica needs to answer the client's request.
type resumePoint struct {
	Call     string          `json:"c"`
	ID       json.RawMessage `json:"i"`
	Progress json.RawMessage `json:"p,omitempty"`
}

// eventStream is a response that both the SDK and we write events to.
type eventStream struct {
	http.ResponseWriter
	request     *http.Request
	resumePoint resumePoint

	mu     sync.Mutex
	closed bool
}

func (s *eventStream) Write(event []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return 0, http.ErrHandlerTimeout
	}
	n, err := s.ResponseWriter.Write(event)
	if err != nil {
		return n, err
	}
	return n, http.NewResponseController(s.ResponseWriter).Flush()
}

// Flush has nothing to do, since Write flushes.
func (*eventStream) Flush() {}

func (s *eventStream) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
}

// follow gives the client a resumePoint for a call, and keeps the stream open. The context that it returns ends with the connection.
func (s *eventStream) follow(ctx context.Context, call string) context.Context {
	s.resumePoint.Call = call
	if s.request.Header.Get("Mcp-Protocol-Version") >= primingVersion {
		_, _ = fmt.Fprintf(s, "id: %s\nretry: 500\ndata: \n\n", base64.RawURLEncoding.EncodeToString(result.JSON(s.resumePoint)))
	}
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		s.beat(s.request.Context())
	}()
	return ctx
}

func (s *eventStream) beat(ctx context.Context) {
	ticks := time.Tick(heartbeat)
	for {
		select {
		case <-ticks:
			_, _ = s.Write([]byte(":\n\n"))
		case <-ctx.Done():
			return
		}
	}
}

// send writes a JSON-RPC message. A client that has gone ends the request's context, so errors need no care.
func (s *eventStream) send(members result.Object) {
	_, _ = fmt.Fprintf(s, "event: message\ndata: %s\n\n", result.JSON(members.With("jsonrpc", "2.0")))
}

func (h *Handler) serveStream(w http.ResponseWriter, r *http.Request, pairing relay.Pairing) {
	stream := &eventStream{ResponseWriter: w, request: r}
	defer stream.close()
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no")
	changed := func() { stream.send(result.Object{}.With("method", "notifications/tools/list_changed")) }
	text, _ := base64.RawURLEncoding.DecodeString(r.Header.Get("Last-Event-ID"))
	if json.Unmarshal(text, &stream.resumePoint) == nil && stream.resumePoint.ID != nil {
		h.listen(w, r, pairing, func() {}, func(*http.Request) { h.resume(stream, pairing) })
		return
	}
	h.listen(w, r, pairing, changed, func(r *http.Request) {
		changed() // it may have, while the client was not listening
		stream.beat(r.Context())
	})
}

func (h *Handler) resume(stream *eventStream, pairing relay.Pairing) {
	mark := stream.resumePoint
	ctx := stream.follow(stream.request.Context(), mark.Call)
	res := pairing.Await(ctx, mark.Call, h.site.Policy.OutputBudget, func(stage relay.Stage, age time.Duration) {
		if mark.Progress != nil {
			stream.send(result.Object{}.With("method", "notifications/progress").With("params", progressOf(mark.Progress, stage, age)))
		}
	})
	if res != nil {
		stream.send(result.Object{}.With("id", mark.ID).With("result", toolResult(res)))
	}
}
