package browser_test

import (
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
)

func TestMain(m *testing.M) { browser.Main(m) }

func serve(t *testing.T) string {
	server := httptest.NewServer(http.FileServer(http.Dir("testdata")))
	t.Cleanup(server.Close)
	return server.URL
}

func openFixture(t *testing.T) *browser.Tab {
	tab := browser.Open(t, browser.Fallback)
	tab.Goto(serve(t))
	return tab
}

func TestToolsAreListedCalledAndCancelled(t *testing.T) {
	browser.EachMode(t, func(t *testing.T, tab *browser.Tab) {
		tab.Goto(serve(t))
		if native := tab.Is("wasNative"); native != (tab.Mode() == browser.Native) {
			t.Errorf("native WebMCP present: %v", native)
		}
		if schema := tab.Tool("leave").InputSchema; schema.String("type") != "object" || len(tab.ToolNames()) != 4 {
			t.Errorf("tools: %+v", tab.Tools())
		}
		args := browser.Args{"rows": []any{browser.Args{"name": "<é>"}}}
		for _, result := range []browser.Result{tab.Call("echo", args), tab.StartInPage("echo", args).Wait()} {
			if result.JSON() != `{"rows":[{"name":"<é>"}],"status":"ok"}` || result.List("rows")[0].String("name") != "<é>" {
				t.Errorf("result: %s", result.JSON())
			}
		}
		pending := tab.Start("hang", nil)
		tab.Call("echo", `{}`)
		pending.Cancel()
		tab.WaitFor("window.aborted")
		if result, err := pending.Outcome(); err == nil {
			t.Errorf("a cancelled call gave %s", result.JSON())
		}
	})
}

func TestPanelIsAnsweredWithTrustedClicks(t *testing.T) {
	browser.EachMode(t, func(t *testing.T, tab *browser.Tab) {
		tab.Goto(serve(t))
		if _, asked := tab.CallApproving("echo", nil); asked || tab.HasPanel() {
			t.Error("saw a panel that was never opened")
		}
		if result, asked := tab.CallApproving("ask_twice", nil); !asked || result.Status() != "done" {
			t.Errorf("approving: asked %v, %s", asked, result.JSON())
		}
		if result, asked := tab.CallDeclining("ask_twice", nil); !asked || result.Status() != "declined" {
			t.Errorf("declining: asked %v, %s", asked, result.JSON())
		}
		pending := tab.Start("ask_twice", nil)
		if text := tab.Panel().Text(); !strings.Contains(text, "First?") {
			t.Errorf("panel text: %q", text)
		}
		tab.Panel().Approve()
		tab.WaitForShadowText(browser.PanelTag, "Second?")
		var focused string
		tab.EvalInShadow(browser.PanelTag, "root => root.activeElement.textContent", &focused)
		tab.Panel().Decline()
		if status := pending.Wait().Status(); status != "declined" || focused != "Decline" {
			t.Errorf("status %q, focus on %q", status, focused)
		}
	})
}

func TestNavigationIsAwaited(t *testing.T) {
	browser.EachMode(t, func(t *testing.T, tab *browser.Tab) {
		site := serve(t)
		expect := func(title string) {
			t.Helper()
			if got := tab.EvalString("document.title"); got != title {
				t.Fatalf("on %q, want %q", got, title)
			}
		}
		tab.Goto(site)
		tab.Call("leave", nil)
		tab.AwaitNavigation()
		expect("Next")
		tab.Back()
		expect("Harness")
		tab.Call("echo", nil)
		tab.Goto(site + "/#part")
		tab.Reload()
		tab.Navigation(func() { tab.Click("#next") })
		expect("Next")
		if logged := tab.ConsoleErrors(); len(logged) == 0 || !strings.Contains(logged[0], "broken page") {
			t.Errorf("console errors: %q", logged)
		}
	})
}

func TestInputIsTrusted(t *testing.T) {
	tab := openFixture(t)
	tab.Type("#name", " Zoë!")
	tab.Press("Backspace")
	if value := tab.EvalString("document.querySelector('#name').value"); value != "old Zoë" {
		t.Errorf("typed %q", value)
	}
	tab.Fill("#name", "new")
	if value := tab.EvalString("document.querySelector('#name').value"); value != "new" {
		t.Errorf("filled %q", value)
	}
	for _, accept := range []bool{false, true} {
		tab.OnDialog(accept)
		tab.Click("#far")
		if tab.Is("answer") != accept {
			t.Errorf("confirm() did not return %v", accept)
		}
	}
	if dialogs := tab.Dialogs(); len(dialogs) != 2 || dialogs[0] != (browser.Dialog{Type: "confirm", Message: "Sure?"}) {
		t.Errorf("dialogs: %v", dialogs)
	}
	tab.ClickElement("frames[0].document.querySelector('button')")
	tab.WaitFor("window.frameClicked")
}

func TestClickFollowsAnElementThatMovesAway(t *testing.T) {
	for _, moment := range []string{"mousemove", "pointerdown"} {
		t.Run(moment, func(t *testing.T) {
			tab := browser.Open(t, browser.Fallback)
			tab.Goto(serve(t) + "/moving.html?" + moment)
			tab.Click("#save")
			if seen := tab.EvalString("seen.join()"); seen != "moved,mousedown save,click save" {
				t.Errorf("the page saw: %s", seen)
			}
		})
	}
}

func TestClickIsMadeOnceWhereThePageStopsItsPress(t *testing.T) {
	tab := browser.Open(t, browser.Fallback)
	tab.Goto(serve(t) + "/moving.html")
	tab.Eval("addEventListener('pointerdown', (event) => event.stopImmediatePropagation(), true)", nil)
	tab.Click("#save")
	if seen := tab.EvalString("seen.join()"); seen != "mousedown save,click save" {
		t.Errorf("the page saw: %s", seen)
	}
}

func TestRequestsAreRecorded(t *testing.T) {
	tab := openFixture(t)
	tab.Eval("fetch('/missing', {method: 'POST', body: 'a=1'}).then(response => response.text())", nil)
	tab.WaitUntil("the POST", func() bool {
		return slices.ContainsFunc(tab.Requests(), func(r browser.Request) bool {
			return r.Method == http.MethodPost && r.Body == "a=1" && r.Status == http.StatusNotFound
		})
	})
}

func TestOnlySiblingTabsShareCookies(t *testing.T) {
	tab := openFixture(t)
	tab.Eval("document.cookie = 'seen=1'", nil)
	for other, want := range map[*browser.Tab]string{tab.NewTab(): "seen=1", browser.Open(t, browser.Fallback): ""} {
		other.Goto(tab.URL())
		if got := other.EvalString("document.cookie"); got != want {
			t.Errorf("cookie %q, want %q", got, want)
		}
	}
}

func TestTestNamesAreInsecureLoopbackOrigins(t *testing.T) {
	site := serve(t)
	tab := browser.Open(t, browser.Native)
	for host, secure := range map[string]bool{"shop.test": false, "shop.localhost": true, "localhost": true} {
		tab.Goto(strings.Replace(site, "127.0.0.1", host, 1))
		if tab.Is("wasNative") != secure {
			t.Errorf("%s: want native WebMCP to be %v", host, secure)
		}
	}
}

func TestScreenshotsFollowEmulation(t *testing.T) {
	tab := openFixture(t)
	tab.Viewport(500, 400)
	tab.EmulateMedia("prefers-color-scheme", "dark")
	tab.EmulateMedia("prefers-reduced-motion", "reduce")
	tab.WaitFor("matchMedia('(prefers-color-scheme: dark) and (prefers-reduced-motion)').matches")
	path := filepath.Join(t.TempDir(), "page.png")
	tab.Screenshot(path)
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if picture, err := png.DecodeConfig(file); err != nil || picture.Width != 500 || picture.Height != 400 {
		t.Errorf("picture %+v, error %v", picture, err)
	}
}
