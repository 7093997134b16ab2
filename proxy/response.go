package proxy

import (
	"io"
	"log/slog"
	"net/http"

	"webmcpd/proxy/forward/addrmap"
	"webmcpd/proxy/forward/upstream"
	"webmcpd/proxy/inject/csp"
)

// The most that is read of a body before any is sent, to learn whether it can pass untouched.
// Code may be pinned by a hash, and then must.
const (
	maxHeldCode = 8 << 20
	maxHeldData = 1 << 20
)

const (
	policyHeader     = "Content-Security-Policy"
	reportOnlyHeader = "Content-Security-Policy-Report-Only"
)

func (x *exchange) modify(res *http.Response) {
	if !x.excluded() && x.discovery.Supply(x.request, res) {
		return
	}
	if res.Header["Content-Type"] == nil {
		// Otherwise net/http would guess a type, and with it a charset.
		x.writer.Header()["Content-Type"] = nil
	}
	// It offers other ways to reach the site's origin, not ours.
	delete(res.Header, "Alt-Svc")
	if x.mapping != nil {
		x.mapHeaders(res)
	}
	x.answerDeparture(res)
	switch res.StatusCode {
	case http.StatusSwitchingProtocols:
		for _, name := range upstream.WebSocketHeaders {
			if values := res.Header.Values(name); values != nil {
				res.Header.Del(name)
				x.writer.Header()[name] = values
			}
		}
	case http.StatusNoContent, http.StatusResetContent:
	case http.StatusNotModified:
		if x.revalidating {
			// The stored copy's policy admits the stored copy's script; a new one may not.
			res.Header.Del(policyHeader)
			res.Header.Del(reportOnlyHeader)
			x.describeChanged(res.Header)
		}
	default:
		x.injected = x.plan(res)
	}
}

func (x *exchange) mapHeaders(res *http.Response) {
	location := res.Header.Get("Location")
	x.mapping.ResponseHeaders(res.Header)
	changePolicies(res.Header, func(policy string) string { return csp.Map(policy, x.mapping) })
	if location != "" && x.request.Method == http.MethodGet && res.Header["Set-Cookie"] == nil && res.Header.Get("Location") == x.address().String() {
		x.log(slog.LevelWarn, "the upstream redirects to the address that was asked for; "+
			"if it wants its public name use --preserve-host, and if it wants HTTPS use an https:// upstream")
	}
}

func changePolicies(header http.Header, change func(string) string) {
	for _, name := range []string{policyHeader, reportOnlyHeader} {
		for i, policy := range header[name] {
			header[name][i] = change(policy)
		}
	}
}

// plan decides what becomes of a response's body, and reports whether it gets tools.
func (x *exchange) plan(res *http.Response) bool {
	kind := kindOf(res)
	if kind == page && contentType(res) != "" && x.wantsMarkdown() && x.headerSkip(res) == "" {
		x.planMarkdown(res)
		return false
	}
	if kind == opaque || kind != page && x.mapping == nil {
		return false
	}
	if reason := x.headerSkip(res); reason != "" {
		if kind == page && contentType(res) != "" {
			x.skip(res, reason)
		}
		return false
	}
	if x.request.Method == http.MethodHead {
		// Only the body could tell whether a GET would be changed.
		if kind == page && contentType(res) != "" {
			x.describeChanged(res.Header)
		} else if kind != plainText {
			res.Header.Del("Content-Length")
		}
		return false
	}
	x.source = newSource(res, x.watchForPins)
	res.Body = x.source.untouched()
	if kind == page {
		return x.planPage(res)
	}
	x.planAsset(res, kind)
	return false
}

func (x *exchange) watchForPins(decoded io.Reader) io.Reader {
	if x.mapping == nil {
		return decoded
	}
	return x.pins.Watch(decoded)
}

func (x *exchange) planAsset(res *http.Response, kind kind) {
	if kind == plainText {
		if x.source.readAhead(1, true); !addrmap.LooksLikeJSON(x.source.ahead) {
			return
		}
	}
	if !x.needsMapping(kind == code) || kind == code && x.source.whole() && x.pins.Holds(x.source.ahead) {
		return
	}
	x.change(res, false, x.outward().Copy)
}

// needsMapping reads ahead, and reports whether the body holds the site's address or still might.
func (x *exchange) needsMapping(isCode bool) bool {
	if x.mapping == nil {
		return false
	}
	// A browser uses no part of a script before its end, while data may be a feed that never ends.
	if isCode {
		x.source.readAhead(maxHeldCode, true)
	} else {
		x.source.readAhead(maxHeldData, false)
	}
	return x.source.err == nil || x.source.whole() && x.mapping.Out.Contains(x.source.ahead)
}
