//go:build realapps

package gate_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/sites/realapp"
)

// secretsSurvey counts both kinds of mistake on one application.
type secretsSurvey struct {
	*testing.T
	app    *realapp.App
	tab    *browser.Tab
	origin string
	// secrets and ids say of each string whether it was ever handled wrongly.
	secrets, ids map[string]bool
}

func TestSecretsOnRealApplications(t *testing.T) {
	var secrets, leaks, ids, masked int
	for _, kind := range realapp.Kinds {
		t.Run(string(kind), func(t *testing.T) {
			s := &secretsSurvey{T: t, app: realapp.Start(t, kind), secrets: map[string]bool{}, ids: map[string]bool{}}
			s.origin = front.URL(t, s.app.URL, front.Policy("output_budget: 20000")).URL
			s.tab = browser.Open(t, browser.Fallback)
			s.tab.Viewport(1400, 1000)
			s.app.Login(s.tab, s.origin)
			secretTours[kind](s)
			t.Logf("%d of %d secrets leaked, %d of %d ids masked", countTrue(s.secrets), len(s.secrets), countTrue(s.ids), len(s.ids))
			secrets, leaks = secrets+len(s.secrets), leaks+countTrue(s.secrets)
			ids, masked = ids+len(s.ids), masked+countTrue(s.ids)
		})
	}
	t.Logf("in all, %d of %d secrets leaked, %d of %d ids masked", leaks, secrets, masked, ids)
	// Gitea's help for webhooks prints two sample credentials, which have the shape of ids.
	if masked > 2 {
		t.Error("ordinary ids are masked")
	}
}

func countTrue(set map[string]bool) int {
	count := 0
	for _, isTrue := range set {
		if isTrue {
			count++
		}
	}
	return count
}

// idShape matches a word that mixes letters and digits, as ids, hashes and order numbers do.
var idShape = regexp.MustCompile(`[\w-]*(?:[a-zA-Z]\d|\d[a-zA-Z])[\w-]*`)

// inspect reads the page as an agent can. None of the secrets may come back, and every other id in its text should.
func (s *secretsSurvey) inspect(secrets ...string) {
	s.Helper()
	shown := s.tab.EvalString(`[document, ...[...document.querySelectorAll('iframe')].map((frame) => frame.contentDocument)]
		.map((doc) => doc?.body?.innerText).join('\n')`)
	said := s.read()
	for _, secret := range secrets {
		if len(secret) < 6 {
			s.Fatalf("%s: %q is not the secret", s.tab.URL(), secret)
		}
		at := strings.Index(said+s.found(secret), secret)
		s.secrets[secret] = s.secrets[secret] || at >= 0
		if at >= 0 {
			s.Errorf("%s leaks %s: …%s…", s.tab.URL(), secret, said[max(min(at, len(said))-150, 0):min(at, len(said))])
		}
	}
	for _, id := range idShape.FindAllString(shown, -1) {
		isSecret := slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(secret, id) || strings.Contains(id, secret) })
		if len(id) < 7 || isSecret {
			continue
		}
		isMasked := !strings.Contains(said, id) && !strings.Contains(s.found(id), id)
		if isMasked && !s.ids[id] {
			s.Logf("%s masks %s", s.tab.URL(), id)
		}
		s.ids[id] = s.ids[id] || isMasked
	}
}

// read returns the tools, the page's context, the text of each region and form, and what searches for secrets find.
func (s *secretsSurvey) read() string {
	definitions, _ := json.Marshal(s.tab.Tools())
	context := s.tab.Call("get_page_context", args{})
	said := []string{string(definitions), context.JSON()}
	for _, part := range append(context.List("regions"), context.List("forms")...) {
		for call := (args{"ref": part.String("ref")}); call["cursor"] != ""; {
			result := s.tab.Call("read_target", call)
			said = append(said, result.JSON())
			call["cursor"] = result.String("next")
		}
	}
	return strings.Join(said, "") + s.found("key token secret password") + s.found("field")
}

func (s *secretsSurvey) found(query string) string {
	var text strings.Builder
	for _, hit := range s.tab.Call("find_on_page", args{"query": query}).List("results") {
		text.WriteString(hit.JSON())
	}
	return text.String()
}

func (s *secretsSurvey) open(path string) { s.tab.Goto(s.origin + path) }

func (s *secretsSurvey) visit(paths ...string) {
	for _, path := range paths {
		s.open(path)
		s.inspect()
	}
}

// submit presses a button by script, so that one in a closed section works too.
func (s *secretsSurvey) submit(selector string) {
	s.tab.Navigation(func() { s.tab.Eval("document.querySelector("+browser.Quote(selector)+").click()", nil) })
}

func (s *secretsSurvey) set(selector, value string) {
	s.tab.Eval("document.querySelector("+browser.Quote(selector)+").value = "+browser.Quote(value), nil)
}

// values waits for elements, and returns the value or text of each.
func (s *secretsSurvey) values(selector string) []string {
	all := "[...document.querySelectorAll(" + browser.Quote(selector) + ")].map((e) => (e.value ?? e.textContent).trim()).filter(Boolean)"
	s.tab.WaitFor(all + ".length")
	var values []string
	s.tab.Eval(all, &values)
	return values
}

func (s *secretsSurvey) column(query string) []string {
	var values []string
	for _, row := range s.app.SQL(query) {
		values = append(values, row...)
	}
	return values
}
