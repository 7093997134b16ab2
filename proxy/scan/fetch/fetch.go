// Package fetch is the one client that fetches pages on our own account. It
// sends only anonymous GETs, to one origin, within limits of size, time and redirects.
package fetch

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"time"

	"webmcpd/policy/web"
	"webmcpd/proxy/api/memory"
	"webmcpd/proxy/forward/coding"
	"webmcpd/proxy/forward/upstream"
	"webmcpd/synth/page"
)

// The default limits for one Get, its redirects included.
const (
	DefaultMaxBytes = 16 << 20
	DefaultTimeout  = 30 * time.Second
)

const maxRedirects = 10

// Why a Get may fail. The first two come in a *RedirectError if a redirect caused them.
var (
	ErrOtherOrigin  = errors.New("the address is on another origin")
	ErrRedirectLoop = errors.New("the redirects do not end")
	ErrTooLarge     = errors.New("the content is too large")
)

// Options configure a Client. The zero value has the default limits.
type Options struct {
	// Roots are the trusted authorities; nil means the system's.
	Roots *x509.CertPool
	// MaxBytes bounds a body, after decoding.
	MaxBytes int64
	Timeout  time.Duration
	// Vet, if set, is asked before each request, the first included. Its error ends the Get.
	Vet func(*url.URL) error
	// Header adds to the headers sent, or replaces them. It may hold a Host.
	Header http.Header
	// Jar, if set, keeps cookies from one Get to the next.
	Jar http.CookieJar
	// Job, if set, waits for the memory to read and parse each body. The client then serves one goroutine.
	Job *memory.Job
}

// A Client is safe for concurrent use.
type Client struct {
	origin    web.Origin
	options   Options
	transport *upstream.Transport
	// cost is that of all bodies read for options.Job.
	cost int
}

// Response is the final response to a Get, of any status.
type Response struct {
	// URL is where the redirects ended.
	URL    *url.URL
	Status int
	Header http.Header
	// Body is decoded, unless Header still has a Content-Encoding.
	Body []byte
}

// NeedsLogin reports whether the site refuses this visitor. The body may well be a login form.
func (r *Response) NeedsLogin() bool {
	return r.Status == http.StatusUnauthorized || r.Status == http.StatusForbidden
}

// StatusText returns the status as in "404 Not Found".
func (r *Response) StatusText() string { return fmt.Sprint(r.Status, " ", http.StatusText(r.Status)) }

// RedirectError is a redirect that was not followed.
type RedirectError struct {
	To    *url.URL
	Cause error
}

// Error leaves out the query, which may hold a token.
func (e *RedirectError) Error() string {
	return fmt.Sprintf("redirected to %s://%s%s: %v", e.To.Scheme, e.To.Host, e.To.EscapedPath(), e.Cause)
}

func (e *RedirectError) Unwrap() error { return e.Cause }

// New returns a client for the origin of site.
func New(site *url.URL, options Options) *Client {
	options.MaxBytes = cmp.Or(options.MaxBytes, DefaultMaxBytes)
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	transport := upstream.New(upstream.Options{Roots: options.Roots, Idle: 2 * time.Second})
	return &Client{origin: web.OriginOf(site), options: options, transport: transport}
}

// Get fetches an absolute address as a browser would open it. Without a Jar, cookies last only through its own redirects.
func (c *Client) Get(ctx context.Context, address *url.URL) (*Response, error) {
	if err := c.vet(address); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, c.options.Timeout, fmt.Errorf("no whole response within %s", c.options.Timeout))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{
		"User-Agent": {"webmcpd"}, "Accept": {"text/html,application/xhtml+xml,*/*;q=0.8"}, "Accept-Encoding": {"gzip, deflate, br, zstd"},
	}
	maps.Copy(request.Header, c.options.Header)
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)

	jar := c.options.Jar
	if jar == nil {
		jar, _ = cookiejar.New(nil) // it cannot fail
	}
	res, err := (&http.Client{Transport: c.transport, Jar: jar, CheckRedirect: c.checkRedirect}).Do(request)
	if err != nil {
		return nil, errors.Unwrap(err) // the url.Error would repeat the query
	}
	defer res.Body.Close()
	body, err := c.read(res)
	if err != nil {
		return nil, err
	}
	return &Response{URL: res.Request.URL, Status: res.StatusCode, Header: res.Header, Body: body}, nil
}

func (c *Client) vet(address *url.URL) error {
	if address.User != nil || web.OriginOf(address) != c.origin {
		return ErrOtherOrigin
	}
	if c.options.Vet != nil {
		return c.options.Vet(address)
	}
	return nil
}

func (c *Client) checkRedirect(next *http.Request, via []*http.Request) error {
	cause := c.vet(next.URL)
	if cause == nil && len(via) > maxRedirects {
		cause = ErrRedirectLoop
	}
	if cause != nil {
		return &RedirectError{To: next.URL, Cause: cause}
	}
	next.Host = via[0].Host
	return nil
}

func (c *Client) read(res *http.Response) ([]byte, error) {
	src, isDecoded := coding.Decode(res.Header, res.Body)
	defer src.Release()
	if isDecoded {
		res.Header.Del("Content-Encoding")
		res.Header.Del("Content-Length")
	}
	if c.options.Job != nil {
		return c.readForParsing(res.Request.Context(), src)
	}
	return ReadAll(src, c.options.MaxBytes)
}

// readForParsing reserves the memory for a body, which the caller may hold along with the earlier ones.
func (c *Client) readForParsing(ctx context.Context, src io.Reader) ([]byte, error) {
	body, err := ReadAll(c.options.Job.Reader(ctx, src), c.options.MaxBytes)
	if err != nil {
		return nil, err
	}
	c.cost += page.DataCost(body)
	if c.cost > page.MaxCost {
		return nil, fmt.Errorf("%w: %w", ErrTooLarge, page.ErrTooCostly)
	}
	return body, c.options.Job.Reserve(ctx, page.Cost(body))
}

// ReadAll reads src to its end, or fails with ErrTooLarge once it has passed limit.
func ReadAll(src io.Reader, limit int64) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(src, limit+1))
	if int64(len(body)) > limit {
		return nil, fmt.Errorf("%w: the limit is %d KiB", ErrTooLarge, limit>>10)
	}
	return body, err
}

// ReadFile is ReadAll for a saved page or stylesheet.
func ReadFile(open func(string) (*os.File, error), name string) ([]byte, error) {
	file, err := open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadAll(file, DefaultMaxBytes)
}

// Close ends the connections that the client keeps.
func (c *Client) Close() { c.transport.CloseIdleConnections() }
