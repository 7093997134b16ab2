package shipping

import (
	"bufio"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"webmcpd/testsites/suites/shipping/authority"
)

const forwardingHeaders = `X-Forwarded-For X-Real-Ip Forwarded Forwarded-For Client-Ip X-Client-Ip True-Client-Ip X-Cluster-Client-Ip
	Cf-Connecting-Ip X-Original-Url X-Rewrite-Url X-Url-Scheme Front-End-Https X-Forwarded-Prefix X-Forwarded-Ssl X-Forwarded-User X_Forwarded_For Client_Ip`

// frontSetup is what a snippet's example values are replaced with.
type frontSetup struct{ listen, webmcpd, certFile, keyFile string }

func snippet(t *testing.T, name string, replacements ...string) string {
	text := read(t, filepath.Join(checkout, "deploy", name))
	for i := 0; i < len(replacements); i += 2 {
		if !strings.Contains(text, replacements[i]) {
			t.Fatalf("%s no longer has %q", name, replacements[i])
		}
	}
	return strings.NewReplacer(replacements...).Replace(text)
}

func startNginx(t *testing.T, s frontSetup) {
	site := snippet(t, "nginx.conf", "listen 443", "listen "+s.listen, "127.0.0.1:8080", s.webmcpd,
		"/etc/ssl/app.example.org/fullchain.pem", s.certFile, "/etc/ssl/app.example.org/privkey.pem", s.keyFile)
	const config = `daemon off; master_process off; pid nginx.pid; events {} http { access_log off;
client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
`
	launch(t, "nginx", "-e", "stderr", "-p", t.TempDir(), "-c", tempFile(t, config+site+"}"))
}

// startCaddy gives Caddy a certificate, and switches off all that would reach beyond loopback.
func startCaddy(t *testing.T, s frontSetup) {
	site := snippet(t, "Caddyfile", "127.0.0.1:8080", s.webmcpd,
		"app.example.org {", "https://"+named("app.example.org", s.listen)+" {\nbind 127.0.0.1\ntls "+s.certFile+" "+s.keyFile)
	home := t.TempDir()
	launch(t, "env", "XDG_CONFIG_HOME="+home, "XDG_DATA_HOME="+home,
		"caddy", "run", "--adapter", "caddyfile", "--config", tempFile(t, "{\nadmin off\nauto_https off\nocsp_stapling off\n}\n"+site))
}

// talkative has a page that shows the forwarding headers, an endless stream and a WebSocket.
func talkative(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/events":
		w.Header().Set("Content-Type", "text/event-stream")
		io.WriteString(w, "data: first\n\n")
		http.NewResponseController(w).Flush()
		<-r.Context().Done()
	case "/socket":
		if socket, err := websocket.Accept(w, r, nil); err == nil {
			socket.Write(r.Context(), websocket.MessageText, []byte("hello"))
			socket.Close(websocket.StatusNormalClosure, "")
		}
	default:
		w.Header().Set("Content-Type", "text/html")
		io.WriteString(w, `<!doctype html><title>App</title><a href="http://`+r.Host+`/next">Next</a><pre>`)
		r.Header.Write(w)
	}
}

func TestTheFrontProxySnippetsCarryPagesCallsStreamsAndSockets(t *testing.T) {
	cert, key, roots := authority.SelfSigned(t, "app.example.org")
	for name, start := range map[string]func(*testing.T, frontSetup){"nginx": startNginx, "Caddy": startCaddy} {
		t.Run(name, func(t *testing.T) {
			setup := frontSetup{freeAddress(t), freeAddress(t), tempFile(t, cert), tempFile(t, key)}
			origin, client := "https://"+named("app.example.org", setup.listen), visitor(roots)
			serve(t, setup.webmcpd, "--upstream", upstream(t, talkative), "--public-url", origin, "--trusted-proxies", "127.0.0.1")
			start(t, setup)
			wantText(t, awaitPage(t, roots, origin).text, bootTag, origin+"/next", "X-Forwarded-Proto: https")

			ask := func(method, path, body string, header http.Header) *http.Response {
				request, _ := http.NewRequestWithContext(t.Context(), method, origin+path, strings.NewReader(body))
				request.Header = header
				res, err := client.Do(request)
				if err != nil {
					t.Fatal(err)
				}
				t.Cleanup(func() { res.Body.Close() })
				return res
			}
			claim := []string{"203.0.113.9"}
			claims := http.Header{}
			for name := range strings.FieldsSeq(forwardingHeaders) {
				claims[name] = claim
			}
			seen, _ := io.ReadAll(ask("GET", "/", "", claims).Body)
			if strings.Contains(string(seen), claim[0]) {
				t.Errorf("the site was told the visitor's own claim:\n%s", seen)
			}
			large := strings.Repeat(" ", 2<<20) + "not a call"
			answer, _ := io.ReadAll(ask("POST", "/_webmcpd/call", large, http.Header{"Webmcpd-Call": {"1"}, "Origin": {origin}}).Body)
			wantText(t, string(answer), "the call is malformed")
			line, _ := bufio.NewReader(ask("GET", "/events", "", http.Header{}).Body).ReadString('\n')
			wantText(t, line, "data: first")

			socket, _, err := websocket.Dial(t.Context(), origin+"/socket", &websocket.DialOptions{HTTPClient: client})
			if err != nil {
				t.Fatal(err)
			}
			defer socket.CloseNow()
			_, greeting, _ := socket.Read(t.Context())
			wantText(t, string(greeting), "hello")
		})
	}
}
