package shipping

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"webmcpd/testsites/harness/await"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/suites/bridge/redistest"
	"webmcpd/testsites/suites/shipping/authority"
)

// awaitStatus returns the status page once it has this text.
func awaitStatus(t *testing.T, admin, text string) (page string) {
	t.Helper()
	await.Until(t, "the status page to say "+text, func() bool {
		page = get(t, "http://"+admin).text
		return strings.Contains(page, text)
	})
	return page
}

// shoot saves the tab at two widths, if WEBMCPD_SCREENSHOTS names a folder.
func shoot(tab *browser.Tab, name string) {
	folder := os.Getenv("WEBMCPD_SCREENSHOTS")
	if folder == "" {
		return
	}
	tab.Viewport(1120, 1100)
	tab.Screenshot(filepath.Join(folder, name+"-wide.png"))
	tab.Viewport(360, 1700)
	tab.Screenshot(filepath.Join(folder, name+"-phone.png"))
}

// pair connects as the connect page's button does.
func pair(t *testing.T, listen string) (status int, token string) {
	request, _ := http.NewRequest(http.MethodPost, "http://"+listen+"/_webmcpd/pair", strings.NewReader("{}"))
	request.Header.Set("Webmcpd-Tab", "none")
	res, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer res.Body.Close()
	var credentials struct{ Token string }
	json.NewDecoder(res.Body).Decode(&credentials)
	return res.StatusCode, credentials.Token
}

func TestTheStatusPageTellsOfRedisAndTheSiteWhileTheyAreDown(t *testing.T) {
	listen, admin := freeAddress(t), freeAddress(t)
	redis, site := redistest.Start(t), httptest.NewServer(http.NotFoundHandler())
	defer site.Close()
	serve(t, listen, "--upstream", site.URL, "--admin", admin, "--mcp", "--redis", redis.URL)
	awaitStatus(t, admin, ">Ready<")
	redis.Stop()
	wantText(t, awaitStatus(t, admin, "Redis cannot be reached"), ">Failing<", "First seen", "--redis")
	wantText(t, awaitStatus(t, admin, "connection refused"), strings.TrimPrefix(redis.URL, "redis://"))
	redis.Restart()
	awaitStatus(t, admin, ">Ready<")

	redis.Stop()
	site.Close()
	get(t, "http://"+listen)
	wantText(t, awaitStatus(t, admin, "Redis cannot be reached"), "The site does not answer", "--upstream")
	tab := browser.Open(t, browser.Fallback)
	tab.Goto("http://" + admin)
	shoot(tab, "down")
	if tab.Viewport(360, 740); tab.Is("document.documentElement.scrollWidth > innerWidth") {
		t.Error("the page scrolls sideways")
	}
}

func TestTheStatusPageTellsOfCertificateFilesUntilTheyAreMended(t *testing.T) {
	https, admin := freeAddress(t), freeAddress(t)
	cert, key, _ := authority.SelfSigned(t, "wiki.test")
	certFile, keyFile := tempFile(t, cert), tempFile(t, key)
	serve(t, https, "--upstream", titled(t, "Wiki"), "--admin", admin, "--domain", "wiki.test", "--tls-cert", certFile, "--tls-key", keyFile)
	awaitStatus(t, admin, ">Ready<")
	cert, key, _ = authority.SelfSigned(t, "wiki.test")
	write(t, certFile, cert)
	wantText(t, awaitStatus(t, admin, "files cannot be loaded"), ">Failing<", "does not match", "--tls-key")
	write(t, keyFile, key)
	awaitStatus(t, admin, ">Ready<")
}

func TestTheStatusPageTellsOfACertificateThatTheAuthorityRefuses(t *testing.T) {
	https, admin, closed := freeAddress(t), freeAddress(t), portOf(freeAddress(t))
	pebble := authority.Start(t, authority.Options{HTTPPort: closed, HTTPSPort: closed})
	serve(t, https, acmeFlags(t, pebble, "--upstream", titled(t, "Wiki"), "--admin", admin, "--domain", "wiki.test",
		"--http-listen", freeAddress(t), "--storage", t.TempDir())...)
	page := awaitStatus(t, admin, "A certificate cannot be obtained")
	wantText(t, page, ">Failing<", "port 80 or 443", "not obtained yet")
	// The page gives the reason of the last challenge, and the two come in either order.
	failedHTTP := strings.Contains(page, fmt.Sprintf("127.0.0.1:%v: connect: connection refused", closed))
	failedTLS := strings.Contains(page, fmt.Sprintf("Failed to connect to 127.0.0.1:%v for the tls-alpn-01 challenge", closed))
	if !failedHTTP && !failedTLS {
		t.Errorf("no reason that names the closed port in:\n%s", page)
	}
	if problems := strings.Count(page, "What to do"); problems != 1 {
		t.Errorf("one failure is shown as %d", problems)
	}
}

func TestTheStatusPagePointsOutMistakesInTheSetUp(t *testing.T) {
	listen, admin := freeAddress(t), freeAddress(t)
	serve(t, listen, "--admin", admin, "--upstream", upstream(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/login" {
			http.Redirect(w, r, "https://sso.test/authorize?redirect_uri="+url.QueryEscape("http://"+r.Host+"/back"), http.StatusFound)
		}
	}))
	get(t, "http://"+listen)
	awaitStatus(t, admin, ">Ready<")

	request, _ := http.NewRequest(http.MethodGet, "http://"+listen+"/login", nil)
	request.Header.Set("X-Forwarded-For", "192.0.2.7")
	res, err := visitor(nil).Do(request)
	if err != nil {
		t.Fatal(err)
	}
	res.Body.Close()
	wantText(t, awaitStatus(t, admin, ">Needs attention<"), "They come from 127.0.0.1", "--trusted-proxies", "sso.test", "--preserve-host")
}

func TestAnOfficeConnectsAndARefusalIsLoggedCountedAndShown(t *testing.T) {
	listen, admin := freeAddress(t), freeAddress(t)
	p := serve(t, listen, "--upstream", titled(t, "Wiki"), "--admin", admin, "--mcp")
	connected := 0
	for range 600 {
		if status, _ := pair(t, listen); status != http.StatusOK {
			break
		}
		connected++
	}
	if connected < 200 {
		t.Errorf("only %d people could connect", connected)
	}
	wantText(t, p.log(), "refused at a limit")
	wantText(t, get(t, "http://"+admin+"/metrics").text, "webmcpd_refusals_total 1\n")
	wantText(t, get(t, "http://"+admin).text, ">Needs attention<", "refused at a limit", "Too many connections", "add a replica")
}

func TestTerminationDoesNotWaitForAnMCPClient(t *testing.T) {
	listen := freeAddress(t)
	p := serve(t, listen, "--upstream", titled(t, "Wiki"), "--mcp", "--drain-timeout", "1h")
	_, token := pair(t, listen)
	request, _ := http.NewRequest(http.MethodGet, "http://"+listen+"/_webmcpd/mcp", nil)
	request.Header.Set("Authorization", "Bearer "+token)
	stream, err := http.DefaultClient.Do(request)
	if err != nil || stream.StatusCode != http.StatusOK {
		t.Fatal(stream, err)
	}
	defer stream.Body.Close()
	p.signal(syscall.SIGTERM)
	if code := p.exitCode(); code != 0 {
		t.Errorf("exit code %d", code)
	}
}
