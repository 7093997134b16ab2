package front

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// Request is a request for the upstream.
type Request struct {
	Method, Host string
	// URL holds the path and query.
	URL    *url.URL
	Header http.Header
	Body   string
	// Form holds the fields of a URL-encoded or multipart body, then those of the query.
	Form url.Values
}

// String returns the method and target, for failure messages.
func (r Request) String() string { return r.Method + " " + r.URL.String() }

// Received returns the requests for the upstream so far, oldest first.
func (s *Site) Received() []Request {
	s.recorder.mu.Lock()
	defer s.recorder.mu.Unlock()
	requests := make([]Request, len(s.recorder.records))
	for i, record := range s.recorder.records {
		requests[i] = record.request()
	}
	return requests
}

// Writes returns the received requests whose method is not GET, HEAD or OPTIONS.
func (s *Site) Writes() []Request {
	return slices.DeleteFunc(s.Received(), func(r Request) bool { return !isWrite(r.Method) })
}

// ReceivedAt returns the received requests for one path.
func (s *Site) ReceivedAt(path string) []Request {
	return slices.DeleteFunc(s.Received(), func(r Request) bool { return r.URL.Path != path })
}

func isWrite(method string) bool {
	return method != http.MethodGet && method != http.MethodHead && method != http.MethodOptions
}

type recorder struct {
	mu      sync.Mutex
	records []*record
}

type record struct {
	head Request
	body lockedBuffer
}

func (rec *record) request() Request {
	request := rec.head
	request.Body = rec.body.String()
	parsed := http.Request{
		Method: request.Method, URL: request.URL, Header: request.Header,
		Body: io.NopCloser(strings.NewReader(request.Body)),
	}
	_ = parsed.ParseMultipartForm(int64(len(request.Body))) // other bodies simply have no fields
	request.Form = parsed.Form
	return request
}

func (rec *recorder) add(r *http.Request, body []byte) *record {
	address := *r.URL
	added := &record{head: Request{Method: r.Method, Host: r.Host, URL: &address, Header: r.Header.Clone()}}
	_, _ = added.body.Write(body)
	rec.mu.Lock()
	defer rec.mu.Unlock()
	rec.records = append(rec.records, added)
	return added
}

// buffering records each request whole before next sees it.
func (rec *recorder) buffering(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a body that breaks off is recorded as far as it came
		rec.add(r, body)
		next.ServeHTTP(w, withBody(r, bytes.NewReader(body)))
	})
}

// watch records a request now and its body as that is read, so that streaming is undisturbed.
func (rec *recorder) watch(r *http.Request) *http.Request {
	return withBody(r, io.TeeReader(r.Body, &rec.add(r, nil).body))
}

func withBody(r *http.Request, body io.Reader) *http.Request {
	if r.Body == http.NoBody {
		return r
	}
	changed := *r
	changed.Body = struct {
		io.Reader
		io.Closer
	}{body, r.Body}
	return &changed
}

// lockedBuffer is written by servers while a test reads it.
type lockedBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(data)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
