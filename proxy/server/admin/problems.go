package admin

import (
	"cmp"
	"context"
	"crypto/x509"
	"fmt"
	"maps"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"webmcpd/policy/web"
	"webmcpd/proxy/api/health"
)

const (
	// errorsInARow tells a site that fails from one page that does.
	errorsInARow = 3
	probeTimeout = 2 * time.Second
	// longestWarning is how long before its end a certificate is warned of.
	longestWarning = 14 * 24 * time.Hour

	renewalFix = "If it is your own, replace the files of --tls-cert and --tls-key; no restart is needed. If it is automatic, the log says why it was not renewed."
)

type advice struct{ Title, Fix string }

var advices = map[health.Kind]advice{
	health.SiteDown: {"The site does not answer",
		"Start the site, or correct --upstream. In a container, localhost is the container itself."},
	health.SiteErrors: {"The site answers with errors",
		"webmcpd reaches it and passes its errors on. Look in the site's own log."},
	health.Redis: {"Redis cannot be reached",
		"Start Redis, or correct --redis. Pages work meanwhile, but MCP clients cannot use tabs."},
	health.Certificate: {"A certificate cannot be obtained",
		"Check that the name points here, and that the authority can reach port 80 or 443. webmcpd tries again by itself."},
	health.CertificateStorage: {"A certificate cannot be stored or read back",
		"Check that the --storage folder can be written to or, with --redis, that Redis is up."},
	health.CertificateFiles: {"The certificate's files cannot be loaded",
		"Correct the files of --tls-cert and --tls-key. The old certificate is served meanwhile."},
	health.CertificateExpired: {"A certificate has expired", renewalFix},
	health.CertificateEnding:  {"A certificate is about to expire", renewalFix},
	health.AuditLog: {"The audit log cannot be written",
		"Free some disk space, or check the file's permissions. Its lines go to the main log meanwhile."},
	health.Limit: {"Requests are being refused at a limit",
		"Pages try again by themselves. If a proxy stands in front, name it in --trusted-proxies, so that its visitors are not counted as one. Otherwise add a replica."},
	health.UntrustedProxy: {"Forwarding headers from a proxy are being ignored",
		"If that proxy is yours, name it in --trusted-proxies. Until then the site sees its address for every visitor, and links may be http."},
	health.NeedsPublicName: {"The site needs to know its public name",
		"Set the site's base URL to the public address, and serve with --preserve-host."},
	health.NeedsOriginTrial: {"Chrome visitors have no built-in WebMCP here",
		"Register the site for Chrome's WebMCP origin trial, and pass the token with --origin-trial. MCP clients work without it."},
}

// expiryProblems warns of a short-lived certificate only in the last sixth of its life, when renewal is overdue.
func expiryProblems(certificates map[string]*x509.Certificate) []health.Problem {
	var problems []health.Problem
	for _, name := range slices.Sorted(maps.Keys(certificates)) {
		certificate := certificates[name]
		if certificate == nil {
			continue
		}
		end := certificate.NotAfter
		date := end.UTC().Format("2006-01-02 at 15:04 UTC")
		warnFrom := end.Add(-min(end.Sub(certificate.NotBefore)/6, longestWarning))
		switch now := time.Now(); {
		case now.After(end):
			problems = append(problems, health.Problem{Kind: health.CertificateExpired, Subject: name, Cause: "It ended on " + date + ", so browsers refuse it.", Since: end})
		case now.After(warnFrom):
			problems = append(problems, health.Problem{Kind: health.CertificateEnding, Subject: name, Cause: "It ends on " + date + ".", Since: warnFrom})
		}
	}
	return problems
}

func failuresFirst(a, b health.Problem) int {
	switch {
	case a.Kind.IsFailure() == b.Kind.IsFailure():
		return 0
	case a.Kind.IsFailure():
		return -1
	}
	return 1
}

// noteSite keeps the problems that an answer from the site shows or ends. The caller holds the mutex.
func (m *Monitor) noteSite(answer Answer) {
	if answer.Handler != "site" || answer.Status == statusVisitorLeft {
		return
	}
	if answer.IgnoredProxy != "" {
		health.Report(health.UntrustedProxy, answer.Site, "They come from "+answer.IgnoredProxy+".")
	}
	if answer.NeedsPublicName != "" {
		health.Report(health.NeedsPublicName, answer.Site, answer.NeedsPublicName)
	}
	m.isSilent[answer.Site] = answer.Unanswered != "" && !answer.DialFailed
	if answer.Unanswered != "" {
		health.Report(health.SiteDown, answer.Site, answer.Unanswered)
		return
	}
	health.Clear(health.SiteDown, answer.Site)
	if answer.Status < 500 {
		delete(m.errorRuns, answer.Site)
		health.Clear(health.SiteErrors, answer.Site)
		return
	}
	m.errorRuns[answer.Site]++
	if m.errorRuns[answer.Site] >= errorsInARow {
		health.Report(health.SiteErrors, answer.Site, fmt.Sprintf("Its latest answer was %d %s.", answer.Status, http.StatusText(answer.Status)))
	}
}

// probe connects to each site, since without visitors nothing else would show that one has gone or come back.
func (m *Monitor) probe(ctx context.Context, sites []Site) {
	var probes sync.WaitGroup
	for _, site := range sites {
		probes.Go(func() {
			port := cmp.Or(site.Upstream.Port(), web.DefaultPort(site.Upstream.Scheme))
			dialer := net.Dialer{Timeout: probeTimeout}
			conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(site.Upstream.Hostname(), port))
			if err == nil {
				_ = conn.Close()
			}
			if ctx.Err() == nil {
				m.noteProbe(site.Name, err)
			}
		})
	}
	probes.Wait()
}

// noteProbe leaves the problem of a site that takes connections and then does not answer.
func (m *Monitor) noteProbe(site string, err error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if err != nil || !m.isSilent[site] {
		m.isSilent[site] = false
		health.Note(health.SiteDown, site, err)
	}
}
