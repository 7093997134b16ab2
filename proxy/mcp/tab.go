package mcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"webmcpd/proxy/api/inbound"
	"webmcpd/proxy/mcp/oauth"
	"webmcpd/proxy/mcp/relay"
	"webmcpd/proxy/mcp/store"
)

// secretHeader carries the browser's secret, and marks our answers to it. No form
// can send it, and another origin's script may not.
const secretHeader = "Webmcpd-Tab"

// servePair answers the click on the connect page.
func (h *Handler) servePair(w http.ResponseWriter, r *http.Request) {
	w.Header().Set(secretHeader, "answer")
	if r.Header.Get(secretHeader) == "" {
		http.Error(w, "Open "+ConnectPath+" in a browser to connect.", http.StatusForbidden)
		return
	}
	if !h.hub.limits.pairings.Allow(h.site.ClientAddr(r)) {
		inbound.TooOften(w, "Too many connections have been made from this address. Try again in a minute.")
		return
	}
	var click struct{ Authorization string }
	if !decodeMessage(w, r, &click) {
		return
	}
	var consent *oauth.Request
	if click.Authorization != "" && !h.hub.personal {
		request, refusal := h.oauth(r).ParseRequest(r.Context(), click.Authorization)
		if refusal != nil {
			http.Error(w, refusal.Description, http.StatusBadRequest)
			return
		}
		consent = request
	}
	made, err := h.pair(r, consent)
	h.answer(w, r, made, err)
}

// connection is what the connect page is told of a new pairing.
type connection struct {
	relay.Credentials
	// Redirect takes the person back to an OAuth client.
	Redirect string `json:"redirect,omitempty"`
}

// pair replaces the browser's connection. consent is nil unless an OAuth client has asked for it.
func (h *Handler) pair(r *http.Request, consent *oauth.Request) (made connection, err error) {
	if err := h.endEarlier(r); err != nil {
		return made, err
	}
	site := h.scope(h.site.PublicOrigin(r))
	switch {
	case h.hub.personal:
		made.Credentials, err = h.hub.relay.PairLocal(r.Context(), site)
	case consent != nil:
		made.Credentials, made.Redirect, err = h.oauth(r).Approve(r.Context(), consent)
	default:
		made.Credentials, err = h.hub.relay.Pair(r.Context(), site)
	}
	return made, err
}

// tabOf returns the browser's side of the pairing whose secret a request holds.
func (h *Handler) tabOf(r *http.Request) (relay.Tab, error) {
	return h.hub.relay.BySecret(r.Context(), h.scope(h.site.PublicOrigin(r)), r.Header.Get(secretHeader))
}

// endEarlier ends the connection that a browser has, before it makes another.
func (h *Handler) endEarlier(r *http.Request) error {
	tab, err := h.tabOf(r)
	if err == nil {
		err = tab.Report(r.Context(), relay.Report{End: true})
	}
	if errors.Is(err, relay.ErrNotPaired) {
		return nil
	}
	return err
}

func (h *Handler) servePoll(w http.ResponseWriter, r *http.Request) {
	var poll relay.Poll
	if tab, ok := h.receive(w, r, &poll); ok {
		work, err := tab.Wait(r.Context(), poll, h.hub.draining.Done())
		work.SiteTools = !h.site.Policy.Strict
		h.answer(w, r, work, err)
	}
}

func (h *Handler) serveReport(w http.ResponseWriter, r *http.Request) {
	var report relay.Report
	if tab, ok := h.receive(w, r, &report); ok {
		if len(report.Tools) > maxTools {
			h.site.Logger.Warn("a page's tools are too large for MCP clients, which keep the list they had", "limit", maxTools)
			report.Tools, report.ToolsVersion = nil, 0
		}
		h.answer(w, r, struct{}{}, tab.Report(r.Context(), report))
	}
}

// receive checks a page's secret and decodes its message, or else answers it.
func (h *Handler) receive(w http.ResponseWriter, r *http.Request, message any) (relay.Tab, bool) {
	w.Header().Set(secretHeader, "answer")
	tab, err := h.tabOf(r)
	if err != nil {
		h.answer(w, r, nil, err)
		return tab, false
	}
	return tab, decodeMessage(w, r, message)
}

// decodeMessage decodes a request's body, or else answers it.
func decodeMessage(w http.ResponseWriter, r *http.Request, message any) bool {
	body, ok := readMessage(w, r)
	if ok && json.Unmarshal(body, message) != nil {
		http.Error(w, "The message is malformed.", http.StatusBadRequest)
		return false
	}
	return ok
}

// readMessage returns a request's body, or else answers it.
func readMessage(w http.ResponseWriter, r *http.Request) ([]byte, bool) {
	body, err := inbound.ReadBody(w, r, maxMessage)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		http.Error(w, fmt.Sprintf("The message is larger than %d MB.", maxMessage>>20), http.StatusRequestEntityTooLarge)
	} else if err != nil {
		http.Error(w, "The message did not arrive whole.", http.StatusBadRequest)
	}
	return body, err == nil
}

func (h *Handler) answer(w http.ResponseWriter, r *http.Request, value any, err error) {
	switch {
	case r.Context().Err() != nil:
	case errors.Is(err, relay.ErrNotPaired):
		http.Error(w, "This connection has ended.", http.StatusGone)
	case errors.Is(err, store.ErrFull):
		http.Error(w, "The server has no room for more connections. Try again later.", http.StatusServiceUnavailable)
	case err != nil:
		h.storeFailed(w, err)
	default:
		inbound.WriteJSON(w, http.StatusOK, value)
	}
}

func (h *Handler) storeFailed(w http.ResponseWriter, err error) {
	h.logStoreFailure(err)
	w.Header().Set("Retry-After", "5")
	http.Error(w, relay.ErrNoStore.Message, http.StatusServiceUnavailable)
}

// logStoreFailure is sparing, since every paired tab keeps trying.
func (h *Handler) logStoreFailure(err error) {
	h.hub.storeErrorLog.Do(func() { h.site.Logger.Error("the store of pairings cannot be reached", "error", err) })
}
