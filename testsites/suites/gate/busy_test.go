package gate_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

const (
	callPath   = "/_webmcpd/call"
	callHeader = "Webmcpd-Call"
	notePage   = `<form method=post action=/save toolname=save_note><label>Note <input name=note></label><button>Save</button></form>
		<button onclick="fetch('/like', {method: 'POST', body: 'on'})">Like</button>`
)

// refuser stands before the proxy, and answers some calls in its place.
type refuser struct {
	mutex sync.Mutex
	// statuses are the answers to the coming calls. A zero passes one on, as does an empty list.
	statuses []int
	// isEngine makes a refusal look like the engine's own.
	isEngine bool
	refused  []string
}

func (f *refuser) plan(isEngine bool, statuses ...int) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.statuses, f.isEngine = statuses, isEngine
	f.refused = nil
}

func (f *refuser) refusedCalls() []string {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.refused
}

func (f *refuser) refuses(w http.ResponseWriter, r *http.Request) bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if r.URL.Path != callPath || len(f.statuses) == 0 {
		return false
	}
	status := f.statuses[0]
	f.statuses = f.statuses[1:]
	if status == 0 {
		return false
	}
	f.refused = append(f.refused, r.URL.RequestURI())
	if f.isEngine {
		w.Header().Set(callHeader, r.Header.Get(callHeader))
	}
	http.Error(w, "Busy.", status)
	return true
}

func openBehindRefuser(t *testing.T, upstream http.Handler) (*browser.Tab, *front.Site, *refuser) {
	site, calls := front.Serve(t, upstream), &refuser{}
	address, _ := url.Parse(site.URL)
	forward := httputil.NewSingleHostReverseProxy(address)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !calls.refuses(w, r) {
			forward.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	tab := browser.Open(t, browser.Native)
	tab.Goto(server.URL)
	return tab, site, calls
}

func TestARefusedStepIsSentAgainAndTheWriteOnlyOnce(t *testing.T) {
	t.Parallel()
	tab, site, calls := openBehindRefuser(t, front.Pages(map[string]string{"/": "<!doctype html>" + notePage}))
	calls.plan(true, 429, 0, 503, 0, 429, 0)
	tab.Approve("navigating", "save_note", args{"note": "Milk", "submit": "Save"})
	tab.AwaitNavigation()
	expectWrites(t, tab, site, "/save note=Milk")
	if refused := calls.refusedCalls(); len(refused) != 3 || refused[2] != callPath+"?report" {
		t.Errorf("the start, the filled form and the report should each be refused once: %v", refused)
	}
}

func TestOnlyTheEnginesRefusalsAreSentAgainAndNotForEver(t *testing.T) {
	t.Parallel()
	tab, site, calls := openBehindRefuser(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/like" {
			http.Error(w, "Busy", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprint(w, "<!doctype html>"+notePage)
	}))
	for _, c := range []struct {
		isEngine      bool
		status, tries int
	}{
		{isEngine: true, status: 500, tries: 1},
		{isEngine: false, status: 503, tries: 1}, // the engine may have had the call
		{isEngine: true, status: 429, tries: 4},
	} {
		calls.plan(c.isEngine, c.status, c.status, c.status, c.status, c.status)
		result := tab.Expect("unavailable", "save_note", args{"note": "Milk", "submit": "Save"})
		if message := result.String("message"); c.isEngine && !strings.Contains(message, "Busy. ") {
			t.Errorf("the agent is told %q", message)
		}
		if refused := calls.refusedCalls(); len(refused) != c.tries {
			t.Errorf("%+v: tried %v", c, refused)
		}
	}

	calls.plan(true)
	result, _ := tab.CallApproving("activate_target", args{"ref": "Like"})
	if result.Status() == "done" {
		t.Errorf("the site refused the write: %s", result.JSON())
	}
	expectWrites(t, tab, site, "/like on")
}

func TestWhatThePageSendsLateOutlastsTheRefusalsThatEndANewCall(t *testing.T) {
	t.Parallel()
	page := `<!doctype html><button onclick="new Promise((resolve) => { window.go = resolve }).then(() => fetch('/rows?page=2'))">More</button>`
	tab, site, calls := openBehindRefuser(t, front.Pages(map[string]string{"/": page, "/rows": "[]"}))
	tab.Expect("done", "activate_target", args{"ref": "More"})
	calls.plan(true, 429, 503, 429, 503)
	tab.Eval("go()", nil)
	tab.WaitUntil("the request for more rows", func() bool { return len(site.ReceivedAt("/rows")) == 1 })
	if refused := calls.refusedCalls(); len(refused) != 4 {
		t.Errorf("refused: %v", refused)
	}
}

// fillLimit starts calls whose bodies never come, until the proxy refuses this address any more.
func fillLimit(t *testing.T, site *front.Site) {
	host := strings.TrimPrefix(site.URL, "http://")
	const enough = 1000
	for range enough {
		conn, err := net.Dial("tcp", host)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close() })
		fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: %s\r\n%s: 1\r\nContent-Length: 2\r\n\r\n", callPath, host, callHeader)

		probe, _ := http.NewRequest(http.MethodPost, site.URL+callPath, nil)
		probe.Header.Set(callHeader, "1")
		res, err := http.DefaultClient.Do(probe)
		if err != nil {
			t.Fatal(err)
		}
		res.Body.Close()
		if res.StatusCode == http.StatusTooManyRequests {
			return
		}
	}
	t.Fatal("no call was refused")
}

func TestAnApprovedWriteIsReportedWhileItsAddressIsAtTheLimit(t *testing.T) {
	for want, c := range map[string]struct {
		tool, status string
		args         args
	}{
		"/save note=Milk": {"save_note", "navigating", args{"note": "Milk", "submit": "Save"}},
		"/like on":        {"activate_target", "done", args{"ref": "Like"}},
		"/delete 7":       {"activate_target", "done", args{"ref": "Delete"}}, // asked before the click
	} {
		tab, site := open(t, notePage+`<button onclick="fetch('/delete', {method: 'POST', body: '7'})">Delete</button>`)
		pending := tab.Start(c.tool, c.args)
		panel := tab.Panel()
		fillLimit(t, site)
		panel.Approve()
		if result := pending.Wait(); result.Status() != c.status {
			t.Errorf("%s: got %s", want, result.JSON())
		}
		if c.status == "navigating" {
			tab.AwaitNavigation()
		}
		tab.Goto(site.URL + "/other") // a page that the guard does not watch
		expectWrites(t, tab, site, want)
	}
}
