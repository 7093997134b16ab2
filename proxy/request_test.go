package proxy_test

import (
	"bufio"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"webmcpd/proxy"
	"webmcpd/testsites/harness/front"
)

const emptyAnswer = "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n"

var trustLoopback = front.Config(func(config *proxy.Config) {
	config.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}
})

// echoHeads answers each request with its own first line and headers.
func echoHeads(conn net.Conn, reader *bufio.Reader) {
	for head := readHead(reader); head != ""; head = readHead(reader) {
		fmt.Fprintf(conn, "HTTP/1.1 200 OK\r\nContent-Type: message/http\r\nContent-Length: %d\r\n\r\n%s", len(head), head)
	}
}

func TestPathQueryAndCookiesArriveByteForByte(t *testing.T) {
	conn, reader := dial(t, rawUpstream(t, echoHeads))
	const cookie = "Cookie: b={\"x\": [1, 2]};a=\xC4\xE0;  flag\r\n"
	for _, target := range []string{
		"/g.cgi?p=a;a=log&z=1&b=2", "/find?q=100%&z=1", "/a%2Fb/%7euser/../x//y;jsessionid=1", "/a|b/{c}/\"d\"/\xC4\xE0?q=\xC4|^",
		"/empty?", "//double/slash%2f", "/?a=%zz&a=+%20",
	} {
		io.WriteString(conn, "GET "+target+" HTTP/1.1\r\nHost: localhost\r\n"+cookie+"\r\n")
		if got := nextReply(t, reader).raw; !strings.HasPrefix(got, "GET "+target+" HTTP/1.1\r\n") || !strings.Contains(got, cookie) {
			t.Errorf("%q arrived as %q", target, got)
		}
	}
}

func TestOnlyThePublicOriginIsMadeToLookLikeTheSites(t *testing.T) {
	site := front.Serve(t, fixed(200, page), publicAt("https://app.test"))
	send(t, http.MethodPost, site.URL, "", "Host", "app.test", "Origin", "https://app.test", "Referer", "https://app.test/edit?a=1")
	if got := last(site); "http://"+got.Host != site.Upstream {
		t.Errorf("Host: %s", got.Host)
	}
	wantHeader(t, last(site).Header, "Origin", site.Upstream)
	wantHeader(t, last(site).Header, "Referer", site.Upstream+"/edit?a=1")
	wantHeader(t, last(site).Header, "X-Forwarded-Host", "")

	for _, foreign := range []string{
		"https://other.test", "null", "http://app.test", "https://app.test:8443", "https://app.test.evil.test", "https://app.test@evil.test",
		"https://evil.test/?https://app.test/",
	} {
		send(t, http.MethodPost, site.URL, "", "Origin", foreign, "Referer", foreign)
		wantHeader(t, last(site).Header, "Origin", foreign)
		wantHeader(t, last(site).Header, "Referer", foreign)
	}
}

func TestPreserveHostMapsNothing(t *testing.T) {
	site := front.Serve(t, fixed(200, page+"<a href=OWN/>", "Link", "<OWN/a>"), publicAt("https://app.test"),
		front.Config(func(config *proxy.Config) { config.PreserveHost = true }))
	const form = "home=https%3A%2F%2Fapp.test"
	got := send(t, http.MethodPost, site.URL+"/?"+form, form, "Host", "app.test", "Origin", "https://app.test", "Content-Type", "application/x-www-form-urlencoded")
	wantSpliced(t, got, page+"<a href="+site.Upstream+"/>")
	wantHeader(t, got.Header, "Link", "<"+site.Upstream+"/a>")
	if sent := last(site); sent.Host != "app.test" || sent.Body != form || sent.URL.RawQuery != form || sent.Header.Get("Origin") != "https://app.test" {
		t.Errorf("received %+v", sent)
	}
}

func TestForwardingHeadersAreBelievedOnlyFromTrustedPeers(t *testing.T) {
	claims := []string{"Host", "localhost", "X-Forwarded-Proto", "https", "X-Forwarded-For", "192.0.2.9", "X-Forwarded-Host", "app.test", "X-Real-Ip", "192.0.2.9"}
	redirect := fixed(302, "", "Location", "OWN/next")

	trusting := front.Serve(t, redirect, trustLoopback)
	wantHeader(t, get(t, trusting.URL, claims...).Header, "Location", "https://app.test/next")
	wantHeader(t, last(trusting).Header, "X-Forwarded-For", "192.0.2.9, 127.0.0.1")
	wantHeader(t, last(trusting).Header, "X-Forwarded-Proto", "https")
	wantHeader(t, get(t, trusting.URL, "Forwarded", `for=192.0.2.9;proto=https;host="app.test"`).Header, "Location", "https://app.test/next")

	wary := front.Serve(t, redirect)
	wantHeader(t, get(t, wary.URL, with(claims, "X_Forwarded_For", "192.0.2.9", "Forwarded", "for=192.0.2.9")...).Header, "Location", "http://localhost/next")
	wantHeader(t, last(wary).Header, "X-Forwarded-For", "127.0.0.1")
	wantHeader(t, last(wary).Header, "X-Forwarded-Proto", "http")
	if headers := fmt.Sprint(last(wary).Header); strings.Contains(headers, "192.0.2.9") || strings.Contains(headers, "app.test") {
		t.Errorf("a claim got through: %s", headers)
	}
}

func TestALoopbackListenerAnswersOnlyToKnownNames(t *testing.T) {
	site := front.Serve(t, fixed(200, page), publicAt("https://app.test"))
	for _, host := range []string{"localhost:1", "LOCALHOST", "wiki.localhost", "127.0.0.2", "[::1]:8080", "app.test", "site.test:80"} {
		wantStatus(t, get(t, site.URL, "Host", host), 200)
	}
	before := len(site.Received())
	for _, host := range []string{"rebound.test", "localhost.rebound.test", "127.0.0.1.rebound.test"} {
		for _, path := range []string{"/", "/_webmcpd/call"} {
			if got := get(t, site.URL+path, "Host", host); got.StatusCode != http.StatusForbidden || !strings.Contains(got.text, "--public-url") {
				t.Errorf("%s: %d %s", host, got.StatusCode, got.text)
			}
		}
	}
	if len(site.Received()) != before {
		t.Error("a refused request was forwarded")
	}
}

func TestAHostThatWouldBreakOutOfAPageIsRefused(t *testing.T) {
	wantStatus(t, get(t, serve(t, page).URL, "Host", "a'(b);.localhost"), http.StatusBadRequest)
}

func TestWebSocketsPassWithTheirUsualSpelling(t *testing.T) {
	site := rawUpstream(t, func(conn net.Conn, reader *bufio.Reader) {
		if strings.Contains(readHead(reader), "\r\nSec-WebSocket-Key: k\r\n") {
			io.WriteString(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Accept: a\r\nContent-Type: text/html\r\n\r\n")
			io.Copy(conn, reader)
		}
	})
	conn, reader := dial(t, site)
	io.WriteString(conn, "GET / HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Key: k\r\n\r\n")
	if head := readHead(reader); !strings.HasPrefix(head, "HTTP/1.1 101") || !strings.Contains(head, "Sec-WebSocket-Accept: a") {
		t.Fatalf("got %q", head)
	}
	io.WriteString(conn, page+"\n")
	if echo, err := reader.ReadString('\n'); echo != page+"\n" {
		t.Errorf("echo %q, %v", echo, err)
	}
}

func TestHeaderSpellingsCanBeConfigured(t *testing.T) {
	site := rawUpstream(t, echoHeads, front.Config(func(config *proxy.Config) { config.HeaderSpellings = []string{"x-api-KEY"} }))
	if got := get(t, site.URL, "SOAPAction", "a", "X-Api-Key", "b").raw; !strings.Contains(got, "\nSOAPAction: a") || !strings.Contains(got, "\nx-api-KEY: b") {
		t.Errorf("got %q", got)
	}
}

// signsInConnections remembers a user for each connection, as IIS does.
func signsInConnections(conn net.Conn, reader *bufio.Reader) {
	user := ""
	for {
		request, err := http.ReadRequest(reader)
		if err != nil {
			return
		}
		if _, name, ok := strings.Cut(request.Header.Get("Authorization"), " "); ok {
			user = name
		}
		if user == "" {
			io.WriteString(conn, "HTTP/1.1 401 Unauthorized\r\nWWW-Authenticate: NTLM\r\nContent-Length: 0\r\n\r\n")
		} else {
			fmt.Fprintf(conn, "HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s", len(user), user)
		}
	}
}

func TestASignedInConnectionServesOnlyItsOwner(t *testing.T) {
	for _, scheme := range []string{"NTLM", "negotiate"} {
		site := rawUpstream(t, signsInConnections)
		visitor := func() func(string) string {
			conn, reader := dial(t, site)
			return func(header string) string {
				io.WriteString(conn, "GET / HTTP/1.1\r\nHost: localhost\r\n"+header+"\r\n")
				return nextReply(t, reader).raw
			}
		}
		first, second, stranger := visitor(), visitor(), visitor()
		got := []string{
			first(""), first("Authorization: " + scheme + " first\r\n"), stranger(""),
			second("Authorization: " + scheme + " second\r\n"), first(""), stranger(""), second(""),
		}
		if want := ",first,,second,first,,second"; strings.Join(got, ",") != want {
			t.Errorf("%s: signed in as %q, want %s", scheme, got, want)
		}
	}
}

func TestAConnectionFromAFrontProxyIsNeverSignedIn(t *testing.T) {
	site := rawUpstream(t, signsInConnections, trustLoopback)
	for _, credentials := range []string{"NTLM abc", "Negotiate TlRMTVNTUAAB"} {
		if got := get(t, site.URL, "Authorization", credentials); got.StatusCode != http.StatusBadGateway || !strings.Contains(got.text, "NTLM") {
			t.Errorf("%d %s", got.StatusCode, got.text)
		}
	}
	wantStatus(t, get(t, site.URL, "Authorization", "Negotiate ticket"), 200)
	wantStatus(t, get(t, site.URL), 401)
}

func TestASteadyUploadOutlastsTheIdleLimit(t *testing.T) {
	const idle, pieces = 400 * time.Millisecond, 60
	arrived := make(chan int64)
	site := streaming(t, func(w http.ResponseWriter, r *http.Request) {
		io.CopyN(io.Discard, r.Body, 1)
		arrived <- r.ContentLength
		n, _ := io.Copy(io.Discard, r.Body)
		fmt.Fprint(w, n+1)
	}, front.Config(func(config *proxy.Config) { config.ClientIdle, config.UpstreamTimeout = idle, idle }))
	conn, reader := dial(t, site)
	piece := strings.Repeat("x", 8192)
	fmt.Fprintf(conn, "PUT / HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", pieces*len(piece), piece)
	if length := <-arrived; length != int64(pieces*len(piece)) {
		t.Errorf("Content-Length %d", length)
	}
	pace := time.Tick(3 * idle / pieces)
	for range pieces - 1 {
		<-pace
		io.WriteString(conn, piece)
	}
	if got := nextReply(t, reader); got.raw != fmt.Sprint(pieces*len(piece)) {
		t.Errorf("%d %s", got.StatusCode, got.raw)
	}
}

func TestAStalledFormIsNotSentOn(t *testing.T) {
	site := front.Serve(t, fixed(200, page), front.Config(func(config *proxy.Config) { config.ClientIdle = 300 * time.Millisecond }))
	conn, reader := dial(t, site)
	io.WriteString(conn, "POST / HTTP/1.1\r\nHost: localhost\r\nSec-Fetch-Site: same-origin\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: 9\r\n\r\na=")
	wantStatus(t, nextReply(t, reader), http.StatusBadRequest)
	if len(site.Received()) > 0 {
		t.Error("half a form was sent")
	}
}

func TestAnUpstreamThatTakesTooLongGivesA504(t *testing.T) {
	site := streaming(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		front.Config(func(config *proxy.Config) { config.UpstreamTimeout = 20 * time.Millisecond }))
	wantStatus(t, get(t, site.URL), http.StatusGatewayTimeout)
}

func TestExpectContinueEndsWithTheUpstreamsStatus(t *testing.T) {
	for first, want := range map[string]int{"HTTP/1.1 100 Continue\r\n\r\n": 200, "": 200, "HTTP/1.1 413 Too Large\r\nConnection: close\r\nContent-Length: 0\r\n\r\n": 413} {
		site := rawUpstream(t, func(conn net.Conn, reader *bufio.Reader) {
			readHead(reader)
			io.WriteString(conn, first)
			if _, err := io.CopyN(io.Discard, reader, 3); err == nil && want == 200 {
				io.WriteString(conn, "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n")
			}
		})
		for _, contentType := range []string{"image/png", "application/x-www-form-urlencoded"} {
			wantStatus(t, send(t, http.MethodPost, site.URL, "a=1", "Expect", "100-continue", "Content-Type", contentType, "Connection", "close"), want)
		}
	}
}

func TestNothingThatMayHaveHadAnEffectIsSentTwice(t *testing.T) {
	for _, c := range []struct {
		method, target string
		headers        []string
		times          int32
	}{
		{"GET", "/del?id=7", nil, 1},
		{"GET", "/del/7", navigate, 1},
		{"POST", "/del", []string{"Idempotency-Key", "k"}, 1},
		{"GET", "/del.js", []string{"Sec-Fetch-Dest", "script"}, 2},
	} {
		var times atomic.Int32
		site := rawUpstream(t, func(conn net.Conn, reader *bufio.Reader) {
			for head := readHead(reader); head != ""; head = readHead(reader) {
				if strings.Contains(head, " /del") && times.Add(1) == 1 {
					return
				}
				io.WriteString(conn, emptyAnswer)
			}
		}, front.Config(func(config *proxy.Config) { config.UpstreamIdle = time.Minute }))
		get(t, site.URL+"/warm")
		got := send(t, c.method, site.URL+c.target, "", c.headers...)
		if times.Load() != c.times || c.times == 1 && (got.StatusCode != http.StatusBadGateway || !strings.Contains(got.text, "unknown")) {
			t.Errorf("%s %s was sent %d times: %d %s", c.method, c.target, times.Load(), got.StatusCode, got.text)
		}
	}
}

func TestIdleUpstreamConnectionsAreClosedByUs(t *testing.T) {
	closed := make(chan struct{})
	site := rawUpstream(t, func(conn net.Conn, reader *bufio.Reader) {
		echoHeads(conn, reader)
		close(closed)
	}, front.Config(func(config *proxy.Config) { config.UpstreamIdle = 10 * time.Millisecond }))
	get(t, site.URL)
	select {
	case <-closed:
	case <-time.After(client.Timeout):
		t.Fatal("the connection was kept")
	}
}

func TestAnUnreachableUpstreamIsAPlain502UntilItIsBack(t *testing.T) {
	upstream := httptest.NewUnstartedServer(fixed(200, page))
	address := upstream.Listener.Addr().String()
	upstream.Listener.Close()
	site := front.URL(t, "http://"+address)
	got := get(t, site.URL+"/in;jsessionid=SECRET1?token=SECRET2", "Cookie", "id=SECRET3")
	wantStatus(t, got, http.StatusBadGateway)
	if strings.Contains(got.text, address) || strings.Contains(site.Log(), "SECRET") || !strings.Contains(site.Log(), "refused") {
		t.Errorf("page: %s\nlog: %s", got.text, site.Log())
	}
	var err error
	if upstream.Listener, err = net.Listen("tcp", address); err != nil {
		t.Fatal(err)
	}
	upstream.Start()
	defer upstream.Close()
	wantSpliced(t, get(t, site.URL), page)
}

func TestAnHTTPSUpstreamNeedsATrustedAuthority(t *testing.T) {
	upstream := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fixed(200, page+"<a href=https://"+r.Host+"/>")(w, r)
	}))
	defer upstream.Close()
	wantStatus(t, get(t, front.URL(t, upstream.URL).URL), http.StatusBadGateway)
	site := front.URL(t, upstream.URL, front.Config(func(config *proxy.Config) {
		config.UpstreamRoots = x509.NewCertPool()
		config.UpstreamRoots.AddCert(upstream.Certificate())
	}))
	wantSpliced(t, get(t, site.URL), page+"<a href="+site.URL+"/>")
}
