package proxy

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"

	"webmcpd/policy"
	"webmcpd/proxy/forward"
	"webmcpd/proxy/server/admin"
)

// anyHost is the key of a process's only site.
const anyHost = ""

var unknownSite = forward.Failure{Status: http.StatusMisdirectedRequest, Title: "No site has this host name",
	Advice: "Check the address. The operator can add the name to the policy's sites."}

// Sites is the http.Handler for all of a process's sites, under a policy that can be replaced.
type Sites struct {
	base   Config
	byHost atomic.Pointer[map[string]*Proxy]
}

// NewSites serves base.Upstream, or else the sites of base.Policy, each with base's other settings.
func NewSites(base Config) (*Sites, error) {
	base.setDefaults()
	s := &Sites{base: base}
	s.byHost.Store(new(map[string]*Proxy))
	return s, s.Reload(base.Policy)
}

// Reload puts a policy in force for all sites or, if it fails, for none. Requests
// and WebSockets under way end under the old one. Calls must not overlap.
func (s *Sites) Reload(next *policy.Policy) error {
	configs, err := s.configs(next)
	if err != nil {
		return err
	}
	old, proxies := *s.byHost.Load(), map[string]*Proxy{}
	for host, config := range configs {
		proxies[host], err = New(config)
		if err != nil {
			return err
		}
		if before := old[host]; before != nil {
			proxies[host].site.Inherit(before.site)
		}
	}
	// Connections to an upstream that is gone close by themselves, after UpstreamIdle.
	s.byHost.Store(&proxies)
	return nil
}

func (s *Sites) configs(next *policy.Policy) (map[string]Config, error) {
	switch several := len(next.Sites) > 0; {
	case !several && s.base.Upstream == nil:
		return nil, errors.New("name the site with --upstream URL or WEBMCPD_UPSTREAM, or list `sites` in the policy")
	case !several:
		config := s.base
		config.Policy = next
		return map[string]Config{anyHost: config}, nil
	case s.base.Upstream != nil:
		return nil, errors.New("the policy's `sites` name their own upstreams, so leave out --upstream")
	case s.base.PublicURL != nil:
		return nil, errors.New("--public-url cannot hold for all of the policy's `sites`; give each its own `public_url`")
	}
	configs := map[string]Config{}
	for _, site := range next.Sites {
		config, err := s.base.forSite(site)
		if err != nil {
			return nil, err
		}
		configs[site.Host] = config
	}
	return configs, nil
}

// forSite returns c with the settings of one of a policy's sites.
func (c Config) forSite(site policy.Site) (_ Config, err error) {
	c.name = site.Host
	c.Policy = site.Policy
	c.Domains = nil
	c.PreserveHost = c.PreserveHost || site.PreserveHost
	c.AllowedHosts = slices.Concat(c.AllowedHosts, []string{site.Host})
	c.Upstream, err = ParseSiteURL(site.Upstream)
	if err != nil {
		return c, fmt.Errorf("the `upstream` of %s: %w", site.Host, err)
	}
	c.PublicURL, err = ParsePublicURL(site.PublicURL)
	if err != nil {
		return c, fmt.Errorf("the `public_url` of %s: %w", site.Host, err)
	}
	return c, nil
}

// List returns the sites in force, by name.
func (s *Sites) List() []admin.Site {
	var sites []admin.Site
	for _, p := range *s.byHost.Load() {
		sites = append(sites, admin.Site{Name: p.config.name, Upstream: p.config.Upstream})
	}
	slices.SortFunc(sites, func(a, b admin.Site) int { return cmp.Compare(a.Name, b.Name) })
	return sites
}

// Server is Proxy.Server for all the sites.
func (s *Sites) Server() *http.Server { return s.base.newServer(s) }

func (s *Sites) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	byHost := *s.byHost.Load()
	site := byHost[anyHost]
	if site == nil {
		site = byHost[forward.HostName(r.Host)]
	}
	// Host comes first, because a front proxy's access rules go by it, and it may pass on a visitor's own X-Forwarded-Host.
	if site == nil {
		if hosts := s.base.TrustedProxies.Forwarded(r, "Host"); len(hosts) > 0 {
			site = byHost[forward.HostName(hosts[0])]
		}
	}
	if site == nil {
		unknownSite.Write(w)
		return
	}
	site.ServeHTTP(w, r)
}
