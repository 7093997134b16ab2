package proxy_test

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"webmcpd/proxy"
	"webmcpd/proxy/forward/coding"
	"webmcpd/proxy/inject"
	"webmcpd/testsites/harness/front"
)

const (
	page     = "<!doctype html><html><head><title>t</title></head><body>hi</body></html>"
	formPage = `<!doctype html><html><head><title>t</title></head><body><form action=/find><input type=search name=q><button>Search</button></form></body></html>`
)

var (
	navigate = []string{"Accept", "text/html,application/xhtml+xml,*/*;q=0.8", "Sec-Fetch-Dest", "document"}
	fetching = []string{"Accept", "*/*", "Sec-Fetch-Dest", "empty"}

	ours    = regexp.MustCompile(`<script[^>]* data-webmcpd(="")?>[^<]*</script>`)
	bootTag = regexp.MustCompile(`<script src="[^"]*/_webmcpd/[^>]* data-webmcpd(="")?></script>`)
)

// client neither follows redirects nor touches content codings. Its timeout only ends a test that hangs.
var client = &http.Client{
	Transport:     &http.Transport{DisableCompression: true, ExpectContinueTimeout: time.Minute},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	Timeout:       30 * time.Second,
}

type reply struct {
	*http.Response
	raw, text string
}

func with(headers []string, more ...string) []string {
	return append(headers[:len(headers):len(headers)], more...)
}

func open(t *testing.T, method, address string, body io.Reader, headers ...string) *http.Response {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, address, body)
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Add(headers[i], headers[i+1])
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	res, err := client.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { res.Body.Close() })
	return res
}

func send(t *testing.T, method, address, body string, headers ...string) reply {
	t.Helper()
	return readReply(t, open(t, method, address, strings.NewReader(body), headers...))
}

func get(t *testing.T, address string, headers ...string) reply {
	t.Helper()
	return send(t, http.MethodGet, address, "", headers...)
}

func readReply(t *testing.T, res *http.Response) reply {
	t.Helper()
	raw, err := io.ReadAll(res.Body)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := io.ReadAll(decoding(res, bytes.NewReader(raw)))
	return reply{res, string(raw), string(text)}
}

func decoding(res *http.Response, body io.Reader) io.Reader {
	name, _ := coding.Parse(res.Header["Content-Encoding"])
	return coding.NewReader(name, body)
}

func encode(name coding.Coding, text string) string {
	var encoded strings.Builder
	w := coding.NewWriter(name, &encoded)
	io.WriteString(w, text)
	w.Close()
	return encoded.String()
}

// fixed answers every request alike. OWN stands for the server's origin, and the type defaults to HTML.
func fixed(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		own := "http://" + r.Context().Value(http.LocalAddrContextKey).(net.Addr).String()
		w.Header().Set("Content-Type", "text/html")
		for i := 0; i < len(headers); i += 2 {
			if headers[i] == "Content-Type" {
				w.Header()["Content-Type"] = nil
			}
			if headers[i+1] != "" {
				w.Header().Add(headers[i], strings.ReplaceAll(headers[i+1], "OWN", own))
			}
		}
		w.WriteHeader(status)
		io.WriteString(w, strings.ReplaceAll(body, "OWN", own))
	}
}

func serve(t *testing.T, body string, headers ...string) *front.Site {
	return front.Serve(t, fixed(http.StatusOK, body, headers...))
}

// streaming fronts a handler that reads request bodies itself.
func streaming(t *testing.T, handler http.HandlerFunc, options ...front.Option) *front.Site {
	server := httptest.NewServer(handler)
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return front.URL(t, server.URL, options...)
}

// rawUpstream fronts a server that speaks HTTP by hand.
func rawUpstream(t *testing.T, converse func(net.Conn, *bufio.Reader), options ...front.Option) *front.Site {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				converse(conn, bufio.NewReader(conn))
			}()
		}
	}()
	return front.URL(t, "http://"+listener.Addr().String(), options...)
}

// readHead returns a message's first line and headers as they were spelt.
func readHead(reader *bufio.Reader) string {
	var head strings.Builder
	for {
		line, err := reader.ReadString('\n')
		if head.WriteString(line); err != nil || line == "\r\n" {
			return head.String()
		}
	}
}

func dial(t *testing.T, site *front.Site) (net.Conn, *bufio.Reader) {
	t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(site.URL, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	conn.SetDeadline(time.Now().Add(client.Timeout))
	return conn, bufio.NewReader(conn)
}

func nextReply(t *testing.T, reader *bufio.Reader) reply {
	t.Helper()
	res, err := http.ReadResponse(reader, nil)
	if err != nil {
		t.Fatal(err)
	}
	return readReply(t, res)
}

func publicAt(origin string) front.Option {
	return front.Config(func(config *proxy.Config) { config.PublicURL, _ = url.Parse(origin) })
}

func wantSpliced(t *testing.T, got reply, original string) {
	t.Helper()
	if count := len(bootTag.FindAllString(got.text, -1)); count != 1 {
		t.Fatalf("%d boot scripts (skipped: %q) in %.300q", count, got.Header.Get(inject.SkipHeader), got.text)
	}
	if rest := ours.ReplaceAllString(got.text, ""); rest != original {
		t.Errorf("without our elements:\n got %.600q\nwant %.600q", rest, original)
	}
}

func wantSkipped(t *testing.T, site *front.Site, got reply, original string, reason inject.Skip) {
	t.Helper()
	if got.raw != original {
		t.Errorf("body:\n got %.300q\nwant %.300q", got.raw, original)
	}
	wantHeader(t, got.Header, inject.SkipHeader, string(reason))
	if !strings.Contains(site.Log(), "reason="+string(reason)) {
		t.Errorf("the log lacks the reason %s", reason)
	}
}

func wantHeader(t *testing.T, header http.Header, name, want string) {
	t.Helper()
	if got := strings.Join(header.Values(name), " | "); got != want {
		t.Errorf("%s:\n got %q\nwant %q", name, got, want)
	}
}

func wantStatus(t *testing.T, got reply, want int) {
	t.Helper()
	if got.StatusCode != want {
		t.Fatalf("status %d, want %d: %.300s", got.StatusCode, want, got.text)
	}
}

func last(site *front.Site) front.Request {
	received := site.Received()
	return received[len(received)-1]
}
