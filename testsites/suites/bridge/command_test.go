package bridge

import (
	"bufio"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"webmcpd/proxy/mcp"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/suites/bridge/redistest"
)

// replica is one webmcpd process.
type replica struct {
	process *exec.Cmd
	address *url.URL
	dead    atomic.Bool
}

func (r *replica) kill() {
	r.dead.Store(true)
	r.process.Process.Kill()
	r.process.Wait()
}

var loggedURL = regexp.MustCompile(`url=(\S+)`)

func startReplica(t *testing.T, binary string, args ...string) *replica {
	r := &replica{process: exec.Command(binary, append([]string{"serve", "--mcp", "--listen", "127.0.0.1:0", "--trusted-proxies", "127.0.0.1"}, args...)...)}
	log, _ := r.process.StderrPipe()
	if err := r.process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.kill)
	for lines := bufio.NewScanner(log); r.address == nil && lines.Scan(); {
		if found := loggedURL.FindStringSubmatch(lines.Text()); found != nil {
			r.address, _ = url.Parse(found[1])
		}
	}
	if r.address == nil {
		t.Fatal("the replica did not start")
	}
	go io.Copy(io.Discard, log)
	return r
}

// cluster is two replicas behind a balancer that keeps the client on one and the tab on the other, while both live.
type cluster struct {
	forClient, forTab atomic.Pointer[replica]
}

func (c *cluster) route(r *httputil.ProxyRequest) {
	chosen, other := c.forTab.Load(), c.forClient.Load()
	if r.In.URL.Path == mcp.EndpointPath {
		chosen, other = other, chosen
	}
	if chosen.dead.Load() {
		chosen = other
	}
	r.SetURL(chosen.address)
	r.SetXForwarded()
}

func testReplicas(t *testing.T, binary string) {
	redis, release := redistest.Start(t), make(chan struct{})
	site := front.Serve(t, notes(release))
	policyFile := filepath.Join(t.TempDir(), "policy.yaml")
	os.WriteFile(policyFile, []byte(policy), 0o600)
	start := func() *replica {
		return startReplica(t, binary, "--upstream", site.Upstream, "--redis", redis.URL, "--policy", policyFile)
	}
	var c cluster
	c.forClient.Store(start())
	c.forTab.Store(start())
	balancer := httptest.NewServer(&httputil.ReverseProxy{Rewrite: c.route, ErrorLog: log.New(io.Discard, "", 0)})
	t.Cleanup(func() {
		balancer.CloseClientConnections()
		balancer.Close()
	})
	tab := browser.Open(t, browser.Fallback)
	agent := connect(t, pair(t, tab, balancer.URL))
	open(tab, balancer.URL+"/new")
	agent.awaitTool("send_note")

	t.Log("the client's replica dies while the person decides: the client comes back for the result")
	asking := sendNote(agent, "first")
	agent.awaitProgress("approve")
	c.forClient.Load().kill()
	tab.Panel().Approve()
	asking.expect("done", "Your note was saved.")
	wantWrites(t, site, "first")

	t.Log("the tab's replica dies with a write under way")
	c.forClient.Store(start())
	open(tab, balancer.URL+"/new-slow")
	writing := sendNote(agent, "second")
	tab.Panel().Approve()
	tab.WaitUntil("the write to reach the site", func() bool { return len(site.Writes()) == 2 })
	c.forTab.Load().kill()
	writing.expect("unknown")
	close(release)
	open(tab, balancer.URL+"/")
	agent.call("get_page_context", nil).expect("ok", `"title":"Notes"`)
	wantWrites(t, site, "first", "second")

	t.Log("Redis is down")
	redis.Stop()
	agent.call("get_page_context", nil).expect("unavailable", "Redis")
	tab.Goto(balancer.URL + "/new")
	tab.Expect("filled", "send_note", browser.Args{"text": "still works"})

	t.Log("Redis is back")
	redis.Restart()
	tab.WaitForShadowText(notices, "attached to this tab")
	agent.call("get_page_context", nil).expect("ok", `"title":"New note"`)
}

func testStdio(t *testing.T, binary string) {
	site := front.Serve(t, notes(nil))
	start := func(upstream string) (*client, *url.URL) {
		agent := connect(t, browser.Args{"command": binary, "args": []string{"mcp", "--upstream", upstream}})
		address, _ := url.Parse(regexp.MustCompile(`http://\S+/connect`).FindString(agent.instructions))
		return agent, address
	}
	agent, address := start(site.Upstream)
	agent.call("search_site", browser.Args{"query": "restore"}).expect("ok", "Ask Carol")
	agent.call("read_target", browser.Args{"path": "/notes/1/delete"}).expect("refused", address.String())
	if !agent.hasTool("submit_form") {
		t.Errorf("a client that lists only once could never act: %v", agent.tools())
	}
	agent.call("submit_form", browser.Args{"ref": "abc1"}).expect("unavailable", address.String())

	if _, other := start(front.Serve(t, notes(nil)).Upstream); !strings.HasSuffix(address.Hostname(), ".localhost") || other.Hostname() == address.Hostname() {
		t.Errorf("two sites that differ in their port are served as %s and %s", address, other)
	}
	local := "127.0.0.1:" + address.Port()
	for name, test := range map[string]struct {
		host, path, origin string
		status             int
	}{
		"its own name":      {address.Host, "/", "", http.StatusOK},
		"the bare address":  {local, "/", "", http.StatusForbidden},
		"another name":      {"other.localhost:" + address.Port(), "/", "", http.StatusForbidden},
		"a foreign origin":  {address.Host, "/", "http://other.localhost", http.StatusForbidden},
		"the HTTP endpoint": {address.Host, mcp.EndpointPath, "", http.StatusNotFound},
	} {
		request, _ := http.NewRequest(http.MethodGet, "http://"+local+test.path, nil)
		if request.Host = test.host; test.origin != "" {
			request.Header.Set("Origin", test.origin)
		}
		res, err := http.DefaultClient.Do(request)
		if err != nil || res.StatusCode != test.status {
			t.Fatalf("%s: got %v, %v; want %d", name, res, err, test.status)
		}
		res.Body.Close()
	}

	tab := browser.Open(t, browser.Fallback)
	tab.Goto(address.String())
	tab.Click("#connect")
	tab.Navigation(func() { tab.Click("#open") })
	agent.awaitTool("set_display")
	form := agent.activate("New note").expect("done").List("forms")[0].String("tool")
	sending := agent.call(form, browser.Args{"text": "by stdio", "submit": "Send"})
	agent.awaitProgress("approve")
	tab.Panel().Approve()
	sending.expect("done", "Your note was saved.")
	wantWrites(t, site, "by stdio")
}

func TestTheCommand(t *testing.T) {
	t.Parallel()
	binary := front.Binary(t)
	t.Run("replicas lose no pairing and repeat no write", func(t *testing.T) { testReplicas(t, binary) })
	t.Run("stdio reads at once and acts once paired", func(t *testing.T) { testStdio(t, binary) })
}
