package admin

import (
	_ "embed"
	"fmt"
	"html/template"
	"net/http"
	"slices"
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
		"explain": explainSkip,
		"advice":  func(kind health.Kind) advice { return advices[kind] },
	}).Parse(statusHTML))
})

type status struct {
	recent
	Version         string
	Simulate, Ready bool
	Started         time.Time
	Sites           []Site
	Certificates    map[string]time.Time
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
		Sites: m.options.Sites(), Certificates: m.options.Expiries(),
	}
	m.probe(r.Context(), page.Sites)
	page.Problems = health.Problems()
	for name, end := range page.Certificates {
		if !end.IsZero() && end.Before(time.Now()) {
			page.Problems = append(page.Problems, health.Problem{Kind: health.Certificate, Subject: name, Cause: "It has expired.", Since: end})
		}
	}
	m.mutex.Lock()
	page.recent = m.recent
	page.Questions = m.questions.mostAsked()
	m.mutex.Unlock()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
	_ = statusPage().Execute(w, page) // it fails only if the reader has gone
}

// explainSkip asks nothing of the operator where a page was meant to have no tools.
func explainSkip(reason inject.Skip) string {
	finding := diagnose.Explain(reason)
	if reason == inject.SkipExcluded || reason == inject.SkipDownload {
		return finding.Problem + " Nothing needs doing."
	}
	return finding.Fix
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
