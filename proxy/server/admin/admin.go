// Package admin serves the operator's own listener: health, readiness, metrics and a status page.
package admin

import (
	"crypto/x509"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"webmcpd/proxy/api/inbound"
	"webmcpd/proxy/forward"
	"webmcpd/synth"
)

// ReadyPath answers 200 while the process should be sent traffic.
const ReadyPath = "/readyz"

// Options tell a Monitor what it cannot observe.
type Options struct {
	Version  string
	Simulate bool
	// Sites returns the sites that are served now.
	Sites func() []Site
	// Certificates returns each name's certificate, or nil while it has none.
	Certificates func() map[string]*x509.Certificate
}

// A Monitor is an Observer that shows what it was told. Its memory is bounded.
type Monitor struct {
	options Options
	metrics *metrics
	started time.Time
	ready   atomic.Bool

	mutex     sync.Mutex
	recent    recent
	questions questions
	// errorRuns counts each site's server errors since its last good answer.
	errorRuns map[string]int
	// isSilent is set for a site that took the latest connection and gave no answer.
	isSilent map[string]bool
}

// New returns a Monitor that is not ready yet.
func New(options Options) *Monitor {
	return &Monitor{
		options: options, metrics: newMetrics(options), started: time.Now(),
		questions: questions{}, errorRuns: map[string]int{}, isSilent: map[string]bool{},
	}
}

// SetReady says whether the process should be sent traffic.
func (m *Monitor) SetReady(ready bool) { m.ready.Store(ready) }

// Answered implements Observer.
func (m *Monitor) Answered(answer Answer) {
	m.metrics.countAnswer(answer)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.recent.addAnswer(answer)
	m.noteSite(answer)
}

// Called implements Observer.
func (m *Monitor) Called(site string, record synth.Record) {
	m.metrics.countCall(site, record)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.recent.addCall(site, record)
	m.questions.add(site, record)
}

// Reloaded notes the outcome of reloading the policy.
func (m *Monitor) Reloaded(failure error) {
	m.metrics.countReload(failure)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.recent.ReloadFailure = failure
}

// Handler answers on the admin listener. A loopback one shows the status page only under
// an address or a loopback name, because any web page can point a name of its own at it.
func (m *Monitor) Handler(listener *net.TCPAddr) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.metrics.registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("ok\n")) })
	mux.HandleFunc("GET "+ReadyPath, func(w http.ResponseWriter, _ *http.Request) {
		if !m.ready.Load() {
			http.Error(w, "not ready", http.StatusServiceUnavailable)
			return
		}
		_, _ = w.Write([]byte("ready\n"))
	})
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		name := forward.HostName(r.Host)
		if _, err := netip.ParseAddr(name); err != nil && listener.IP.IsLoopback() && !inbound.IsLoopbackName(name) {
			http.Error(w, "Open the status page at http://"+listener.String()+"/", http.StatusForbidden)
			return
		}
		m.writeStatus(w, r)
	})
	return mux
}
