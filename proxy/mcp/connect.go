package mcp

import (
	"crypto/rand"
	_ "embed"
	"html/template"
	"net/http"
	"path"
	"strings"

	"webmcpd/proxy/api/inbound"
	"webmcpd/proxy/mcp/oauth"
	"webmcpd/shim"
)

var (
	//go:embed connect.html
	connectHTML string
	//go:embed connect.css
	connectCSS string
	pages      = template.Must(template.New("").Parse(connectHTML))
)

// pageData is what the templates of connect.html show.
type pageData struct {
	Site, Home, Nonce, Scripts string
	Style                      template.CSS
	// HasToken is set if connecting gives a token to copy.
	HasToken bool
	// Request is set if a client has asked for consent, with Query.
	Request *oauth.Request
	Query   string
	Refusal *oauth.Error
	// Back tells the client that it is not connected. Its scheme has been checked.
	Back template.URL
}

// serveConnectPage is also OAuth's authorization endpoint.
func (h *Handler) serveConnectPage(w http.ResponseWriter, r *http.Request) {
	if h.hub.personal || !oauth.IsRequest(r.URL.RawQuery) {
		h.servePage(w, r, "connect", pageData{HasToken: !h.hub.personal})
		return
	}
	// A request may make us fetch a document.
	if !h.hub.limits.clients.Allow(h.site.ClientAddr(r)) {
		inbound.TooOften(w, "Too many clients have asked from this address. Wait a second.")
		return
	}
	request, refusal := h.oauth(r).ParseRequest(r.Context(), r.URL.RawQuery)
	data := pageData{Request: request, Refusal: refusal, Query: r.URL.RawQuery}
	switch {
	case refusal == nil:
		data.Back = template.URL(request.Decline())
		h.servePage(w, r, "connect", data)
	case request == nil:
		h.servePage(w, r, "refusal", data)
	case request.IsLoopback():
		http.Redirect(w, r, request.Refuse(refusal), http.StatusFound)
	default:
		// Anybody may register, so going there unasked would make the site an open redirector (RFC 9700).
		data.Back = template.URL(request.Refuse(refusal))
		h.servePage(w, r, "refusal", data)
	}
}

func (h *Handler) serveResumePage(w http.ResponseWriter, r *http.Request) {
	h.servePage(w, r, "resume", pageData{})
}

func (h *Handler) servePage(w http.ResponseWriter, r *http.Request, name string, data pageData) {
	data.Site = h.title(h.site.PublicOrigin(r))
	data.Home = "/" + strings.TrimLeft(h.site.Upstream.EscapedPath(), "/")
	data.Nonce = rand.Text()
	data.Scripts = path.Dir(h.site.API.BootPath()) + "/bridge"
	data.Style = template.CSS(shim.Theme() + connectCSS)
	header := w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", "default-src 'none'; script-src 'nonce-"+data.Nonce+"'; style-src 'nonce-"+data.Nonce+"'; "+
		"img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	header.Set("X-Frame-Options", "DENY")
	header.Set("X-Robots-Tag", "noindex")
	// The address may hold a client's state.
	header.Set("Referrer-Policy", "strict-origin")
	if data.Refusal != nil {
		w.WriteHeader(http.StatusBadRequest)
	}
	_ = pages.ExecuteTemplate(w, name, data) // it fails only if the visitor has gone
}
