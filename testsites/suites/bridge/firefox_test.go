//go:build firefox

package bridge

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"webmcpd/proxy/mcp"
	"webmcpd/testsites/harness/await"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

// firefox is one tab of a headless Firefox, steered by WebDriver BiDi.
type firefox struct {
	t      *testing.T
	socket *websocket.Conn
	lastID int
	tab    string
}

// seeOurLayers lets the test look into our closed shadow roots.
const seeOurLayers = `() => {
	const { attachShadow } = Element.prototype;
	Element.prototype.attachShadow = function (options) { return (this.testRoot = attachShadow.call(this, options)); };
	window.layer = (name) => document.querySelector('webmcpd-' + name)?.testRoot;
	window.button = (name, text) => [...layer(name).querySelectorAll('button')].find((one) => one.textContent === text);
}`

func startFirefox(t *testing.T) *firefox {
	// Whatever it would send beyond loopback ends here.
	sink := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(sink.Close)
	port := sink.Listener.Addr().(*net.TCPAddr).Port
	var prefs strings.Builder
	for name, value := range map[string]any{"type": 1, "http": "127.0.0.1", "http_port": port, "ssl": "127.0.0.1", "ssl_port": port, "failover_direct": false, "allow_bypass": false} {
		fmt.Fprintf(&prefs, "user_pref(\"network.proxy.%s\", %#v);\n", name, value)
	}
	profile := t.TempDir()
	os.WriteFile(filepath.Join(profile, "user.js"), []byte(prefs.String()), 0o600)
	command := exec.Command("firefox-esr", "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	command.Env = []string{"HOME=" + profile, "PATH=" + os.Getenv("PATH")}
	log, _ := command.StderrPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	f := &firefox{t: t}
	t.Cleanup(func() {
		command.Process.Kill()
		io.Copy(io.Discard, log) // its other processes hold this open until they have gone
		command.Wait()
	})
	for lines := bufio.NewScanner(log); f.socket == nil && lines.Scan(); {
		if address, found := strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on "); found {
			f.socket, _, _ = websocket.Dial(t.Context(), address+"/session", nil) //nolint:bodyclose // the library closes it
		}
	}
	if f.socket == nil {
		t.Fatal("Firefox did not start")
	}
	go io.Copy(io.Discard, log)
	f.must("session.new", browser.Args{"capabilities": browser.Args{}})
	f.must("script.addPreloadScript", browser.Args{"functionDeclaration": seeOurLayers})
	f.tab = f.must("browsingContext.create", browser.Args{"type": "tab"}).String("context")
	return f
}

func (f *firefox) send(method string, params browser.Args) (reply browser.Result) {
	f.lastID++
	err := wsjson.Write(f.t.Context(), f.socket, browser.Args{"id": f.lastID, "method": method, "params": params})
	for err == nil && reply["id"] != float64(f.lastID) {
		reply = nil
		err = wsjson.Read(f.t.Context(), f.socket, &reply)
	}
	if err != nil {
		f.t.Fatal(err)
	}
	return reply
}

func (f *firefox) must(method string, params browser.Args) browser.Result {
	f.t.Helper()
	reply := f.send(method, params)
	if reply.String("type") != "success" {
		f.t.Fatalf("%s: %s", method, reply.JSON())
	}
	return reply.Object("result")
}

// eval returns an expression's value as JSON, or "" if it throws or its page goes.
func (f *firefox) eval(expression string) string {
	script := "(async () => JSON.stringify(await (" + expression + ")))()"
	reply := f.send("script.evaluate", browser.Args{"expression": script, "target": browser.Args{"context": f.tab}, "awaitPromise": true})
	return reply.Object("result").Object("result").String("value")
}

func (f *firefox) waitFor(expression string) {
	f.t.Helper()
	await.Until(f.t, expression, func() bool { return f.eval("!!("+expression+")") == "true" })
}

func (f *firefox) open(address string) {
	f.must("browsingContext.navigate", browser.Args{"context": f.tab, "url": address, "wait": "complete"})
}

// click waits until an element is enabled, and clicks it with the mouse.
func (f *firefox) click(element string) {
	f.t.Helper()
	f.waitFor("!" + element + ".disabled")
	var box struct{ X, Y, Width, Height float64 }
	json.Unmarshal([]byte(f.eval(element+".getBoundingClientRect()")), &box)
	f.must("input.performActions", browser.Args{"context": f.tab, "actions": []browser.Args{{"type": "pointer", "id": "mouse", "actions": []browser.Args{
		{"type": "pointerMove", "x": int(box.X + box.Width/2), "y": int(box.Y + box.Height/2)}, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0},
	}}}})
}

// followNewTab goes on in the tab that has this address.
func (f *firefox) followNewTab(address string) {
	await.Until(f.t, "a tab at "+address, func() bool {
		for _, tab := range f.must("browsingContext.getTree", browser.Args{}).List("contexts") {
			if tab.String("url") == address {
				f.tab = tab.String("context")
				return true
			}
		}
		return false
	})
}

func TestFirefox(t *testing.T) {
	site := front.Serve(t, front.Pages(map[string]string{
		"/":       noteForm("/done") + `<div role="button" tabindex="0" onclick="fetch('/star', {method: 'POST', body: new URLSearchParams('text=starred')})">Star</div>`,
		"/done":   `<!doctype html><title>Saved</title><p role="status">Your note was saved.</p>`,
		"/probes": `<!doctype html><title>Probes</title><script>` + probes + `</script>`,
	}), front.Policy(policy), withHub(t, mcp.Options{}))
	f := startFirefox(t)

	t.Log("the fallback")
	f.open(site.URL + "/probes")
	if failures := f.eval("runProbes()"); failures != "[]" {
		t.Errorf("the probes gave %q", failures)
	}

	t.Log("pairing: one press gives the client its code, and the agent a tab")
	agent := connect(t, browser.Args{"url": site.URL + mcp.EndpointPath, "callback": callbackServer(t)})
	f.open(agent.consentAddress())
	f.click(`document.getElementById('connect')`)
	f.waitFor(`document.title === 'Back'`)
	agent.send("authorize", browser.Args{"code": strings.Trim(f.eval(`new URLSearchParams(location.search).get('code')`), `"`)}).decode(new(any))
	f.followNewTab(site.URL + "/")
	f.waitFor(`layer('notices').textContent.includes('attached to this tab')`)

	t.Log("the gate holds a script's request and a form, and no script can approve")
	starring := agent.activate("Star")
	f.click(`button('panel', 'Decline')`)
	starring.expect("declined")
	scripted := sendNote(agent, "scripted")
	f.waitFor(`!button('panel', 'Approve').disabled`)
	f.eval(`button('panel', 'Approve').click()`)
	f.click(`button('panel', 'Decline')`)
	scripted.expect("declined")
	wantWrites(t, site)

	t.Log("the panel shows the values, and a person approves")
	approved := sendNote(agent, "approved")
	f.waitFor(`layer('panel').textContent.includes('approved')`)
	f.click(`button('panel', 'Approve')`)
	approved.expect("done", "Your note was saved.")
	wantWrites(t, site, "approved")

	t.Log("Disconnect")
	f.click(`button('notices', 'Disconnect')`)
	f.waitFor(`layer('notices').textContent.includes('is disconnected')`)
	if failure := agent.call("get_page_context", nil).failure(); !strings.Contains(failure, "Unauthorized") {
		t.Errorf("after Disconnect the client got %q", failure)
	}
}
