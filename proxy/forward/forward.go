package forward

import (
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptrace"
	"net/http/httputil"
	"net/textproto"
	"strings"

	"webmcpd/proxy/forward/coding"
	"webmcpd/proxy/forward/upstream"
)

// errAnswered tells httputil that the response has been sent.
var errAnswered = errors.New("already answered")

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// Forward sends the request to the site, with the changes that prepare makes to its headers. It gives the
// response to answer, which must Send it. It answers an upgrade, and a request that got no response, itself.
func (r *Request) Forward(w http.ResponseWriter, prepare func(http.Header), answer func(*Response) error) {
	client := newSteadyWriter(w, r.Request, r.site.options.ClientIdle)
	finished := false
	defer func() {
		if !finished {
			// A client that got nothing at all would take the request for unsent, and repeat it.
			_ = client.FlushError()
		}
		client.startClock() // for what net/http still has to send
	}()
	forwarder := httputil.ReverseProxy{
		Rewrite: func(pr *httputil.ProxyRequest) {
			r.rewrite(pr.Out)
			prepare(pr.Out.Header)
		},
		Transport:      roundTripFunc(func(out *http.Request) (*http.Response, error) { return r.roundTrip(client, out) }),
		ModifyResponse: func(res *http.Response) error { return r.receive(client, res, answer) },
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, err error) {
			if !errors.Is(err, errAnswered) {
				r.fail(client, err)
			}
		},
	}
	forwarder.ServeHTTP(client, r.Request)
	finished = true
}

// rewrite addresses a copy of the request to the site.
func (r *Request) rewrite(out *http.Request) {
	own := r.site.own
	out.URL.Scheme, out.URL.Host = own.Scheme, own.Authority()
	// net/url would escape some bytes of the path anew, and httputil drops parameters that it cannot parse.
	path, _, _ := strings.Cut(r.RequestURI, "?")
	if strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//") {
		out.URL.Opaque = path
	}
	out.URL.RawQuery = r.URL.RawQuery
	if !r.site.options.PreserveHost {
		out.Host = own.Authority()
	}
	r.setForwarding(out.Header)
	if accepted := out.Header["Accept-Encoding"]; accepted != nil {
		out.Header["Accept-Encoding"] = append(accepted[:0], coding.Offer(accepted))
	}
	r.revalidating = r.stamp.restore(out.Header, r.wantsPage() && !r.Excluded())
	if r.Mapping != nil {
		r.Mapping.RequestHeaders(out.Header)
		r.alignScheme(out.Header)
	}
	if r.mapsBack() {
		out.URL.RawQuery = r.Mapping.Back.String(out.URL.RawQuery)
	}
}

// mapsBack reports whether the request's query and body may hold addresses that we mapped.
func (r *Request) mapsBack() bool { return r.Mapping != nil && r.Mapping.IsFromOwnPage(r.Header) }

// roundTrip does the part of preparing a request that can fail, and sends it.
func (r *Request) roundTrip(client http.ResponseWriter, out *http.Request) (*http.Response, error) {
	if r.mayShareConnection() {
		out = out.WithContext(upstream.WithClientConn(out.Context(), nil))
	}
	if out.Body != nil {
		out.Body = &steadyBody{ReadCloser: out.Body, client: http.NewResponseController(client), idle: r.site.options.ClientIdle}
	}
	if r.mapsBack() {
		if err := r.Mapping.RequestBody(out); err != nil {
			return nil, err
		}
	}
	if r.Mapping != nil {
		// The trace is httputil's, made for this request. Adding another would compose the two by reflection.
		trace := httptrace.ContextClientTrace(out.Context())
		relay := trace.Got1xxResponse
		trace.Got1xxResponse = func(status int, earlyHints textproto.MIMEHeader) error {
			r.Mapping.ResponseHeaders(http.Header(earlyHints))
			return relay(status, earlyHints)
		}
	}
	res, err := r.site.transport.RoundTrip(out)
	if err != nil || !r.resumesChangedBody(res) {
		return res, err
	}
	_ = res.Body.Close() // it is of no use
	whole := out.Clone(out.Context())
	whole.Header.Del("Range")
	whole.Header.Del("If-Range")
	return r.site.transport.RoundTrip(whole)
}

// receive has a response answered. Only an upgrade is left to httputil.
func (r *Request) receive(client http.ResponseWriter, raw *http.Response, answer func(*Response) error) error {
	res := r.Adopt(raw)
	defer res.Release()
	res.client = client
	r.learnScheme(raw)
	res.mapHeaders()
	if res.StatusCode == http.StatusSwitchingProtocols {
		for _, name := range upstream.WebSocketHeaders {
			if values := res.Header.Values(name); values != nil {
				res.Header.Del(name)
				client.Header()[name] = values
			}
		}
		return nil
	}
	if err := answer(res); err != nil {
		_ = res.Body.Close()
		if r.Context().Err() == nil {
			r.Log(slog.LevelWarn, "response broke off", "error", err)
		}
		panic(http.ErrAbortHandler)
	}
	return errAnswered
}
