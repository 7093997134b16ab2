//go:build bench

package bridge

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"

	"webmcpd/proxy/mcp"
	"webmcpd/testsites/harness/await"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/demo"
	"webmcpd/testsites/sites/realapp"
	"webmcpd/testsites/suites/bridge/redistest"
	"webmcpd/testsites/suites/tasks"
)

const mostCalls = 32

// overMCP is the TypeScript SDK as an agent, with a person who approves.
type overMCP struct {
	*client
	tab *browser.Tab
}

func (a overMCP) Tools() []browser.Tool { return a.tools() }

func (a overMCP) Call(name string, args browser.Args) browser.Result {
	call := a.call(name, args)
	await.Until(a.t, "the result of "+name, func() bool {
		if a.tookProgress("approve") {
			a.tab.Panel().Approve()
		}
		return call.done()
	})
	return call.result()
}

func (a overMCP) AwaitPage() { a.t.Fatal("the relay did not hold a call until the next page") }

func TestTwelveTasksTakeFewCalls(t *testing.T) {
	calls, solved := 0, 0
	for _, kind := range tasks.Kinds {
		t.Run(string(kind), func(t *testing.T) {
			app := realapp.Start(t, kind)
			site, tab := front.URL(t, app.URL, withHub(t, mcp.Options{})), browser.Open(t, browser.Fallback)
			app.Login(tab, site.URL)
			tab.OnDialog(true)
			agent := overMCP{connect(t, pair(t, tab, site.URL)), tab}
			for _, task := range tasks.On(kind, tasks.Twelve) {
				open(tab, site.URL+task.Start)
				record := task.Run(t, app, agent)
				calls, solved = calls+len(record.Calls), solved+1
			}
		})
	}
	if t.Logf("%d tasks solved in %d calls", solved, calls); calls > mostCalls {
		t.Errorf("that is more than %d calls", mostCalls)
	}
}

// The tabs are simulated: each sends a page's real tool list and then polls, as the page script does.
func TestIdleTabsCostLittleMemory(t *testing.T) {
	const tabs, limit = 1000, 100 << 20
	site, tab := front.Serve(t, demo.New()), browser.Open(t, browser.Fallback)
	tab.Goto(site.URL + "/contact")
	tools := tab.EvalString(`AgentReady.getTools().then(JSON.stringify)`)
	binary := front.Binary(t)
	for name, flags := range map[string][]string{"memory": nil, "redis": {"--redis", redistest.Start(t).URL}} {
		t.Run(name, func(t *testing.T) {
			server := startReplica(t, binary, append(flags, "--upstream", site.Upstream)...)
			before := residentBytes(t, server)
			var renewed sync.WaitGroup
			for i := range tabs {
				send := func(path, secret, body string) (answer struct{ Secret, Role string }) {
					request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, server.address.String()+"/_webmcpd/"+path, strings.NewReader(body))
					request.Header = http.Header{"Webmcpd-Tab": {secret}, "X-Forwarded-For": {fmt.Sprintf("10.0.%d.%d", i/256, i%256)}}
					if res, err := http.DefaultClient.Do(request); err == nil {
						json.NewDecoder(res.Body).Decode(&answer)
						res.Body.Close()
					}
					return answer
				}
				secret := send("pair", "none", "{}").Secret
				send("poll", secret, `{"tab":"a","page":1}`)
				send("report", secret, `{"tab":"a","page":1,"toolsVersion":1,"tools":`+tools+`}`)
				renewed.Go(func() {
					if role := send("poll", secret, `{"tab":"a","page":1,"ready":true}`).Role; role != "driven" {
						t.Errorf("tab %d is %q", i, role)
					}
					go send("poll", secret, `{"tab":"a","page":1,"ready":true}`)
				})
			}
			renewed.Wait()
			after := residentBytes(t, server)
			t.Logf("%d tabs with %d bytes of tools each: %d MB resident, %d MB more than with none", tabs, len(tools), after>>20, (after-before)>>20)
			if after-before > limit {
				t.Errorf("that is more than %d MB", limit>>20)
			}
		})
	}
}

func residentBytes(t *testing.T, server *replica) int {
	text, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(server.process.Process.Pid)).Output()
	kilobytes, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil || kilobytes == 0 {
		t.Fatalf("ps says %q: %v", text, err)
	}
	return kilobytes << 10
}
