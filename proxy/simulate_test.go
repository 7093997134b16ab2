package proxy_test

import (
	"net/http"
	"strings"
	"testing"

	"webmcpd/proxy"
	"webmcpd/testsites/harness/await"
	"webmcpd/testsites/harness/front"
)

const formType = "application/x-www-form-urlencoded"

func simulating(t *testing.T) *front.Site {
	t.Helper()
	return front.Serve(t, fixed(http.StatusOK, "real"), front.Config(func(c *proxy.Config) { c.Simulate = true }), front.Policy(`
exclude: ["/applet/**"]
secrets: {patterns: ['EMP-\d+']}
simulate:
  pass: [{action: /find, method: POST, without: [keep]}, {action: /convert}]`))
}

func TestSimulationForwardsNothingConsequential(t *testing.T) {
	site := simulating(t)
	for _, request := range [][]string{
		{"POST", "/applet/save", "a=1"},
		{"PATCH", "/a", "{}"},
		{"GET", "/applet/item.php?action=delete&id=3", ""},
		{"GET", "/delete.php/x.png?id=3", "", "Sec-Fetch-Dest", "image"},
		{"GET", "/x.php?id=3&nonce=9f8e7d6c5b4a39281706f5e4d3c2b1a0", "", "Sec-Fetch-Dest", "image"},
		{"GET", "/a", "", "X-HTTP-Method-Override", "DELETE"},
		{"GET", "/a", "", "X_Method_Override", "put"},
		{"GET", "/a?b=1;_method=DELETE", ""},
		{"GET", "/socket", "", "Connection", "Upgrade", "Upgrade", "websocket"},
		{"POST", "/find", "keep=1", "Content-Type", "text/plain"},
		{"POST", "/find", `{"keep": {"as": "x"}}`, "Content-Type", "application/json"},
		{"POST", "/find", "q=" + strings.Repeat("a", 2<<20) + "&keep=1", "Content-Type", formType},
	} {
		got := send(t, request[0], site.URL+request[1], request[2], request[3:]...)
		if wantStatus(t, got, http.StatusForbidden); !strings.Contains(got.text, `"status":"simulated"`) {
			t.Errorf("%s %s was answered with %.200s", request[0], request[1], got.text)
		}
	}
	if received := site.Received(); len(received) > 0 {
		t.Errorf("the site received %v", received)
	}
}

func TestSimulationForwardsLoginsAndListedRequestsWhole(t *testing.T) {
	site := simulating(t)
	for _, request := range [][]string{
		{"POST", "/api/login", `{"user": {"email": "a@b.example", "password": "x"}}`, "Content-Type", "application/json"},
		{"POST", "/find", "q=a%20b", "Content-Type", formType},
		{"PUT", "/convert", strings.Repeat("a", 3<<20)},
		{"GET", "/plugins/delete/icon.png?id=3", "", "Sec-Fetch-Dest", "image"},
		{"GET", "/lib/css.php?seed=9f8e7d6c5b4a39281706f5e4d3c2b1a0", "", "Accept", "text/css,*/*;q=0.1"},
		{"GET", "/lib/js.php?seed=9f8e7d6c5b4a39281706f5e4d3c2b1a0", "", "Accept", "*/*", "Referer", site.URL},
		{"POST", "/login", "f1=sam&f2=x", "Content-Type", formType, "Cookie", "a=1; webmcpd-secret-fields=password=f2; b=2"},
	} {
		wantStatus(t, send(t, request[0], site.URL+request[1], request[2], request[3:]...), http.StatusOK)
		if got := last(site); got.URL.RequestURI() != request[1] || got.Body != request[2] {
			t.Errorf("%s arrived as %s with %d bytes", request[1], got, len(got.Body))
		}
	}
	wantHeader(t, last(site).Header, "Cookie", "a=1; b=2")
}

func TestUnderSimulationAnEditorIsLeftAgainAndItsCancelLeadsBack(t *testing.T) {
	left := make(chan string, 5)
	site := front.Serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.RawQuery == "id=start" {
			left <- r.Header.Get("Cookie")
		}
	}), front.Config(func(c *proxy.Config) { c.Simulate = true }))
	editor := site.URL + "/doku.php?id=start&do=edit"
	wantStatus(t, send(t, "GET", editor, "", "Cookie", "session=1"), http.StatusOK)
	await.Until(t, "the page behind the editor to be read", func() bool { return len(left) > 0 })
	if cookie := <-left; cookie != "session=1" {
		t.Errorf("it was read with the cookie %q", cookie)
	}
	for body, want := range map[string]int{"do[cancel]=1&wikitext=a": http.StatusSeeOther, "do[save]=1&wikitext=cancel": http.StatusForbidden} {
		request, _ := http.NewRequest(http.MethodPost, editor, strings.NewReader(body))
		request.Header = http.Header{"Content-Type": {formType}, "Referer": {editor}, "Accept": {"text/html"}}
		res, err := http.DefaultTransport.RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		res.Body.Close()
		if res.StatusCode != want || want == http.StatusSeeOther && res.Header.Get("Location") != site.URL+"/doku.php?id=start" {
			t.Errorf("%s got %d to %s", body, res.StatusCode, res.Header.Get("Location"))
		}
	}
	if writes := site.Writes(); len(writes) > 0 {
		t.Errorf("the site received %v", writes)
	}
}

func TestAStoppedRequestIsDescribedWithoutSecrets(t *testing.T) {
	site := simulating(t)
	const body = "note=<b>hi</b>+EMP-77+hunter2hunter&new_password=hunter2hunter&cvc=CVC987&n=4111111111111111&_wpnonce=0a1b2c3d4e"
	for _, accept := range []string{"text/html", "*/*"} {
		got := send(t, "POST", site.URL+"/save?sid=9f8e7d6c5b4a39281706f5e4d3c2b1a0", body, "Content-Type", formType, "Accept", accept)
		if !strings.Contains(got.text, "POST /save") || !strings.Contains(got.text, "hi") {
			t.Errorf("the answer does not say what would have gone: %s", got.text)
		}
		for _, unwanted := range []string{"<b>", "EMP-77", "hunter2", "CVC987", "41111111", "0a1b2c3d4e", "9f8e7d"} {
			if strings.Contains(got.text+site.Log(), unwanted) {
				t.Errorf("the answer to %s or the log shows %s", accept, unwanted)
			}
		}
	}
}
