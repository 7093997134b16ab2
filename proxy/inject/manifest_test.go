package inject

import (
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"webmcpd/policy"
	"webmcpd/proxy/forward"
	"webmcpd/synth"
	"webmcpd/synth/page"
)

type parser = func([]byte, string, *url.URL) (*page.Page, error)

func parsePlain(body []byte, contentType string, address *url.URL) (*page.Page, error) {
	return page.Parse(body, contentType, address)
}

// view returns what a visitor gets for a page, and the log.
func view(t *testing.T, html string, parse parser) (body, log string) {
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		io.WriteString(w, html)
	}))
	t.Cleanup(upstream.Close)
	address, _ := url.Parse(upstream.URL)
	var lines strings.Builder
	rules := policy.Default()
	site := forward.New(forward.Options{Upstream: address, Policy: rules, ClientIdle: time.Minute, Logger: slog.New(slog.NewTextHandler(&lines, nil))})
	pages := New(Options{Policy: rules, Engine: synth.New(rules), Parse: parse, BootPath: "/boot.js"})
	got := httptest.NewRecorder()
	site.Accept(httptest.NewRequest(http.MethodGet, "/", nil)).Forward(got, func(http.Header) {}, func(res *forward.Response) error {
		return res.Send(pages.Plan(res).Change)
	})
	return got.Body.String(), lines.String()
}

const manifestStart = `<script type="application/json" data-webmcpd>`

func TestAPageIsServedWholeWhateverBecomesOfItsManifest(t *testing.T) {
	const form = "<!doctype html><form><input name=q></form>"
	for name, c := range map[string]struct {
		page        string
		parse       parser
		hasManifest bool
		log         string
	}{
		"works":     {form, parsePlain, true, ""},
		"fails":     {form, func([]byte, string, *url.URL) (*page.Page, error) { return nil, errors.New("too deep") }, false, "too deep"},
		"panics":    {form, func([]byte, string, *url.URL) (*page.Page, error) { panic("oops") }, false, "oops"},
		"too large": {form + strings.Repeat("<p>text", MaxPage/7), parsePlain, false, "too large"},
		"unclosed":  {form + "<textarea>", parsePlain, false, ""},
	} {
		t.Run(name, func(t *testing.T) {
			body, log := view(t, c.page, c.parse)
			got, _, hasManifest := strings.Cut(strings.Replace(body, ` data-watch=""`, "", 1), manifestStart)
			want := strings.Replace(c.page, "<form>", `<script src="/boot.js" data-webmcpd></script><form>`, 1)
			if got != want || hasManifest != c.hasManifest {
				t.Errorf("got %.300q, want %.300q", body, want)
			}
			if !strings.Contains(log, c.log) {
				t.Errorf("the log lacks %q: %s", c.log, log)
			}
		})
	}
}

func TestAManifestIsInertInAnyPage(t *testing.T) {
	body, _ := view(t, `<!doctype html><form method=post><label>Größe 😀 &lt;/script&gt;&lt;!-- <input name=a></label><button>Save</button></form>`, parsePlain)
	_, manifest, _ := strings.Cut(strings.TrimSuffix(body, "</script>"), manifestStart)
	if regexp.MustCompile(`[^ -~]|[<>&]`).MatchString(manifest) || !strings.Contains(manifest, `Gr\u00f6\u00dfe \ud83d\ude00`) {
		t.Error(manifest)
	}
}

func TestAFilledPasswordIsWatchedHoweverLateItComes(t *testing.T) {
	for _, before := range []int{0, 3 * largePage} {
		body, _ := view(t, "<!doctype html><body>"+strings.Repeat(".", before)+"<input type=password value=x>", parsePlain)
		if !strings.Contains(body, "data-watch") {
			t.Errorf("a field after %d bytes: %.120s", before, body)
		}
	}
}
