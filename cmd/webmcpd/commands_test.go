package main

import (
	"bufio"
	"context"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"webmcpd/proxy"
	"webmcpd/testsites/harness/front"
)

const searchPage = `<!doctype html><title>Shop</title><form role=search action=/find><input type=search name=q><button>Search</button></form>`

func run(t *testing.T, stdin string, args ...string) (string, error) {
	t.Helper()
	var out strings.Builder
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(strings.NewReader(stdin))
	root.SetOut(&out)
	err := root.ExecuteContext(t.Context())
	return out.String(), err
}

// start runs a command that serves, and returns the address that it announces.
func start(t *testing.T, args ...string) string {
	t.Helper()
	ctx, stop := context.WithCancel(context.Background())
	output, writer := io.Pipe()
	root := newRootCommand()
	root.SetArgs(append(args, "--listen", "127.0.0.1:0"))
	root.SetOut(writer)
	root.SetErr(writer)
	ended := make(chan error)
	go func() {
		err := root.ExecuteContext(ctx)
		writer.Close()
		ended <- err
	}()
	t.Cleanup(func() {
		if stop(); <-ended != nil {
			t.Error("the command did not stop cleanly")
		}
	})
	line, _ := bufio.NewReader(output).ReadString('\n')
	go io.Copy(io.Discard, output)
	return regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(line)
}

func writeFile(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// site serves one page at every path. OWN stands for its origin.
func site(t *testing.T, status int, body string, headers ...string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		io.WriteString(w, strings.ReplaceAll(body, "OWN", "http://"+r.Host))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func wantText(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func TestTheDemoAnnouncesAnAddressThatHasTools(t *testing.T) {
	out, err := run(t, "", "check", start(t, "demo"))
	if err != nil {
		t.Fatal(err)
	}
	wantText(t, out, "comes through webmcpd", "search")
}

func TestServeIsConfiguredByVariablesAndFlagsWin(t *testing.T) {
	audit := filepath.Join(t.TempDir(), "audit.jsonl")
	t.Setenv("WEBMCPD_UPSTREAM", site(t, 200, searchPage))
	t.Setenv("WEBMCPD_ORIGIN_TRIAL", "from-variable")
	t.Setenv("WEBMCPD_AUDIT", audit)
	res, err := http.Get(start(t, "serve", "--origin-trial", "from-flag"))
	if err != nil {
		t.Fatal(err)
	}
	defer res.Body.Close()
	if got := res.Header.Values("Origin-Trial"); len(got) != 1 || got[0] != "from-flag" {
		t.Errorf("Origin-Trial: %q", got)
	}
	if info, err := os.Stat(audit); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the audit file: %v, %v", info, err)
	}
}

func TestBadInputIsOneLineThatNamesTheCause(t *testing.T) {
	busy := site(t, 404, "gone")
	serve := "serve --upstream " + busy + " "
	acme := serve + "--listen 127.0.0.1:0 --acme-directory " + busy + " "
	sites := writeFile(t, "sites: [{host: a.test, upstream: "+busy+"}]")
	down := httptest.NewServer(nil)
	down.Close()
	for command, want := range map[string]string{
		"serve --upstream " + down.URL + " --listen " + down.URL[7:]: "own address",

		"serve":                                                   "--upstream",
		"serve --upstream localhost:3000":                         "needs a scheme",
		"serve --upstream ftp://host":                             "http or https",
		"serve --upstream http://host:99999":                      "port",
		"serve --upstream http://a:SECRET@b":                      "password",
		"serve --upstream http://[::1?SECRET":                     "malformed",
		serve + "--listen " + busy[7:]:                            "already in use",
		serve + "--trusted-proxies 10.0":                          "--trusted-proxies",
		serve + "--public-url https://a/b":                        "--public-url",
		serve + "--upstream-ca main.go":                           "no PEM certificate",
		serve + "--audit /missing/audit":                          "--audit",
		serve + "--policy /missing/policy":                        "/missing/policy",
		serve + "--admin 9180":                                    "--admin: give a host and port",
		serve + "--log-format xml":                                "text or json",
		serve + "--drain-delay -1s":                               "negative",
		serve + "--redis redis://127.0.0.1:1":                     "needs --mcp or --domain",
		serve + "--domain https://a.test":                         "without scheme",
		serve + "--domain *.a.test":                               "wildcard",
		serve + "--tls-key main.go":                               "needs --tls-cert",
		serve + "--tls-cert main.go":                              "PEM",
		acme + "--domain a.test":                                  "needs --acme-agree",
		acme + "--acme-agree":                                     "needs names",
		acme + "--acme-agree --domain a.test --acme-email nobody": "--acme-email",
		acme + "--acme-agree --domain a.test --storage main.go":   "--storage",
		serve + "--policy " + sites:                               "leave out --upstream",
		"serve --public-url https://a.test --policy " + sites:     "public_url",
		"tools --policy " + sites + " -":                          "none of the sites",
		"health --listen " + down.URL[7:]:                         "no answer",
		"srve":                                                    "unknown command",
		"tools /missing/page.html":                                "no such file",
		"tools " + busy + "/?token=SECRET":                        "404",
		"check":                                                   "give a URL",
	} {
		_, err := run(t, "", strings.Fields(command)...)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%s: %v", command, err)
		}
	}
	t.Setenv("WEBMCPD_PRESERVE_HOST", "maybe")
	if _, err := run(t, "", "serve"); err == nil || !strings.Contains(err.Error(), `WEBMCPD_PRESERVE_HOST: "maybe"`) {
		t.Errorf("a malformed variable: %v", err)
	}
}

func TestToolsReadsAFileAnAddressOrStandardInputAlike(t *testing.T) {
	piped, err := run(t, searchPage, "tools", "-")
	var printed struct{ Tools []struct{ Name string } }
	if err != nil || json.Unmarshal([]byte(piped), &printed) != nil || !strings.HasPrefix(printed.Tools[len(printed.Tools)-1].Name, "search") {
		t.Fatalf("%v: %s", err, piped)
	}
	for _, source := range []string{writeFile(t, "\ufeff"+searchPage), site(t, 200, searchPage)} {
		if out, err := run(t, "", "tools", source); out != piped {
			t.Errorf("%s: %v: %s", source, err, out)
		}
	}
}

func TestCheckSaysWhyAPageGetsNoTools(t *testing.T) {
	noTransform := site(t, 200, searchPage, "Cache-Control", "no-transform")
	if out, err := run(t, "", "check", noTransform); err != nil {
		t.Errorf("no-transform is respected by default: %s", out)
	}
	respectful := front.Config(func(config *proxy.Config) { config.RespectNoTransform = true })
	for address, wanted := range map[string][]string{
		noTransform: {"(no-transform)", "--ignore-no-transform"},
		front.URL(t, noTransform, respectful).URL:                                {"(no-transform)"},
		site(t, 200, searchPage, "Content-Security-Policy", "script-src 'none'"): {"allows no scripts"},
		site(t, 200, "{}", "Content-Type", "application/json"):                   {"not HTML"},
		site(t, 200, "42"):                                {"not a document"},
		site(t, 302, "", "Location", "/"):                 {"redirect loop", "--preserve-host"},
		site(t, 301, "", "Location", "https://app.test/"): {"https://app.test", "--preserve-host"},
	} {
		out, err := run(t, "", "check", "--ignore-no-transform=false", address)
		if wantText(t, out, append(wanted, "Not injected", "Fix:")...); err == nil {
			t.Errorf("check passed: %s", out)
		}
	}
}

func TestCheckWarnsOfWhatKeepsNativeWebMCPOffOrLeadsOffTheProxy(t *testing.T) {
	troubled := site(t, 200, searchPage+`<script>go("OWN")</script><script src=/app.js integrity=sha256-a></script><form action=https://pay.test/></form>`,
		"Origin-Agent-Cluster", "?0", "Permissions-Policy", "camera=(self), tools=()", "Content-Security-Policy", "script-src 'self' 'sha256-a'")
	out, _ := run(t, "", "check", troubled, "--public-url", "http://app.test")
	wantText(t, out, "Injected", "plain HTTP", "Origin-Agent-Cluster", "Permissions-Policy", "no origin-trial token", "CSP hash", "/app.js holds", "https://pay.test")

	sound := site(t, 200, searchPage, "Permissions-Policy", "tools=(self)")
	for payload, want := range map[string]string{
		`{"origin":"https://app.test:443","feature":"WebMCP","expiry":99999999999}`: "",
		`{"origin":"https://app.test:443","feature":"WebMCP","expiry":86400}`:       "expired on 1970-01-02",
		`{"origin":"https://old.test:443","feature":"WebMCP","expiry":99999999999}`: "old.test",
	} {
		token := base64.StdEncoding.EncodeToString(append(make([]byte, 69), payload...))
		out, err := run(t, "", "check", sound, "--public-url", "https://app.test", "--origin-trial", token)
		if wantText(t, out, want); err != nil || strings.Contains(out, "Warning") != (want != "") {
			t.Errorf("%v: %s", err, out)
		}
	}
}

func TestCheckValidatesAPolicyAndShowsItsRulesAtWork(t *testing.T) {
	if _, err := run(t, "", "check", "--policy", writeFile(t, "version: 1\nexclud: []")); err == nil || !strings.Contains(err.Error(), "exclud") {
		t.Errorf("a bad policy: %v", err)
	}
	rules := writeFile(t, "version: 1\nrules:\n  - {match: {selector: form}, verdict: deny}\n  - {match: {selector: .absent}, verdict: allow}\n")
	out, err := run(t, "", "check", "--policy", rules, site(t, 200, searchPage))
	if wantText(t, out, "is valid", "file:4 matched nothing"); err != nil || !regexp.MustCompile(`deny +\S*file:3 +"Search"`).MatchString(out) {
		t.Errorf("%v: %s", err, out)
	}
}

func TestCheckTakesTheRulesOfTheSiteAtItsAddress(t *testing.T) {
	address := site(t, 200, searchPage)
	sites := writeFile(t, "sites:\n  - {host: a.test, upstream: 'http://127.0.0.1:1'}\n  - {host: b.test, upstream: "+address+", exclude: [/]}")
	out, _ := run(t, "", "check", "--policy", sites, address)
	wantText(t, out, "(excluded)")
}

func TestCheckNamesTheUnofferedToolsOfASitesOwnFile(t *testing.T) {
	address := site(t, 200, searchPage)
	own := filepath.Join(t.TempDir(), "shop.yaml")
	if err := os.WriteFile(own, []byte("presets: [wordpress]\ntools: [{name: order, match: {selector: .absent}}]"), 0o600); err != nil {
		t.Fatal(err)
	}
	sites := writeFile(t, "sites: [{host: a.test, upstream: '"+address+"', policy: '"+own+"'}]")
	out, _ := run(t, "", "check", "--policy", sites, address)
	wantText(t, out, "The tool order at shop.yaml:2 is not offered")
	if strings.Contains(out, "at wordpress:") {
		t.Errorf("a preset's tool is named: %s", out)
	}
}

func TestTheVersionAndCompletionsArePrinted(t *testing.T) {
	t.Setenv("WEBMCPD_VERSION", "1.2.3") // as a deployment might, for its own ends
	for command, want := range map[string]string{"--version": "webmcpd version ", "completion zsh": "#compdef webmcpd", "__complete serve --acme-": "--acme-agree"} {
		out, _ := run(t, "", strings.Fields(command)...)
		wantText(t, out, want)
	}
}
