package mcp_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"webmcpd/proxy"
	"webmcpd/proxy/mcp"
	"webmcpd/proxy/mcp/relay"
	"webmcpd/testsites/harness/front"
)

const listTools = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`

func TestOnlyAGoodTokenFromNoForeignPageIsServed(t *testing.T) {
	hub := newHub(t, mcp.Options{})
	site, otherSite := front.Serve(t, http.NotFoundHandler(), hub), front.Serve(t, http.NotFoundHandler(), hub)
	good, revoked := pair(t, site.URL), pair(t, site.URL)
	revoked.send("report", object{"end": true})
	shortLived := front.URL(t, site.Upstream, newHub(t, mcp.Options{Lifetime: time.Nanosecond}))
	reloaded := front.URL(t, site.Upstream, hub, front.Policy("hide: [aside]"))

	for name, test := range map[string]struct {
		origin, token string
		headers       []string
		status        int
	}{
		"good":                     {site.URL, good.Token, nil, 200},
		"under a new policy":       {reloaded.URL, good.Token, nil, 200},
		"beside Basic":             {site.URL, "", []string{"Authorization", "Basic dTpw", "Webmcpd-Token", good.Token}, 200},
		"without its scheme":       {site.URL, "", []string{"Authorization", good.Token}, 200},
		"with a needless scheme":   {site.URL, "", []string{"Webmcpd-Token", "Bearer " + good.Token}, 200},
		"from our own page":        {site.URL, good.Token, []string{"Origin", site.URL}, 200},
		"empty":                    {site.URL, "", nil, 401},
		"malformed":                {site.URL, "guess", nil, 401},
		"wrong":                    {site.URL, good.Token[:17] + revoked.Token[17:], nil, 401},
		"the tab's secret":         {site.URL, good.Secret, nil, 401},
		"revoked":                  {site.URL, revoked.Token, nil, 401},
		"expired":                  {shortLived.URL, pair(t, shortLived.URL).Token, nil, 401},
		"another site's":           {otherSite.URL, good.Token, nil, 401},
		"another host name's":      {site.URL, good.Token, []string{"Host", "other.localhost"}, 401},
		"from a foreign page":      {site.URL, good.Token, []string{"Origin", otherSite.URL}, 403},
		"from a sandboxed page":    {site.URL, good.Token, []string{"Origin", "null"}, 403},
		"from a neighbouring site": {site.URL, good.Token, []string{"Sec-Fetch-Site", "same-site"}, 403},
	} {
		status, body := post(t, test.origin+mcp.EndpointPath, listTools, append([]string{"Authorization", "Bearer " + test.token}, test.headers...)...)
		if status != test.status || strings.Contains(body, "submit_form") != (status == 200) {
			t.Errorf("%s: got %d, want %d: %s", name, status, test.status, body)
		}
	}
	if strings.Contains(site.Log(), good.Token[17:]) {
		t.Error("the token is in the log")
	}
}

func TestOnlyOurOwnPagesPairAndAttach(t *testing.T) {
	site := front.Serve(t, http.NotFoundHandler(), newHub(t, mcp.Options{}))
	tab := pair(t, site.URL)
	for name, test := range map[string]struct {
		path, body string
		headers    []string
		status     int
	}{
		"a form":             {"pair", "", nil, 403},
		"a foreign pairing":  {"pair", "", []string{"Webmcpd-Tab", "none", "Origin", "http://other.localhost"}, 403},
		"a foreign poll":     {"poll", "{}", []string{"Webmcpd-Tab", tab.Secret, "Sec-Fetch-Site", "cross-site"}, 403},
		"the client's token": {"report", "{}", []string{"Webmcpd-Tab", tab.Token}, 410},
		"nonsense":           {"report", "[", []string{"Webmcpd-Tab", tab.Secret}, 400},
		"a huge report":      {"report", strings.Repeat(" ", 2<<20+1), []string{"Webmcpd-Tab", tab.Secret}, 413},
		"a huge call":        {"mcp", strings.Repeat(" ", 2<<20+1), nil, 413},
	} {
		if status, body := post(t, site.URL+"/_webmcpd/"+test.path, test.body, test.headers...); status != test.status {
			t.Errorf("%s: got %d, want %d: %s", name, status, test.status, body)
		}
	}
	status := 0
	for range 510 {
		status, _ = post(t, site.URL+"/_webmcpd/pair", "{}", "Webmcpd-Tab", "none")
	}
	if status != http.StatusTooManyRequests {
		t.Errorf("one address may pair without end: %d", status)
	}
}

func TestAPersonWhoOpensTheEndpointGetsTheConnectPage(t *testing.T) {
	site := front.Serve(t, http.NotFoundHandler(), newHub(t, mcp.Options{}))
	for accept, want := range map[string]string{"text/html,*/*;q=0.8": mcp.ConnectPath, "text/event-stream": mcp.EndpointPath} {
		request, _ := http.NewRequest(http.MethodGet, site.URL+mcp.EndpointPath, nil)
		request.Header.Set("Accept", accept)
		res, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if res.Body.Close(); res.Request.URL.Path != want {
			t.Errorf("asking for %s led to %s", accept, res.Request.URL)
		}
	}
}

func TestTheBridgeIsOffByDefault(t *testing.T) {
	site := front.Serve(t, http.NotFoundHandler())
	if status, body := post(t, site.URL+mcp.EndpointPath, listTools); status != 404 || !strings.Contains(body, "--mcp") || len(site.Received()) > 0 {
		t.Errorf("got %d %s", status, body)
	}
}

func TestDrainingEndsIdleRequestsAndKeepsThePairing(t *testing.T) {
	timeouts := relay.DefaultTimeouts
	timeouts.Poll = time.Hour
	hub := mcp.NewHub(mcp.Options{Timeouts: timeouts})
	defer hub.Close()
	site := front.Serve(t, http.NotFoundHandler(), front.Config(func(config *proxy.Config) { config.MCP = hub }))
	tab := pair(t, site.URL)
	request, _ := http.NewRequest(http.MethodGet, site.URL+mcp.EndpointPath, nil)
	stream, err := bearer(tab.Token).RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer stream.Body.Close()

	hub.Drain()
	if events, err := io.ReadAll(stream.Body); err != nil || !strings.Contains(string(events), "list_changed") {
		t.Errorf("the stream ended with %q, %v", events, err)
	}
	if work := tab.send("poll", object{"ready": true}); work.Role != relay.Driven {
		t.Errorf("the page was told %+v", work)
	}
}

func TestASessionlessClientHearsOfChangesAndCancelsByLeaving(t *testing.T) {
	site := front.Serve(t, http.NotFoundHandler(), newHub(t, mcp.Options{}))
	tab, changed, progress := pair(t, site.URL), make(chan bool, 10), make(chan string, 10)
	tab.send("poll", object{})
	session := connect(t, site.URL, tab.Token, &sdk.ClientOptions{
		ToolListChangedHandler:      func(context.Context, *sdk.ToolListChangedRequest) { changed <- true },
		ProgressNotificationHandler: func(_ context.Context, r *sdk.ProgressNotificationClientRequest) { progress <- r.Params.Message },
	})
	if version := session.InitializeResult().ProtocolVersion; version < "2026" {
		t.Fatalf("the version is %s", version)
	}

	tab.send("report", object{"toolsVersion": 1, "tools": []object{{"name": "save", "description": "Saves.", "inputSchema": "odd"}}})
	<-changed
	if list, err := session.ListTools(t.Context(), nil); err != nil || len(list.Tools) != 2 || list.Tools[0].InputSchema.(object)["type"] != "object" {
		t.Fatalf("got %+v, %v", list, err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go session.CallTool(ctx, &sdk.CallToolParams{Name: "save", Meta: sdk.Meta{"progressToken": 7}})
	job := tab.send("poll", object{"ready": true}).Jobs[0]
	tab.send("report", object{"jobs": []object{{"id": job.ID, "waiting": true}}})
	if message := <-progress; job.Tool != "save" || !strings.Contains(message, "approve") {
		t.Errorf("the job is %+v, and its progress %q", job, message)
	}
	cancel()
	if next := tab.send("poll", object{"ready": true, "seen": []string{job.ID}}).Jobs; len(next) != 1 || next[0].Stop != job.ID {
		t.Errorf("the page was told %+v", next)
	}
}
