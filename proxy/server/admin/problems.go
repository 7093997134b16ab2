package admin

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"webmcpd/policy/web"
	"webmcpd/proxy/api/health"
)

const (
	// errorsInARow tells a site that fails from one page that does.
	errorsInARow = 3
	probeTimeout = 2 * time.Second
)

type advice struct{ Title, Fix string }

var advices = map[health.Kind]advice{
	health.SiteDown: {"The site does not answer",
		"Start the site, or correct --upstream. In a container, localhost is the container itself."},
	health.SiteErrors: {"The site answers with errors",
		"webmcpd reaches it and passes its errors on. Look in the site's own log."},
	health.Redis: {"Redis cannot be reached",
		"Start Redis, or correct --redis. Pages work meanwhile, but MCP clients cannot use tabs."},
	health.Certificate: {"A certificate cannot be obtained or loaded",
		"For an automatic one, check that the name points here and that port 80 or 443 is open. For your own, check --tls-cert and --tls-key."},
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
