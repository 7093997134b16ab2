package mcp

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"webmcpd/proxy/api/inbound"
	"webmcpd/proxy/mcp/relay"
	"webmcpd/synth"
)

// tokenHeader stands in for Authorization where a front proxy needs that for itself.
const tokenHeader = "Webmcpd-Token"

// clientHeader tells apart the clients that share a token. A client repeats what it was
// given at initialization; nothing is kept of it, so any replica accepts it.
const clientHeader = "Mcp-Session-Id"

// From this version of the protocol on, a request lives and dies with its connection.
const sessionlessVersion = "2026-07-28"

// message is what must be known of a client's message before the SDK has it.
type message struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params struct {
		Name      string          `json:"name"`
		RequestID json.RawMessage `json:"requestId"`
		Meta      struct {
			ProgressToken json.RawMessage `json:"progressToken"`
		} `json:"_meta"`
	} `json:"params"`
}

// tokenOf takes a token with or without "Bearer", which people forget, and leaves other schemes, such as a front proxy's Basic, alone.
func tokenOf(r *http.Request) (token string, given bool) {
	value := r.Header.Get("Authorization")
	if values := r.Header[tokenHeader]; values != nil {
		value, given = values[0], true
	}
	if scheme, token, _ := strings.Cut(value, " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token), true
	}
	return value, given || strings.HasPrefix(value, relay.TokenPrefix)
}

// serveEndpoint is Streamable HTTP without session state, so that any replica can answer any request.
func (h *Handler) serveEndpoint(w http.ResponseWriter, r *http.Request) {
	public := h.site.PublicOrigin(r)
	token, given := tokenOf(r)
	if !given && r.Method == http.MethodGet && strings.Contains(r.Header.Get("Accept"), "text/html") {
		http.Redirect(w, r, ConnectPath, http.StatusSeeOther)
		return
	}
	body, ok := readMessage(w, r)
	if !ok {
		return
	}
	var sent message
	_ = json.Unmarshal(body, &sent) // the SDK says what is wrong with it
	r.Body = io.NopCloser(bytes.NewReader(body))
	if !given {
		h.serveAnonymous(w, r, sent)
		return
	}
	pairing, err := h.hub.relay.ByToken(r.Context(), h.scope(public), token)
	pairing.ResumeURL = public.String() + ResumePath
	switch {
	case errors.Is(err, relay.ErrNotPaired):
		h.challenge(w, r, true, "The token is wrong, has expired or was revoked.")
	case err != nil && sent.Method == "tools/call":
		h.logStoreFailure(err)
		serveSDK(h.newStream(w, r), r, h.newServer(public, unreachable{err}, ""))
	case err != nil:
		h.storeFailed(w, err)
	case r.Method == http.MethodGet:
		h.serveStream(w, r, pairing)
	default:
		h.servePaired(w, r, pairing, sent)
	}
}

// challenge sends a client that has OAuth to the consent screen, and tells any other where tokens come from.
func (h *Handler) challenge(w http.ResponseWriter, r *http.Request, hadToken bool, reason string) {
	w.Header().Set("WWW-Authenticate", h.oauth(r).Challenge(hadToken))
	http.Error(w, reason+" Connect by OAuth, or get a token at "+h.site.PublicOrigin(r).String()+ConnectPath, http.StatusUnauthorized)
}

// serveAnonymous serves the public pages. A client is challenged as soon as it wants more, or at once if there are none.
func (h *Handler) serveAnonymous(w http.ResponseWriter, r *http.Request, sent message) {
	isCalled := func(tool synth.Tool) bool { return tool.Name == sent.Params.Name }
	needsTab := sent.Method == "tools/call" && !slices.ContainsFunc(h.engine.BrowserlessTools(), isCalled)
	if needsTab || len(h.site.Policy.Public) == 0 {
		h.challenge(w, r, false, "This needs a person's browser.")
		return
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	if sent.Method == "subscriptions/listen" {
		defer context.AfterFunc(h.hub.draining, cancel)()
	}
	public := h.site.PublicOrigin(r)
	reader := h.newReader(public, h.site.ClientAddr(r))
	serveSDK(h.newStream(w, r), r.WithContext(ctx), h.newServer(public, reader, reader.instructions()))
}

func (h *Handler) servePaired(w http.ResponseWriter, r *http.Request, pairing relay.Pairing, sent message) {
	stream := h.newStream(w, r)
	tab := &paired{Handler: h, pairing: pairing, stream: stream}
	server := h.newServer(h.site.PublicOrigin(r), tab, pairedInstructions)
	switch version := r.Header.Get("Mcp-Protocol-Version"); {
	case sent.Method == "initialize":
		w.Header().Set(clientHeader, rand.Text())
	case sent.Method == "notifications/cancelled":
		// The call may be held by another replica, of which the SDK knows nothing.
		if err := pairing.Cancel(r.Context(), handleOf(r, sent.Params.RequestID)); err != nil {
			h.storeFailed(w, err)
			return
		}
	case sent.Method == "subscriptions/listen":
		h.listen(w, r, pairing, server.announceTools, func(r *http.Request) { serveSDK(stream, r, server) })
		return
	case sent.Method == "tools/call" && version < sessionlessVersion:
		tab.handle = handleOf(r, sent.ID)
		stream.resumePoint = resumePoint{ID: sent.ID, Progress: sent.Params.Meta.ProgressToken}
	}
	serveSDK(stream, r, server)
}

// handleOf names a request among those of all of a pairing's clients, each of which counts from the same start.
func handleOf(r *http.Request, id json.RawMessage) string {
	sum := sha256.Sum256([]byte(r.Header.Get(clientHeader) + "\n" + string(id)))
	return hex.EncodeToString(sum[:16])
}

// listen runs serve, and tells of changes to the tools, until the client, the pairing or the server goes.
func (h *Handler) listen(w http.ResponseWriter, r *http.Request, pairing relay.Pairing, changed func(), serve func(*http.Request)) {
	leave, ok := h.hub.limits.streams.Acquire(pairing.ID())
	if !ok {
		inbound.TooOften(w, "Too many clients are listening with this token.")
		return
	}
	defer leave()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	known, _ := pairing.Listing(ctx)
	go func() {
		defer cancel()
		watchTools(ctx, pairing, known, changed, true)
	}()
	defer context.AfterFunc(h.hub.draining, cancel)()
	serve(r.WithContext(ctx))
}

func serveSDK(stream *eventStream, r *http.Request, s *server) {
	defer stream.keepAlive()()
	// The SDK replaces the body of its request, and net/http looks at that of the original when a heartbeat is sent.
	r = r.WithContext(r.Context())
	sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s.Server }, &sdk.StreamableHTTPOptions{
		Stateless: true, PropagateRequestCancellation: true,
		// The proxy has checked the Host, and knows the names that the operator allows.
		DisableLocalhostProtection: true,
	}).ServeHTTP(stream, r)
}
