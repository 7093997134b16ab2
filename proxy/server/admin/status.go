package admin

import (
	"crypto/x509"
	_ "embed"
	"fmt"
	"html/template"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"webmcpd/proxy/api/health"
	"webmcpd/proxy/inject"
	"webmcpd/proxy/scan/diagnose"
	"webmcpd/proxy/scan/report"
)

var (
	//go:embed status.html
	statusHTML string
	//go:embed status.css
	statusCSS string
)

var statusPage = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("status").Funcs(template.FuncMap{
		"style":   func() template.CSS { return template.CSS(statusCSS) },
		"number":  report.Number,
		"since":   func(t time.Time) string { return roughly(time.Since(t)) },
		"until":   func(t time.Time) string { return roughly(time.Until(t)) },
		"expired": func(t time.Time) bool { return t.Before(time.Now()) },
		"ago":     ago,
		"prose":   prose,
		"advice":  func(kind health.Kind) advice { return advices[kind] },
	}).Parse(statusHTML))
})

type status struct {
	recent
	Version         string
	Simulate, Ready bool
	Started         time.Time
	Sites           []Site
	Certificates    map[string]*x509.Certificate
	Problems        []health.Problem
	Questions       []tally
}

// IsFailing reports whether something is broken, and not only set up badly.
func (s status) IsFailing() bool {
	return slices.ContainsFunc(s.Problems, func(p health.Problem) bool { return p.Kind.IsFailure() })
}

func (m *Monitor) writeStatus(w http.ResponseWriter, r *http.Request) {
	page := status{
		Version: m.options.Version, Simulate: m.options.Simulate, Ready: m.ready.Load(), Started: m.started,
		Sites: m.options.Sites(), Certificates: m.options.Certificates(),
	}
	m.probe(r.Context(), page.Sites)
	page.Problems = append(health.Problems(), expiryProblems(page.Certificates)...)
	slices.SortStableFunc(page.Problems, failuresFirst)
	m.mutex.Lock()
	page.recent = m.recent
	page.Questions = m.questions.mostAsked()
	m.mutex.Unlock()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
	_ = statusPage().Execute(w, page) // it fails only if the reader has gone
}

// IsIntended reports whether the page was meant to have no tools.
func (s skip) IsIntended() bool {
	return s.Reason == inject.SkipExcluded || s.Reason == inject.SkipDownload
}

// Explanation says why the page has no tools, and what to do.
func (s skip) Explanation() string {
	finding := diagnose.Explain(s.Reason)
	why := strings.TrimSuffix(finding.Problem, " ("+string(s.Reason)+")") // the badge has it
	if s.IsIntended() {
		return why + " Nothing needs doing."
	}
	return why + " " + finding.Fix
}

var flagName = regexp.MustCompile(`--[a-z][a-z-]*`)

// prose marks the flags in a text as code, which keeps each on one line.
func prose(text string) template.HTML {
	return template.HTML(flagName.ReplaceAllString(template.HTMLEscapeString(text), `<code class="flag">$0</code>`))
}

func ago(then time.Time) string {
	if time.Since(then) < time.Second {
		return "just now"
	}
	return roughly(time.Since(then)) + " ago"
}

func roughly(span time.Duration) string {
	switch span = span.Abs(); {
	case span < time.Minute:
		return fmt.Sprintf("%d s", int(span.Seconds()))
	case span < 2*time.Hour:
		return fmt.Sprintf("%d min", int(span.Minutes()))
	case span < 48*time.Hour:
		return fmt.Sprintf("%d h", int(span.Hours()))
	}
	return fmt.Sprintf("%d days", int(span.Hours()/24))
}
