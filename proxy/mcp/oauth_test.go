package mcp_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/oauth2"

	"webmcpd/proxy/mcp"
	"webmcpd/proxy/mcp/oauth"
	"webmcpd/proxy/mcp/relay"
	"webmcpd/proxy/mcp/store"
	"webmcpd/testsites/harness/await"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/suites/bridge/redistest"
)

const callback = "https://agent.example/callback?tenant=7"

// oauthClient does by hand what a client and the consent page do.
type oauthClient struct {
	t                    *testing.T
	origin, id, verifier string
}

func postJSON(t *testing.T, address, body string, headers ...string) (int, object) {
	t.Helper()
	status, text := post(t, address, body, headers...)
	var answer object
	json.Unmarshal([]byte(text), &answer)
	return status, answer
}

func register(t *testing.T, origin string) oauthClient {
	t.Helper()
	metadata := `{"client_name":"<b>Ada\u202e's agent","token_endpoint_auth_method":"client_secret_post",` +
		`"redirect_uris":["` + callback + `","http://127.0.0.1:1234/back","editor://agent/back"]}`
	status, answer := postJSON(t, origin+oauth.RegisterPath, metadata)
	if status != http.StatusCreated || answer["token_endpoint_auth_method"] != "none" {
		t.Fatalf("registration gave %d %v", status, answer)
	}
	return oauthClient{t, origin, answer["client_id"].(string), oauth2.GenerateVerifier()}
}

// changed returns the parameters with changes given as name, value, name, value. An empty value removes one.
func changed(params url.Values, changes []string) string {
	for i := 0; i < len(changes); i += 2 {
		params.Set(changes[i], changes[i+1])
	}
	maps.DeleteFunc(params, func(_ string, values []string) bool { return values[0] == "" })
	return params.Encode()
}

func (c oauthClient) query(changes ...string) string {
	return changed(url.Values{
		"response_type": {"code"}, "client_id": {c.id}, "redirect_uri": {callback}, "state": {"a b&c"}, "resource": {c.origin + mcp.EndpointPath},
		"code_challenge": {oauth2.S256ChallengeFromVerifier(c.verifier)}, "code_challenge_method": {"S256"},
	}, changes)
}

func (c oauthClient) pressConnect(query string) (int, object) {
	click, _ := json.Marshal(object{"authorization": query})
	return postJSON(c.t, c.origin+"/_webmcpd/pair", string(click), "Webmcpd-Tab", "none")
}

func (c oauthClient) code() string {
	c.t.Helper()
	_, answer := c.pressConnect(c.query())
	back, _ := url.Parse(fmt.Sprint(answer["redirect"]))
	params := back.Query()
	if params.Get("state") != "a b&c" || params.Get("tenant") != "7" || params.Get("iss") != c.origin+mcp.EndpointPath || answer["token"] != nil {
		c.t.Fatalf("consent gave %v", answer)
	}
	return params.Get("code")
}

func (c oauthClient) redeem(code string, changes ...string) object {
	_, answer := postJSON(c.t, c.origin+oauth.TokenPath, changed(url.Values{
		"grant_type": {"authorization_code"}, "code": {code}, "client_id": {c.id}, "redirect_uri": {callback}, "code_verifier": {c.verifier},
	}, changes))
	return answer
}

func (c oauthClient) refresh(tokens object, changes ...string) object {
	params := url.Values{"grant_type": {"refresh_token"}, "refresh_token": {fmt.Sprint(tokens["refresh_token"])}, "client_id": {c.id}}
	_, answer := postJSON(c.t, c.origin+oauth.TokenPath, changed(params, changes))
	return answer
}

func (c oauthClient) isAccepted(token any) bool {
	status, _ := post(c.t, c.origin+mcp.EndpointPath, listTools, "Authorization", fmt.Sprint("Bearer ", token))
	return status == http.StatusOK
}

func get(t *testing.T, address string) (*http.Response, string) {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	res, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer res.Body.Close()
	body, _ := io.ReadAll(res.Body)
	return res, string(body)
}

func TestTheConsentPageNamesTheClientAndCannotBeFramed(t *testing.T) {
	site := front.Serve(t, http.NotFoundHandler(), newHub(t, mcp.Options{}))
	c := register(t, site.URL)
	for redirect, shown := range map[string]string{callback: "agent.example", "http://127.0.0.1:9/back": "127.0.0.1:9", "editor://agent/back": "editor://agent"} {
		res, page := get(t, site.URL+mcp.ConnectPath+"?"+c.query("redirect_uri", redirect))
		if res.StatusCode != http.StatusOK || !strings.Contains(page, "<b>"+shown+"</b>") || !strings.Contains(page, "&lt;b&gt;Ada &#39;s agent") {
			t.Errorf("%s: got %d %s", redirect, res.StatusCode, page)
		}
		if !strings.Contains(res.Header.Get("Content-Security-Policy"), "frame-ancestors 'none'") {
			t.Errorf("the page can be framed: %v", res.Header)
		}
	}
}

func TestABadRequestForConsentGrantsNothing(t *testing.T) {
	hub := newHub(t, mcp.Options{})
	site, other := front.Serve(t, http.NotFoundHandler(), hub), front.Serve(t, http.NotFoundHandler(), hub)
	c := register(t, site.URL)
	var registration object
	text, _ := base64.RawURLEncoding.DecodeString(c.id)
	json.Unmarshal(text, &registration)
	registration["t"] = time.Now().AddDate(0, 0, -91).Unix()
	expired, _ := json.Marshal(registration)

	for name, test := range map[string]struct{ query, want string }{
		"another host":          {c.query("redirect_uri", "https://agent.example.net/callback?tenant=7"), "invalid_request"},
		"another path":          {c.query("redirect_uri", "https://agent.example/callback/x?tenant=7"), "invalid_request"},
		"another port":          {c.query("redirect_uri", "https://agent.example:444/callback?tenant=7"), "invalid_request"},
		"another local path":    {c.query("redirect_uri", "http://127.0.0.1:1234/other"), "invalid_request"},
		"two addresses":         {c.query() + "&redirect_uri=https://other.example/", "invalid_request"},
		"another site's client": {c.query("client_id", register(t, other.URL).id), "invalid_request"},
		"an unknown client":     {c.query("client_id", "guess"), "invalid_client"},
		"an expired client":     {c.query("client_id", base64.RawURLEncoding.EncodeToString(expired)), "invalid_client"},
		"no PKCE":               {c.query("code_challenge", ""), "invalid_request"},
		"plain PKCE":            {c.query("code_challenge_method", "plain"), "invalid_request"},
		"an implicit grant":     {c.query("response_type", "token"), "unsupported_response_type"},
		"another resource":      {c.query("resource", other.URL+mcp.EndpointPath), "invalid_target"},
	} {
		if res, page := get(t, site.URL+mcp.ConnectPath+"?"+test.query); res.StatusCode != http.StatusBadRequest || !strings.Contains(page, "Error: "+test.want) {
			t.Errorf("%s: the page gave %d, not %s", name, res.StatusCode, test.want)
		}
		if status, answer := c.pressConnect(test.query); status != 400 {
			t.Errorf("%s: consent gave %d %v", name, status, answer)
		}
	}
	res, _ := get(t, site.URL+mcp.ConnectPath+"?"+c.query("redirect_uri", "http://127.0.0.1:9/back", "code_challenge", ""))
	if to := res.Header.Get("Location"); !strings.HasPrefix(to, "http://127.0.0.1:9/back?error=invalid_request") {
		t.Errorf("a local client's mistake led to %q", to)
	}
}

func TestOnlySafeAddressesCanBeRegistered(t *testing.T) {
	site := front.Serve(t, http.NotFoundHandler(), newHub(t, mcp.Options{}))
	for _, uris := range [][]string{
		nil, {"http://agent.example/"}, {"JavaScript:alert(1)"}, {"data:text/html,x"}, {"https://agent.example/#x"}, {"/back"}, {"https:///back"},
		{"https://bank.example@agent.example/"}, {site.URL + "/back"}, strings.Fields(strings.Repeat(callback+" ", 11)), {callback + strings.Repeat("x", 2000)},
	} {
		metadata, _ := json.Marshal(object{"redirect_uris": uris})
		if status, answer := postJSON(t, site.URL+oauth.RegisterPath, string(metadata)); status != 400 || answer["error"] != "invalid_redirect_uri" {
			t.Errorf("%.80s gave %d %v", uris, status, answer)
		}
	}
}

func TestACodeWorksOnceAndOnlyForItsClient(t *testing.T) {
	hub := newHub(t, mcp.Options{})
	site, other := front.Serve(t, http.NotFoundHandler(), hub), front.Serve(t, http.NotFoundHandler(), hub)
	c := register(t, site.URL)
	elsewhere := oauthClient{t, other.URL, c.id, c.verifier}
	code := c.code()
	for name, test := range map[string]struct {
		answer object
		want   string
	}{
		"another verifier": {c.redeem(code, "code_verifier", oauth2.GenerateVerifier()), "invalid_grant"},
		"no verifier":      {c.redeem(code, "code_verifier", ""), "invalid_request"},
		"another client":   {c.redeem(code, "client_id", register(t, site.URL).id), "invalid_grant"},
		"another address":  {c.redeem(code, "redirect_uri", "editor://agent/back"), "invalid_grant"},
		"another resource": {c.redeem(code, "resource", other.URL), "invalid_target"},
		"another site":     {elsewhere.redeem(code), "invalid_grant"},
		"another grant":    {c.redeem(code, "grant_type", "client_credentials"), "unsupported_grant_type"},
		"as a refresh":     {c.refresh(object{"refresh_token": code}), "invalid_grant"},
	} {
		if test.answer["error"] != test.want {
			t.Errorf("%s: got %v, want %s", name, test.answer, test.want)
		}
	}
	tokens := c.redeem(code)
	if !c.isAccepted(tokens["access_token"]) || tokens["expires_in"] != 3600.0 {
		t.Fatalf("got %v", tokens)
	}
	if c.isAccepted(code) || c.isAccepted(tokens["refresh_token"]) || elsewhere.isAccepted(tokens["access_token"]) {
		t.Error("a code, a refresh token or another site's token calls tools")
	}
	if again := c.redeem(code); again["error"] != "invalid_grant" || c.isAccepted(tokens["access_token"]) {
		t.Errorf("a second use gave %v, or left the first's token working", again)
	}
}

func TestRefreshTokensRotateAndAReusedOneEndsTheConnection(t *testing.T) {
	site := front.Serve(t, http.NotFoundHandler(), newHub(t, mcp.Options{}))
	c := register(t, site.URL)
	first := c.redeem(c.code())
	if answer := c.refresh(first, "client_id", register(t, site.URL).id); answer["error"] != "invalid_grant" {
		t.Errorf("another client got %v", answer)
	}
	third := c.refresh(c.refresh(first))
	if !c.isAccepted(third["access_token"]) {
		t.Fatalf("got %v", third)
	}
	if c.refresh(first)["error"] != "invalid_grant" || c.isAccepted(third["access_token"]) || c.refresh(third)["error"] != "invalid_grant" {
		t.Error("the connection has outlived the reuse of a refresh token")
	}
}

func TestAnAccessTokenExpiresAndEitherTokenRevokes(t *testing.T) {
	timeouts := relay.DefaultTimeouts
	timeouts.AccessToken = time.Millisecond
	brief := register(t, front.Serve(t, http.NotFoundHandler(), newHub(t, mcp.Options{Timeouts: timeouts})).URL)
	tokens := brief.redeem(brief.code())
	await.Until(t, "the token to expire", func() bool { return !brief.isAccepted(tokens["access_token"]) })
	if next := brief.refresh(tokens); next["access_token"] == nil {
		t.Errorf("got %v", next)
	}

	c := register(t, front.Serve(t, http.NotFoundHandler(), newHub(t, mcp.Options{})).URL)
	for _, kind := range []string{"access_token", "refresh_token"} {
		tokens := c.redeem(c.code())
		post(t, c.origin+oauth.RevokePath, "token="+tokens[kind].(string)[:17]+strings.Repeat("A", 26))
		if !c.isAccepted(tokens["access_token"]) {
			t.Error("a guess has revoked the token")
		}
		status, _ := post(t, c.origin+oauth.RevokePath, "token="+tokens[kind].(string))
		if status != 200 || c.isAccepted(tokens["access_token"]) || c.refresh(tokens)["error"] != "invalid_grant" {
			t.Errorf("revoking the %s gave %d, or left something working", kind, status)
		}
	}
}

func TestEachStepOfOAuthMayReachANewReplicaWithRedis(t *testing.T) {
	redis, upstream := redistest.Start(t), front.Serve(t, http.NotFoundHandler()).Upstream
	replica := func() string {
		shared, _ := store.Redis(redis.URL)
		return front.URL(t, upstream, newHub(t, mcp.Options{Store: shared})).URL
	}
	c := register(t, replica())
	c.origin = replica()
	code := c.code()
	c.origin = replica()
	tokens := c.redeem(code)
	c.origin = replica()
	if tokens = c.refresh(tokens); !c.isAccepted(tokens["access_token"]) {
		t.Errorf("got %v", tokens)
	}
}

func TestTheSiteKeepsItsOwnOAuthAndGetsNoTokenOfOurs(t *testing.T) {
	site := front.Serve(t, http.NotFoundHandler(), newHub(t, mcp.Options{}))
	c := register(t, site.URL)
	tokens := c.redeem(c.code())
	token := tokens["access_token"].(string)
	post(t, site.URL+"/register", "{}", "Authorization", "Bearer "+token)
	post(t, site.URL+"/register", "{}", "Webmcpd-Token", token)
	post(t, site.URL+"/token", "grant_type=refresh_token&refresh_token="+tokens["refresh_token"].(string))
	get(t, site.URL+"/api?access_token="+token)
	get(t, site.URL+"/.well-known/openid-configuration"+mcp.EndpointPath)
	if received := site.Received(); len(received) > 0 {
		t.Fatalf("the site received %v", received)
	}

	own := []string{"/token", "/register", "/.well-known/oauth-authorization-server", "/.well-known/oauth-protected-resource"}
	for _, path := range own {
		post(t, site.URL+path, "code=theirs", "Authorization", "Bearer theirs")
		if got := site.ReceivedAt(path); len(got) != 1 || got[0].Body != "code=theirs" || got[0].Header.Get("Authorization") != "Bearer theirs" {
			t.Errorf("at %s the site received %+v", path, got)
		}
	}
}

// documentServer serves clients' documents on loopback, and counts its connections.
func documentServer(t *testing.T) (*httptest.Server, *atomic.Int32) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		document := object{"client_id": "https://" + r.Host + r.URL.Path, "client_name": "Documented", "redirect_uris": []string{callback}}
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/target", http.StatusFound)
		case "/target":
			document["client_id"] = "https://" + r.Host + "/moved"
		case "/secret":
			document["token_endpoint_auth_method"] = "client_secret_basic"
		case "/huge":
			document["logo_uri"] = strings.Repeat("x", 40_000)
		}
		json.NewEncoder(w).Encode(document)
	}))
	connections := new(atomic.Int32)
	server.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
	server.StartTLS()
	t.Cleanup(server.Close)
	return server, connections
}

func TestAClientMayBeKnownByItsDocument(t *testing.T) {
	documents, _ := documentServer(t)
	site := front.Serve(t, http.NotFoundHandler(), newHub(t, mcp.Options{Documents: oauth.NewDocuments(documents.Client().Transport)}))
	c := oauthClient{t, site.URL, documents.URL + "/client.json", oauth2.GenerateVerifier()}
	_, page := get(t, site.URL+mcp.ConnectPath+"?"+c.query())
	if !strings.Contains(page, "Documented") || !strings.Contains(page, "<b>"+documents.Listener.Addr().String()) {
		t.Errorf("the page is %s", page)
	}
	if tokens := c.refresh(c.redeem(c.code())); !c.isAccepted(tokens["access_token"]) {
		t.Errorf("got %v", tokens)
	}
	if status, _ := c.pressConnect(c.query("redirect_uri", "https://other.example/")); status != 400 {
		t.Errorf("an address outside the document gave %d", status)
	}
	for _, path := range []string{"/moved", "/target", "/secret", "/huge", "/", "/a/../client.json"} {
		if status, _ := c.pressConnect(c.query("client_id", documents.URL+path)); status != 400 {
			t.Errorf("%s gave %d", path, status)
		}
	}
}

func TestNoDocumentIsFetchedFromLoopback(t *testing.T) {
	documents, connections := documentServer(t)
	site := front.Serve(t, http.NotFoundHandler(), newHub(t, mcp.Options{Documents: oauth.NewDocuments(nil)}))
	for _, host := range []string{"127.0.0.1", "localhost", "[::ffff:127.0.0.1]"} {
		c := oauthClient{t, site.URL, strings.Replace(documents.URL, "127.0.0.1", host, 1) + "/client.json", oauth2.GenerateVerifier()}
		if res, _ := get(t, site.URL+mcp.ConnectPath+"?"+c.query()); res.StatusCode != http.StatusBadRequest || connections.Load() > 0 {
			t.Errorf("%s gave %d, and %d connections", host, res.StatusCode, connections.Load())
		}
	}
}
