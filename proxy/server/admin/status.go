package admin

import (
	_ "embed"
	"fmt"
	"html/template"
	"net/http"
	"sync"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"webmcpd/proxy/scan/diagnose"
	"webmcpd/synth/result"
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
		"number":  func(n int) string { return message.NewPrinter(language.English).Sprint(n) },
		"since":   func(t time.Time) string { return roughly(time.Since(t)) },
		"until":   func(t time.Time) string { return roughly(time.Until(t)) },
		"expired": func(t time.Time) bool { return t.Before(time.Now()) },
		"explain": diagnose.Explain,
		"tone":    tone,
	}).Parse(statusHTML))
})

type status struct {
	recent
	Version         string
	Simulate, Ready bool
	Started         time.Time
	Sites           []Site
	Certificates    map[string]time.Time
}

func (m *Monitor) writeStatus(w http.ResponseWriter) {
	page := status{
		Version: m.options.Version, Simulate: m.options.Simulate, Ready: m.ready.Load(), Started: m.started,
		Sites: m.options.Sites(), Certificates: m.options.Expiries(),
	}
	m.mutex.Lock()
	page.recent = m.recent
	m.mutex.Unlock()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
	_ = statusPage().Execute(w, page) // it fails only if the reader has gone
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

// tone is the class that colours a result.
func tone(res result.Status) string {
	switch res {
	case result.Done, result.Navigating:
		return "good"
	case result.Refused, result.Unknown, result.Unavailable:
		return "bad"
	case result.Declined, result.Invalid, result.Stale:
		return "warn"
	}
	return ""
}
