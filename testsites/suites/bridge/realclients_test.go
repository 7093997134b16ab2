//go:build mcpclients

package bridge

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"webmcpd/proxy/mcp"
	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
)

// shell runs the clients that "make test-mcp-clients" installs, with a home and an environment of their own.
type shell struct {
	t    *testing.T
	home string
	env  []string
}

func newShell(t *testing.T, env ...string) *shell {
	tools, _ := filepath.Abs("../../../.tools")
	// Whatever a client would send beyond loopback ends here.
	sink := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Logf("refused a request for %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(sink.Close)
	home := t.TempDir()
	env = append(env, "HOME="+home, "PATH="+tools+"/node-22/bin:"+tools+"/mcp-clients/node_modules/.bin:/usr/bin:/bin",
		"HTTP_PROXY="+sink.URL, "HTTPS_PROXY="+sink.URL, "NO_PROXY=127.0.0.1,localhost", "DO_NOT_TRACK=1", "NO_COLOR=1", "BROWSER=true")
	return &shell{t, home, env}
}

func (s *shell) write(name, text string) {
	path := filepath.Join(s.home, name)
	os.MkdirAll(filepath.Dir(path), 0o700)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		s.t.Fatal(err)
	}
}

// process is a command line that is running, with its output in a file.
type process struct {
	t     *testing.T
	log   string
	stop  func()
	ended chan struct{}
	err   error
}

// inTerminal starts a command in a terminal that is too wide to break an address.
// The dialogue holds words to wait for, then keys to type, and so on.
func (s *shell) inTerminal(line string, dialogue ...string) *process {
	input, keyboard, _ := os.Pipe()
	s.t.Cleanup(func() {
		keyboard.Close()
		input.Close()
	})
	p := s.startWith(input, "script -qfec 'stty cols 1500 rows 50; exec "+line+"' /dev/null")
	for i := 0; i < len(dialogue); i += 2 {
		p.meanwhile(func() bool { return strings.Contains(p.output(), dialogue[i]) })
		keyboard.WriteString(dialogue[i+1])
	}
	return p
}

func (s *shell) start(line string) *process { return s.startWith(nil, line) }

func (s *shell) startWith(input io.Reader, line string) *process {
	ctx, cancel := context.WithTimeout(s.t.Context(), 3*time.Minute)
	log, _ := os.CreateTemp(s.t.TempDir(), "output")
	command := exec.CommandContext(ctx, "sh", "-c", "exec "+line)
	command.Dir, command.Env = s.home, s.env
	command.Stdin = input
	command.Stdout, command.Stderr = log, log
	p := &process{t: s.t, log: log.Name(), stop: cancel, ended: make(chan struct{})}
	go func() {
		defer close(p.ended)
		defer cancel()
		defer log.Close()
		p.err = command.Run()
	}()
	return p
}

func (p *process) output() string {
	text, _ := os.ReadFile(p.log)
	return string(text)
}

func (p *process) wait() string {
	p.t.Helper()
	<-p.ended
	if p.err != nil {
		p.t.Fatalf("%v: %s", p.err, p.output())
	}
	return p.output()
}

// meanwhile calls do again and again, until the process ends or do returns true.
func (p *process) meanwhile(do func() bool) {
	for !do() {
		select {
		case <-p.ended:
			return
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// A realClient is set up for a model's address. It takes the configuration that the connect page shows under its name.
type realClient struct {
	name      string
	env       func(model string) []string
	configure func(s *shell, model, configuration string)
	task      string
}

var claudeCode = realClient{
	name: "Claude Code",
	env: func(model string) []string {
		return []string{"ANTHROPIC_BASE_URL=" + model, "ANTHROPIC_API_KEY=dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
			"DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1"}
	},
	configure: func(s *shell, _, configuration string) { s.start(configuration).wait() },
	task:      `claude -p "Write the notes." --allowedTools mcp__site`,
}

var codex = realClient{
	name: "Codex",
	env:  func(string) []string { return []string{"SCRIPTED_KEY=dummy"} },
	configure: func(s *shell, model, configuration string) {
		s.write(".codex/config.toml", fmt.Sprintf(`model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
mcp_oauth_credentials_store = "file"
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false }
model_providers.scripted = { name = "scripted", base_url = "%s/v1", env_key = "SCRIPTED_KEY" }
%s`, model, configuration))
	},
	task: `codex exec --skip-git-repo-check "Write the notes."`,
}

var geminiCLI = realClient{
	name: "Gemini CLI",
	env: func(model string) []string {
		return []string{"GOOGLE_GEMINI_BASE_URL=" + model, "GEMINI_API_KEY=dummy", "GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_CLI_NO_RELAUNCH=true"}
	},
	configure: func(s *shell, _, configuration string) {
		s.write(".gemini/settings.json", `{"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false},
			"telemetry": {"enabled": false}, "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}}`)
		s.start(configuration).wait()
	},
	task: `gemini --model gemini-2.5-flash -p "Write the notes."`,
}

// The first form has what clients and providers have been known to refuse.
const pricedNote = `<!doctype html><title>Offer</title><form id="note" method="post" action="/done"><label>Text <input name="text" pattern="\p{L}+"></label>` +
	`<label>Price <input name="price" type="number" step="0.01"></label><button>Send</button></form>`

func pricedSite(t *testing.T, options ...front.Option) *front.Site {
	return front.Serve(t, front.Pages(map[string]string{
		"/": pricedNote, "/new": noteForm("/done"),
		"/done": `<!doctype html><title>Saved</title><p role="status">Your note was saved.</p><a href="/new">New note</a>`,
	}), append(options, withHub(t, mcp.Options{}))...)
}

// setUp returns a client's shell, and the model that it will talk to.
func (c realClient) setUp(t *testing.T, configuration string) (*shell, *model) {
	m := &model{script: []step{
		{"send_note", browser.Args{"text": "first", "price": 19.99, "submit": "Send"}},
		{"find_on_page", browser.Args{"query": "New note", "kind": "action"}},
		{"activate_target", browser.Args{"ref": ""}},
		{"find_on_page", browser.Args{"query": "Text", "kind": "field"}},
		{"set_field", browser.Args{"ref": "", "value": "second"}},
		{"find_on_page", browser.Args{"query": "Send", "kind": "action"}},
		{"submit_form", browser.Args{"ref": ""}},
	}}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	s := newShell(t, c.env(server.URL)...)
	c.configure(s, server.URL, configuration)
	return s, m
}

func (c realClient) finishTask(t *testing.T, s *shell, m *model, site *front.Site, tab *browser.Tab) {
	working := s.start(c.task)
	working.meanwhile(func() bool {
		var asks bool
		if tab.TryEval(`!!document.querySelector('webmcpd-panel')`, &asks); asks {
			tab.Navigation(tab.Panel().Approve)
		}
		return false
	})
	output := working.wait()
	if !strings.Contains(output, lastWords) || !strings.Contains(m.transcript, "Your note was saved.") || len(site.Writes()) != 2 {
		t.Fatalf("the client said %s\nand last told its model ...%s", output, m.transcript[max(len(m.transcript)-3000, 0):])
	}
	wantWrites(t, site, "first", "second")
	if price := site.Writes()[0].Form.Get("price"); price != "19.99" {
		t.Errorf("the price is %q", price)
	}
}

func TestRealClientsFinishATaskWithAToken(t *testing.T) {
	for _, c := range []realClient{claudeCode, codex, geminiCLI} {
		t.Run(c.name, func(t *testing.T) {
			site, tab := pricedSite(t, front.Policy(policy)), browser.Open(t, browser.Fallback)
			tab.Pair(site.URL)
			tab.ClickElement(`[...document.querySelectorAll('#clients label')].find((label) => label.textContent === '` + c.name + `').firstChild`)
			s, m := c.setUp(t, tab.Text("#configuration"))
			open(tab, site.URL)
			c.finishTask(t, s, m, site, tab)
		})
	}
}

var consentAddress = regexp.MustCompile(`http://[^\s\x1b\a]+/_webmcpd/connect\?[^\s\x1b\a]+`)

func TestRealClientsFinishATaskByOAuth(t *testing.T) {
	for _, test := range []struct {
		realClient
		configuration, login string
		dialogue             []string
	}{
		{claudeCode, "claude mcp add --transport http site %s", "claude mcp login site", nil},
		{codex, "[mcp_servers.site]\nurl = %q\ndefault_tools_approval_mode = \"approve\"", "codex mcp login site", nil},
		{geminiCLI, "gemini mcp add --scope user --transport http --trust site %s", `gemini --model gemini-2.5-flash -p "/mcp auth site"`, []string{"[Y/n]", "y\r"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			site, tab := pricedSite(t, front.Policy(policy)), browser.Open(t, browser.Fallback)
			s, m := test.setUp(t, fmt.Sprintf(test.configuration, site.URL+mcp.EndpointPath))
			login := s.inTerminal(test.login, test.dialogue...)
			login.meanwhile(func() bool { return consentAddress.MatchString(login.output()) })
			if !consentAddress.MatchString(login.output()) {
				t.Fatalf("the client said %s", login.output())
			}
			tab.Goto(consentAddress.FindString(login.output()))
			tab.Click("#connect")
			login.meanwhile(func() bool { return strings.Contains(login.output(), "Successfully authenticated") })
			login.stop()
			// The harness cannot steer the tab that the consent page opens.
			own := tab.NewTab()
			own.Goto(site.URL + mcp.ResumePath)
			own.WaitForShadowText(notices, "attached to this tab")
			test.finishTask(t, s, m, site, own)
		})
	}
}

// The suite's other scenarios need results other than text, or prompts, resources, logging, sampling and elicitation.
var scenarios = map[string][]string{
	"anonymous": {"server-initialize", "ping", "tools-list", "dns-rebinding-protection"},
	"paired": {"server-initialize", "ping", "tools-list", "server-sse-multiple-streams", "dns-rebinding-protection",
		"tools-call-simple-text", "tools-call-error"},
}

// sampleTools are those that the scenarios call.
const sampleTools = `<!doctype html><title>Samples</title><script>
	const add = (name, execute) => document.modelContext.registerTool({name, execute, description: 'A sample.', annotations: {readOnlyHint: true}});
	add('test_simple_text', () => 'Some text.');
	add('test_error_handling', () => Promise.reject(new Error('It fails.')));
</script>`

func TestConformance(t *testing.T) {
	site := front.Serve(t, front.Pages(map[string]string{"/": sampleTools}), front.Policy("public: [/]"), withHub(t, mcp.Options{}))
	tab := browser.Open(t, browser.Fallback)
	server := tab.Pair(site.URL)
	open(tab, site.URL)
	target, _ := url.Parse(site.URL)
	// The suite cannot send a token.
	withToken := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Host = r.In.Host
		r.Out.Header.Set("Authorization", server.Headers["Authorization"])
	}})
	t.Cleanup(withToken.Close)
	for name, origin := range map[string]string{"anonymous": site.URL, "paired": withToken.URL} {
		for _, scenario := range scenarios[name] {
			t.Run(name+"/"+scenario, func(t *testing.T) {
				output := newShell(t).start("conformance server --url " + origin + mcp.EndpointPath + " --scenario " + scenario).wait()
				t.Log(output[strings.LastIndex(output, "Passed:"):])
			})
		}
	}
}
