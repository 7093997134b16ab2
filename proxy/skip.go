package proxy

import (
	"log/slog"
	"net/http"
)

// SkipHeader is the response header that says why an HTML response got no tools.
const SkipHeader = "Webmcpd-Skipped"

// A Skip is the reason why a response got no tools, as the header and the log give it.
type Skip string

// The reasons.
const (
	SkipNotHTML     Skip = "not-html"
	SkipExcluded    Skip = "excluded"
	SkipDownload    Skip = "download"
	SkipPartial     Skip = "partial-content"
	SkipNoTransform Skip = "no-transform"
	SkipEncoding    Skip = "unknown-encoding"
	SkipUnreadable  Skip = "unreadable-body"
	SkipNotDocument Skip = "not-a-document"
	SkipAMP         Skip = "amp"
	SkipNoScripts   Skip = "csp-no-scripts"
	SkipSandbox     Skip = "csp-sandbox"
	SkipHostName    Skip = "csp-host-name"
	SkipIntegrity   Skip = "integrity-policy"
)

func (x *exchange) skip(res *http.Response, reason Skip) {
	if res.StatusCode/100 == 3 && res.Header["Location"] != nil {
		return // nobody sees the body of a redirect
	}
	x.skipped = reason
	res.Header.Set(SkipHeader, string(reason))
	x.log(slog.LevelInfo, "injection skipped", "status", res.StatusCode, "reason", reason)
}

// Preview says why a response straight from the site would get no tools, or
// returns "" if it would get them. It uses up res, whose Request must be set.
func (p *Proxy) Preview(res *http.Response) Skip {
	if kindOf(res) != page {
		return SkipNotHTML
	}
	x := &exchange{Proxy: p, view: p.newView(p.publicOrigin(res.Request)), request: res.Request}
	injects := x.plan(res)
	if x.source != nil {
		x.source.release()
	}
	if reason := Skip(res.Header.Get(SkipHeader)); reason != "" || injects {
		return reason
	}
	return SkipNotDocument
}
