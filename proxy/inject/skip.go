package inject

import (
	"log/slog"

	"webmcpd/proxy/forward"
)

// SkipHeader is the response header that says why an HTML response got no tools.
const SkipHeader = "Webmcpd-Skipped"

// A Skip is the reason why a response got no tools, as the header and the log give it.
type Skip string

// The reasons.
const (
	SkipNotHTML     Skip = "not-html"
	SkipExcluded         = Skip(forward.Excluded)
	SkipDownload         = Skip(forward.Download)
	SkipPartial          = Skip(forward.PartialContent)
	SkipNoTransform      = Skip(forward.NoTransform)
	SkipEncoding         = Skip(forward.UnknownEncoding)
	SkipUnreadable  Skip = "unreadable-body"
	SkipNotDocument Skip = "not-a-document"
	SkipAMP         Skip = "amp"
	SkipNoScripts   Skip = "csp-no-scripts"
	SkipSandbox     Skip = "csp-sandbox"
	SkipHostName    Skip = "csp-host-name"
	SkipIntegrity   Skip = "integrity-policy"
)

// skip tells the operator why a page gets no tools. It returns "" for a body that nobody takes for a page.
func skip(res *forward.Response, reason Skip) Skip {
	redirects := res.StatusCode/100 == 3 && res.Header["Location"] != nil
	if redirects || res.ContentType() == "" {
		return ""
	}
	res.Header.Set(SkipHeader, string(reason))
	res.Request.Log(slog.LevelInfo, "injection skipped", "status", res.StatusCode, "reason", reason)
	return reason
}
