package mcp

import (
	"crypto/rand"
	_ "embed"
	"html/template"
	"net/http"
	"path"
	"strings"

	"webmcpd/shim"
)

var (
	//go:embed connect.html
	connectHTML string
	//go:embed connect.css
	connectCSS  string
	connectPage = template.Must(template.New("connect").Parse(connectHTML))
)

func (h *Handler) serveConnectPage(w http.ResponseWriter, r *http.Request) {
	nonce, site := rand.Text(), h.site.PublicOrigin(r).Authority()
	if h.hub.personal {
		site = h.site.Upstream.Host
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'nonce-"+nonce+"'; style-src 'nonce-"+nonce+"'; "+
		"img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	w.Header().Set("X-Robots-Tag", "noindex")
	_ = connectPage.Execute(w, map[string]any{ // it fails only if the visitor has gone
		"Site": site, "Personal": h.hub.personal, "Nonce": nonce, "Style": template.CSS(shim.Theme() + connectCSS),
		"Script": path.Dir(h.site.API.BootPath()) + "/bridge/connect.js", "Home": "/" + strings.TrimLeft(h.site.Upstream.EscapedPath(), "/"),
	})
}
