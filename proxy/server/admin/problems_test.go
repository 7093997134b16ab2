package admin_test

import (
	"crypto/x509"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"webmcpd/proxy"
	"webmcpd/proxy/inject"
	"webmcpd/proxy/server/admin"
	"webmcpd/synth"
	"webmcpd/synth/result"
	"webmcpd/testsites/harness/front"
)

func wantOnPage(t *testing.T, monitor *admin.Monitor, has, lacks []string) {
	t.Helper()
	page := view(monitor, "/")
	for _, text := range has {
		if !strings.Contains(page, text) {
			t.Errorf("no %q", text)
		}
	}
	for _, text := range lacks {
		if strings.Contains(page, text) {
			t.Errorf("%q is there", text)
		}
	}
}

func TestThePageSaysWhatFailsUntilItIsMended(t *testing.T) {
	site := httptest.NewServer(http.NotFoundHandler())
	upstream, _ := url.Parse(site.URL)
	monitor := admin.New(admin.Options{
		Sites:        func() []admin.Site { return []admin.Site{{Name: "wiki", Upstream: upstream}} },
		Certificates: noCertificates,
	})
	monitor.SetReady(true)
	answer := func(status int) { monitor.Answered(admin.Answer{Site: "wiki", Handler: "site", Status: status}) }

	answer(500)
	wantOnPage(t, monitor, []string{">Ready<"}, nil)
	answer(502)
	answer(503)
	wantOnPage(t, monitor, []string{">Failing<", "answers with errors", "503 Service Unavailable"}, nil)
	answer(200)
	wantOnPage(t, monitor, []string{">Ready<"}, []string{"answers with errors"})

	monitor.Answered(admin.Answer{Site: "wiki", Handler: "site", Status: 200, IgnoredProxy: "127.0.0.9", NeedsPublicName: "It tells login.test."})
	wantOnPage(t, monitor, []string{">Needs attention<", "127.0.0.9", "--trusted-proxies", "login.test", "--preserve-host"}, nil)

	site.Close()
	wantOnPage(t, monitor, []string{">Failing<", "does not answer", "connection refused", "First seen", "--upstream"}, nil)
	answer(200)
}

func TestACertificateIsWarnedOfOnceItsRenewalIsOverdue(t *testing.T) {
	const day = 24 * time.Hour
	for _, c := range []struct {
		life, left time.Duration
		want       string
	}{
		{90 * day, 29 * day, ""},
		{90 * day, 13 * day, "is about to expire"},
		{365 * day, 20 * day, ""},
		{6 * day, 2 * day, ""},
		{6 * day, day / 2, "is about to expire"},
		{90 * day, -day, "has expired"},
	} {
		end := time.Now().Add(c.left)
		monitor := admin.New(admin.Options{
			Sites: func() []admin.Site { return nil },
			Certificates: func() map[string]*x509.Certificate {
				return map[string]*x509.Certificate{"wiki.test": {NotBefore: end.Add(-c.life), NotAfter: end}, "new.test": nil}
			},
		})
		monitor.SetReady(true)
		if c.want == "" {
			wantOnPage(t, monitor, []string{"ends in", "not obtained yet"}, []string{"A certificate"})
			continue
		}
		state := ">Needs attention<"
		if c.left < 0 {
			state = ">Failing<"
		}
		wantOnPage(t, monitor, []string{state, c.want, end.UTC().Format(time.DateOnly), "--tls-cert"}, nil)
	}
}

func TestAPageThatWasMeantToHaveNoToolsNeedsNothingDone(t *testing.T) {
	for _, reason := range []inject.Skip{inject.SkipDownload, inject.SkipExcluded} {
		monitor := newMonitor()
		monitor.Answered(admin.Answer{Status: 200, Skipped: reason, Path: "/export"})
		wantOnPage(t, monitor, []string{"/export", "Nothing needs doing"}, []string{"Check the address", "Take it out", "(" + string(reason) + ")"})
	}
}

func TestAWriteIsShownByTheSitesAnswer(t *testing.T) {
	monitor := newMonitor()
	write := &synth.Write{Button: "Save", Method: "POST", Path: "/notes/7", Pattern: "POST /notes/*", Rule: "- the rule"}
	monitor.Called("notes", synth.Record{Status: result.Navigating, Decision: "approved", Write: write})
	monitor.Called("notes", synth.Record{Status: result.Declined, Decision: "unloaded", Write: write})
	monitor.Answered(admin.Answer{Site: "notes", Handler: "site", Method: "GET", Path: "/notes/7", Status: 200})
	wantOnPage(t, monitor, []string{"Sent, no answer seen", "Left the page"}, []string{"navigating", "unloaded"})
	monitor.Answered(admin.Answer{Site: "notes", Handler: "site", Method: "POST", Path: "/notes/7", Status: 500})
	wantOnPage(t, monitor, []string{"Failed: 500", "POST /notes/*", "1 approved", "0 declined, 1 unanswered", "- the rule"}, nil)
}

func TestAConnectionEndsOnlyTheProblemOfASiteThatTookNone(t *testing.T) {
	site := httptest.NewServer(http.NotFoundHandler())
	defer site.Close()
	upstream, _ := url.Parse(site.URL)
	monitor := admin.New(admin.Options{
		Sites:        func() []admin.Site { return []admin.Site{{Name: "shop", Upstream: upstream}} },
		Certificates: noCertificates,
	})
	monitor.Answered(admin.Answer{Site: "shop", Handler: "site", Status: 504, Unanswered: "no headers in time"})
	wantOnPage(t, monitor, []string{"does not answer", "no headers in time"}, nil)
	monitor.Answered(admin.Answer{Site: "shop", Handler: "site", Status: 502, Unanswered: "refused", DialFailed: true})
	wantOnPage(t, monitor, nil, []string{"does not answer"})
}

// answers is an Observer that passes on what was answered.
type answers chan admin.Answer

func (a answers) Answered(answer admin.Answer) { a <- answer }
func (answers) Called(string, synth.Record)    {}

func TestAnAnswerSaysWhetherTheSiteTookTheConnection(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	observed := make(answers, 1)
	public := front.URL(t, site.URL, front.Config(func(c *proxy.Config) { c.Observer = observed }))
	for _, isClosed := range []bool{false, true} {
		res, err := http.Get(public.URL)
		if err != nil {
			t.Fatal(err)
		}
		res.Body.Close()
		if answer := <-observed; answer.Unanswered == "" || answer.DialFailed != isClosed {
			t.Errorf("closed is %t: %+v", isClosed, answer)
		}
		site.Close()
	}
}
