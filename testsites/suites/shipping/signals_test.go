package shipping

import (
	"io"
	"net/http"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"webmcpd/proxy/mcp"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

func TestAPolicyIsReloadedOnChangeAndOnHangupAndABadOneIsNot(t *testing.T) {
	listen, admin := freeAddress(t), freeAddress(t)
	file := tempFile(t, "version: 1\n")
	p := serve(t, listen, "--upstream", titled(t, "Wiki"), "--policy", file, "--admin", admin)
	excluded := func() bool { return get(t, "http://"+listen+"/applet").Header.Get("Webmcpd-Skipped") == "excluded" }
	if excluded() {
		t.Fatal("excluded from the start")
	}
	write(t, file, "exclude: [/applet]\n")
	if p.awaitLog("policy reloaded", 1); !excluded() {
		t.Error("the change is not in force")
	}
	p.signal(syscall.SIGHUP)
	p.awaitLog("policy reloaded", 2)

	for content, complaint := range map[string]string{
		"exclud: []\n": "did you mean", "": "become empty", "sites: [{host: a.test, upstream: 'http://" + admin + "'}]": "own address",
	} {
		write(t, file, content)
		p.signal(syscall.SIGHUP)
		if p.awaitLog(complaint, 1); !excluded() {
			t.Errorf("%q replaced the policy", content)
		}
		wantText(t, get(t, "http://"+admin).text, "the old policy is still in force", complaint)
		wantText(t, get(t, "http://"+admin+"/metrics").text, "webmcpd_policy_stale 1")
	}
}

func TestTerminationFinishesTheRequestsUnderWay(t *testing.T) {
	listen, admin := freeAddress(t), freeAddress(t)
	arrived, release := make(chan struct{}), make(chan struct{})
	site := upstream(t, func(w http.ResponseWriter, _ *http.Request) {
		close(arrived)
		<-release
		io.WriteString(w, "finished")
	})
	p := serve(t, listen, "--upstream", site, "--admin", admin, "--drain-timeout", "1m", "--mcp")
	p.signal(syscall.SIGHUP)
	p.awaitLog("no policy file", 1)
	runIn(t, ".", binary, "health", "--admin", admin)
	slow := make(chan reply, 1)
	go func() { got, _ := try(visitor(nil), "http://"+listen); slow <- got }()
	<-arrived

	p.signal(syscall.SIGTERM)
	p.awaitLog("draining", 1)
	if output, err := exec.Command(binary, "health", "--admin", admin).CombinedOutput(); err == nil || !strings.Contains(string(output), "not ready") {
		t.Errorf("health while draining: %v: %s", err, output)
	}
	if live := get(t, "http://"+admin+"/healthz"); live.StatusCode != http.StatusOK {
		t.Errorf("liveness while draining: %s", live.Status)
	}
	close(release)
	if got := <-slow; got.text != "finished" || p.exitCode() != 0 {
		t.Errorf("got %q, and exit code %d", got.text, p.exitCode())
	}
	if exec.Command(binary, "health", "--listen", listen).Run() == nil {
		t.Error("a process that has ended is healthy")
	}
}

func TestTheDrainDelayGoesOnServingWhileNotReady(t *testing.T) {
	listen, admin := freeAddress(t), freeAddress(t)
	p := serve(t, listen, "--upstream", titled(t, "Wiki"), "--admin", admin, "--drain-delay", "1h")
	p.signal(syscall.SIGTERM)
	p.awaitLog("draining", 1)
	if ready := get(t, "http://"+admin+"/readyz"); ready.StatusCode != http.StatusServiceUnavailable {
		t.Errorf("readiness: %s", ready.Status)
	}
	wantText(t, get(t, "http://"+listen).text, bootTag)
	p.stop() // a second signal does not wait
}

func TestSimulateKeepsAWriteFromTheSite(t *testing.T) {
	listen := freeAddress(t)
	serve(t, listen, "--simulate", "--upstream", upstream(t, func(_ http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			t.Errorf("the site received a %s", r.Method)
		}
	}))
	res, err := http.Post("http://"+listen+"/delete", "application/x-www-form-urlencoded", strings.NewReader("id=1"))
	if err != nil {
		t.Fatal(err)
	}
	res.Body.Close()
}

// bearer is a transport that adds the headers of a client's configuration.
type bearer map[string]string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	for name, value := range b {
		r.Header.Set(name, value)
	}
	return http.DefaultTransport.RoundTrip(r)
}

func TestAPairedClientCarriesOnUnderTheNewPolicy(t *testing.T) {
	listen, file := freeAddress(t), tempFile(t, "version: 1\n")
	site := upstream(t, front.Pages(map[string]string{"/": contact}).ServeHTTP)
	p := serve(t, listen, "--upstream", site, "--policy", file, "--mcp", "--admin", freeAddress(t))
	tab := browser.Open(t, browser.Fallback)
	tab.Goto("http://" + listen + mcp.ConnectPath)
	tab.Click("#connect")
	tab.WaitFor(`!document.getElementById('after').hidden`)
	var server struct {
		URL     string
		Headers bearer
	}
	tab.Eval(`Object.values(JSON.parse(document.getElementById('configuration').textContent).mcpServers)[0]`, &server)
	tab.Goto("http://" + listen)
	tab.WaitForShadowText("webmcpd-notices", "attached to this tab")
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(),
		&sdk.StreamableClientTransport{Endpoint: server.URL, HTTPClient: &http.Client{Transport: server.Headers}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	find := func() string {
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "find_on_page", Arguments: browser.Args{"query": "Sundays"}})
		if err != nil || result.IsError {
			t.Fatalf("%v, %v", result, err)
		}
		return result.Content[0].(*sdk.TextContent).Text
	}
	wantText(t, find(), "Closed on Sundays")

	write(t, file, "hide: [.note]\n")
	p.awaitLog("policy reloaded", 1)
	if found := find(); strings.Contains(found, "Closed") {
		t.Errorf("the old policy answered: %s", found)
	}
	if p.stop() != 0 || strings.Contains(p.log(), "still under way") {
		t.Error("an idle tab or client held up the drain")
	}
}

func TestTerminationDoesNotWaitForAnEventStream(t *testing.T) {
	listen := freeAddress(t)
	site := upstream(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	p := serve(t, listen, "--upstream", site, "--drain-timeout", "1h")
	stream, err := http.Get("http://" + listen)
	if err != nil {
		t.Fatal(err)
	}
	defer stream.Body.Close()
	p.signal(syscall.SIGTERM)
	if code := p.exitCode(); code != 0 {
		t.Errorf("exit code %d", code)
	}
}
