package inject

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"

	"webmcpd/proxy/api/memory"
	"webmcpd/proxy/forward"
	"webmcpd/proxy/forward/coding"
	"webmcpd/synth/page"
)

const (
	markdownType = "text/markdown"
	// maxMarkdownPage is the largest page that is turned into Markdown.
	maxMarkdownPage = 16 << 20
)

// wantsMarkdown reports whether the request names Markdown, and likes it no less than HTML. No browser does.
func wantsMarkdown(r *forward.Request) bool {
	if !r.Reads() || r.Excluded() {
		return false
	}
	weights := coding.Weights(r.Header["Accept"])
	return weights[markdownType] > 0 && weights[markdownType] >= weights["text/html"]
}

// PrepareRequest asks for the whole page if Markdown is to be made from it. A site that has Markdown of its own may still send that.
func PrepareRequest(r *forward.Request, header http.Header) {
	if !wantsMarkdown(r) {
		return
	}
	if accept := strings.Join(header["Accept"], ","); !strings.Contains(accept, "text/html") {
		header.Set("Accept", accept+", text/html;q=0.9")
	}
	for _, name := range []string{"If-None-Match", "If-Modified-Since", "Range", "If-Range"} {
		header.Del(name)
	}
}

// markdown turns a page into Markdown, as the requester's own cookies would show it.
func (in *Injector) markdown(res *forward.Response) forward.Transform {
	pageType := res.ContentType()
	// Some caches ignore Vary.
	res.KeepPrivate()
	for _, name := range []string{"Expires", "Etag", "Last-Modified"} {
		delete(res.Header, name)
	}
	res.Header.Set("Cache-Control", "private, no-store")
	res.Header.Set("Content-Type", markdownType+"; charset=utf-8")
	res.Header.Set("X-Content-Type-Options", "nosniff")
	res.Vary("Accept")
	if res.Request.Method == http.MethodHead {
		res.DescribeChanged()
		return nil
	}
	text, err := in.readAsMarkdown(res, pageType)
	if err != nil {
		res.Request.Log(slog.LevelWarn, "no Markdown for this page", "error", err)
		res.StatusCode = http.StatusBadGateway
		text = "This page is too large to turn into Markdown, or did not arrive whole. Ask for text/html.\n"
	}
	if errors.Is(err, memory.ErrBusy) {
		res.StatusCode = http.StatusServiceUnavailable
		res.Header.Set("Retry-After", "5")
		text = "The server is busy with other pages. Try again in a moment.\n"
	}
	res.Compress = true
	return func(dst io.Writer, _ io.Reader) error {
		_, err := io.WriteString(dst, text)
		return err
	}
}

func (in *Injector) readAsMarkdown(res *forward.Response, pageType string) (string, error) {
	var job memory.Job
	defer job.Release()
	ctx := res.Request.Context()
	src := job.Reader(ctx, res.Peek().Decoded(func() error { return nil }))
	body, err := io.ReadAll(io.LimitReader(src, maxMarkdownPage+1))
	if err != nil {
		return "", err
	}
	if len(body) > maxMarkdownPage {
		return "", fmt.Errorf("the page is over %d MiB", maxMarkdownPage>>20)
	}
	if err := job.Reserve(ctx, page.Cost(body)); err != nil {
		return "", err
	}
	body, _ = res.Request.Outward().Append(nil, body, 0, true)
	address := res.Request.Address()
	styles := in.options.Styles(ctx, address, res.Request.Header)
	parsed, err := page.ParseWithStyles(body, pageType, address, styles)
	if err != nil {
		return "", err
	}
	return in.options.Engine.Markdown(parsed), nil
}
