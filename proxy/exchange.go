package proxy

import (
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptrace"
	"net/http/httputil"
	"net/textproto"
	"net/url"
	"strings"
	"time"

	"webmcpd/proxy/forward/addrmap"
	"webmcpd/proxy/forward/coding"
	"webmcpd/proxy/forward/upstream"
	"webmcpd/safety/secrets"
)

// untouchedLatency is the longest that bytes of an untouched body of known length wait for more.
const untouchedLatency = 5 * time.Millisecond

// exchange is one request on its way to the site and back.
type exchange struct {
	*Proxy
	*view
	writer  http.ResponseWriter
	request *http.Request
	// revalidating is set if the client holds a current copy of a response that we changed.
	revalidating bool
	// source is the response's body, if we had to look at it.
	source *source
	// repeat is set if the body is a page that is known well enough not to be read.
	repeat *repeat
	// sendBody writes a changed body. It runs after httputil has written the
	// headers, because httputil would flush after every write.
	sendBody func() error
	// flush sends on what sendBody has written so far.
	flush func() error
	// injected and skipped say what became of a page.
	injected bool
	skipped  Skip
}

func (x *exchange) forward() {
	client, finished := newSteadyWriter(x.writer, x.request, x.config.ClientIdle), false
	x.writer = client
	defer func() {
		defer client.startClock() // for what net/http still has to send
		if !finished {
			// A client that got nothing at all would take the request for unsent, and repeat it.
			_ = client.FlushError()
		}
		if x.source != nil {
			x.source.release()
		}
	}()
	forwarder := httputil.ReverseProxy{
		Rewrite:       x.rewrite,
		Transport:     x,
		ErrorHandler:  x.answerError,
		FlushInterval: untouchedLatency,
		BufferPool:    copyBuffers{},
		ErrorLog:      x.errorLog,
	}
	forwarder.ModifyResponse = func(res *http.Response) error {
		if res.ContentLength >= 2*largeCopy {
			forwarder.BufferPool = largeBuffers{}
		}
		if x.modify(res); x.sendBody != nil {
			forwarder.FlushInterval = 0
		}
		return nil
	}
	forwarder.ServeHTTP(x.writer, x.request)
	if x.sendBody != nil {
		if err := x.sendBody(); err != nil {
			if x.request.Context().Err() == nil {
				x.log(slog.LevelWarn, "response broke off", "error", err)
			}
			panic(http.ErrAbortHandler)
		}
	}
	finished = true
}

func (x *exchange) rewrite(pr *httputil.ProxyRequest) {
	out := pr.Out
	out.URL.Scheme, out.URL.Host = x.own.Scheme, x.own.Authority()
	// net/url would escape some bytes of the path anew, and httputil drops parameters that it cannot parse.
	if path, _, _ := strings.Cut(pr.In.RequestURI, "?"); strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//") {
		out.URL.Opaque = path
	}
	out.URL.RawQuery = pr.In.URL.RawQuery
	if !x.config.PreserveHost {
		out.Host = x.own.Authority()
	}
	x.setForwarding(out.Header)
	x.hideDeparture(out.Header)
	if accepted := out.Header["Accept-Encoding"]; accepted != nil {
		out.Header["Accept-Encoding"] = append(accepted[:0], coding.Offer(accepted))
	}
	x.revalidating = x.stamp.restore(out.Header, wantsPage(pr.In) && !x.excluded())
	if x.wantsMarkdown() {
		askForHTML(out.Header)
	}
	if x.mapping != nil {
		out.URL.RawQuery = x.mapping.Back.String(out.URL.RawQuery)
		x.mapping.RequestHeaders(out.Header)
	}
}

// RoundTrip does the part of preparing a request that can fail, and sends it.
func (x *exchange) RoundTrip(out *http.Request) (*http.Response, error) {
	if x.mayShareConnection() {
		out = out.WithContext(upstream.WithPin(out.Context(), nil))
	}
	if out.Body != nil {
		out.Body = &steadyBody{ReadCloser: out.Body, client: http.NewResponseController(x.writer), idle: x.config.ClientIdle}
	}
	if x.mapping != nil {
		if err := x.mapping.RequestBody(out); err != nil {
			return nil, err
		}
		// The trace is httputil's, made for this request. Adding another would compose the two by reflection.
		trace := httptrace.ContextClientTrace(out.Context())
		relay := trace.Got1xxResponse
		trace.Got1xxResponse = func(status int, earlyHints textproto.MIMEHeader) error {
			x.mapping.ResponseHeaders(http.Header(earlyHints))
			return relay(status, earlyHints)
		}
	}
	return x.transport.RoundTrip(out)
}

var tooLongToMap = failure{http.StatusRequestEntityTooLarge, "The form is too large to send with this site's address in it",
	"Nothing was saved. Send the large file on its own, or take the links to this site out of the form. " +
		"The operator can lift this limit with --preserve-host."}

// answerError answers a request that got no response.
func (x *exchange) answerError(w http.ResponseWriter, r *http.Request, err error) {
	if !errors.Is(err, addrmap.ErrLateAddress) {
		x.fail(w, r, err)
		return
	}
	x.log(slog.LevelWarn, "request refused", "error", addrmap.ErrLateAddress, "limit", addrmap.MaxBody)
	tooLongToMap.write(w)
}

func (x *exchange) excluded() bool { return x.config.Policy.Excludes(x.request.URL.Path) }

// address is the page's address as the visitor sees it.
func (x *exchange) address() *url.URL {
	address := *x.request.URL
	address.Scheme, address.Host = x.public.Scheme, x.public.Authority()
	return &address
}

// outward is nil if nothing is mapped.
func (x *exchange) outward() *addrmap.Replacer {
	if x.mapping == nil {
		return nil
	}
	return x.mapping.Out
}

// safePath names the request by its path alone: queries and path parameters hold session ids and tokens.
func (x *exchange) safePath() string {
	path, _, _ := strings.Cut(x.request.URL.EscapedPath(), ";")
	redactor := secrets.NewRedactor(x.config.Policy.SecretPatterns())
	redactor.LearnURL(path)
	return redactor.Text(path)
}

func (x *exchange) log(level slog.Level, message string, attributes ...any) {
	if ctx := x.request.Context(); x.config.Logger.Enabled(ctx, level) {
		x.config.Logger.Log(ctx, level, message, append([]any{"method", x.request.Method, "path", x.safePath()}, attributes...)...)
	}
}
