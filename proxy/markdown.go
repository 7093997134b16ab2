package proxy

import (
	"io"
	"log/slog"
	"mime"
	"net/http"
	"strconv"
	"strings"

	"webmcpd/proxy/scan/fetch"
	pagemodel "webmcpd/synth/page"
)

const markdownType = "text/markdown"

// wantsMarkdown reports whether the request names Markdown, and likes it no less than HTML. No browser does.
func (x *exchange) wantsMarkdown() bool {
	accept := strings.ToLower(strings.Join(x.request.Header["Accept"], ","))
	if !strings.Contains(accept, markdownType) || x.request.Method != http.MethodGet && x.request.Method != http.MethodHead || x.excluded() {
		return false
	}
	weights := map[string]float64{}
	for offer := range strings.SplitSeq(accept, ",") {
		mediaType, params, _ := mime.ParseMediaType(offer)
		if weights[mediaType] = 1; params["q"] != "" {
			weights[mediaType], _ = strconv.ParseFloat(params["q"], 64)
		}
	}
	return weights[markdownType] > 0 && weights[markdownType] >= weights["text/html"]
}

// askForHTML asks for the whole page to make Markdown from. A site that has Markdown of its own may still send that.
func askForHTML(header http.Header) {
	if accept := strings.Join(header["Accept"], ","); !strings.Contains(accept, "text/html") {
		header.Set("Accept", accept+", text/html;q=0.9")
	}
	for _, name := range []string{"If-None-Match", "If-Modified-Since", "Range", "If-Range"} {
		header.Del(name)
	}
}

// planMarkdown turns a page into Markdown, as the requester's own cookies would show it.
func (x *exchange) planMarkdown(res *http.Response) {
	pageType := contentType(res)
	// Some caches ignore Vary, and others obey headers of their own before Cache-Control.
	for name := range res.Header {
		if strings.HasSuffix(name, "-Control") && !strings.HasPrefix(name, "Access-") || strings.HasSuffix(name, "Expires") ||
			name == "Etag" || name == "Last-Modified" {
			delete(res.Header, name)
		}
	}
	res.Header.Set("Cache-Control", "private, no-store")
	res.Header.Set("Content-Type", markdownType+"; charset=utf-8")
	res.Header.Set("X-Content-Type-Options", "nosniff")
	addVary(res.Header, "Accept")
	if x.request.Method == http.MethodHead {
		x.describeChanged(res.Header)
		return
	}
	x.source = newSource(res, x.watchForPins)
	text, err := x.markdown(x.source.decoded(func() error { return nil }), pageType)
	if err != nil {
		x.log(slog.LevelWarn, "no Markdown for this page", "error", err)
		res.StatusCode, text = http.StatusBadGateway, "This page is too large to turn into Markdown, or did not arrive whole. Ask for text/html.\n"
	}
	x.change(res, true, func(dst io.Writer, _ io.Reader) error {
		_, err := io.WriteString(dst, text)
		return err
	})
}

func (x *exchange) markdown(src io.Reader, pageType string) (string, error) {
	body, err := fetch.ReadAll(src, fetch.DefaultMaxBytes)
	if err != nil {
		return "", err
	}
	body, _ = x.outward().Append(nil, body, 0, true)
	parsed, err := pagemodel.Parse(body, pageType, x.address())
	if err != nil {
		return "", err
	}
	return x.api.Engine().Markdown(parsed), nil
}
