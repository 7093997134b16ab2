package admin

import (
	"crypto/x509"
	"slices"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"webmcpd/policy"
	"webmcpd/proxy/api/health"
	"webmcpd/synth"
)

var verdicts = []policy.Verdict{policy.Allow, policy.Confirm, policy.Prepare, policy.Deny}

// labelOf counts what is not known as "other". A browser reports these values, and nobody may add series at will.
func labelOf(value string, isKnown bool) string {
	if isKnown {
		return value
	}
	return "other"
}

type metrics struct {
	registry                                    *prometheus.Registry
	requests, injections, skips, calls, reloads *prometheus.CounterVec
	latency                                     *prometheus.HistogramVec
	policyStale                                 prometheus.Gauge
}

func newMetrics(options Options) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), expiries(options.Certificates))
	add := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return add.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	add.NewGauge(prometheus.GaugeOpts{Name: "webmcpd_build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": options.Version}}).Set(1)
	add.NewCounterFunc(prometheus.CounterOpts{Name: "webmcpd_refusals_total", Help: "Requests refused at a limit."},
		func() float64 { return float64(health.Total(health.Limit)) })
	return &metrics{
		registry:   registry,
		requests:   counter("webmcpd_requests_total", "Requests answered.", "site", "handler", "code"),
		injections: counter("webmcpd_injections_total", "Pages that got tools.", "site"),
		skips:      counter("webmcpd_skips_total", "HTML responses that got no tools.", "site", "reason"),
		calls:      counter("webmcpd_calls_total", "Finished tool calls.", "site", "verdict", "decision", "status"),
		reloads:    counter("webmcpd_policy_reloads_total", "Reloads of the policy.", "result"),
		latency: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "webmcpd_response_seconds", Help: "Time from a request to its response's headers.",
			Buckets: []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30},
		}, []string{"site", "handler"}),
		policyStale: add.NewGauge(prometheus.GaugeOpts{Name: "webmcpd_policy_stale", Help: "1 while the policy file is bad and an older policy is in force."}),
	}
}

func (m *metrics) countAnswer(answer Answer) {
	m.requests.WithLabelValues(answer.Site, answer.Handler, strconv.Itoa(answer.Status/100)+"xx").Inc()
	m.latency.WithLabelValues(answer.Site, answer.Handler).Observe(answer.Wait.Seconds())
	if answer.Injected {
		m.injections.WithLabelValues(answer.Site).Inc()
	} else if answer.Skipped != "" {
		m.skips.WithLabelValues(answer.Site, string(answer.Skipped)).Inc()
	}
}

func (m *metrics) countCall(site string, record synth.Record) {
	verdict := "none" // a call that failed before it was judged
	if record.Verdict != "" {
		verdict = labelOf(string(record.Verdict), slices.Contains(verdicts, record.Verdict))
	}
	decision := labelOf(record.Decision, answers[record.Decision] != "")
	status := labelOf(string(record.Status), outcomes[record.Status] != badge{})
	m.calls.WithLabelValues(site, verdict, decision, status).Inc()
}

func (m *metrics) countReload(failure error) {
	result, stale := "ok", 0.0
	if failure != nil {
		result, stale = "failed", 1
	}
	m.reloads.WithLabelValues(result).Inc()
	m.policyStale.Set(stale)
}

// expiries is a prometheus.Collector that asks at each scrape.
type expiries func() map[string]*x509.Certificate

var expiryMetric = prometheus.NewDesc("webmcpd_certificate_expiry_timestamp_seconds", "When a certificate ends; 0 while there is none.", []string{"name"}, nil)

func (expiries) Describe(out chan<- *prometheus.Desc) { out <- expiryMetric }

func (e expiries) Collect(out chan<- prometheus.Metric) {
	for name, certificate := range e() {
		var end int64
		if certificate != nil {
			end = certificate.NotAfter.Unix()
		}
		out <- prometheus.MustNewConstMetric(expiryMetric, prometheus.GaugeValue, float64(end), name)
	}
}
