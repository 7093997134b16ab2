package proxy

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"webmcpd/policy"
	"webmcpd/proxy/forward"
	"webmcpd/proxy/mcp"
	"webmcpd/proxy/server"
	"webmcpd/proxy/server/admin"
)

// Defaults for the time limits of Config.
const (
	DefaultUpstreamTimeout = 5 * time.Minute
	// DefaultUpstreamIdle is below the five seconds after which Apache and Node.js close an idle connection.
	DefaultUpstreamIdle = 2 * time.Second
	DefaultClientIdle   = time.Minute
)

// Config describes one site. Only Upstream is required.
type Config struct {
	forward.Options

	// OriginTrials are tokens sent in Origin-Trial headers with every page that gets tools.
	OriginTrials []string
	// Console opens the inspector, with its console, for every visitor.
	Console bool
	// MCP, if set, serves MCP clients. Its pairings last from one Proxy to the next.
	MCP *mcp.Hub
	// Simulate keeps every consequential request from the site, whoever makes it.
	Simulate bool
	// Audit receives a record of each consequential call; it may be nil.
	Audit io.Writer
	// Observer may be nil.
	Observer admin.Observer

	// Version is the product's, as MCP clients are told it. Build must differ between any two engines, since it is part of pages' validators.
	Version, Build string

	// name is the site's name for the Observer.
	name string
}

func (c *Config) setDefaults() {
	c.Policy = cmp.Or(c.Policy, policy.Default())
	c.Logger = cmp.Or(c.Logger, slog.Default())
	c.UpstreamTimeout = cmp.Or(c.UpstreamTimeout, DefaultUpstreamTimeout)
	c.UpstreamIdle = cmp.Or(c.UpstreamIdle, DefaultUpstreamIdle)
	c.ClientIdle = cmp.Or(c.ClientIdle, DefaultClientIdle)
}

// hosts lists the names that the operator has given the site.
func (c *Config) hosts() []string {
	hosts := slices.Concat(c.Domains, c.AllowedHosts)
	if c.PublicURL != nil {
		hosts = append(hosts, c.PublicURL.Host)
	}
	return hosts
}

func (c *Config) newServer(handler http.Handler) *http.Server {
	public := server.NewHTTP(handler, c.ClientIdle, c.Logger)
	if c.MCP != nil {
		public.RegisterOnShutdown(c.MCP.Drain)
	}
	return public
}

func (c *Config) check() error {
	if min(c.UpstreamTimeout, c.UpstreamIdle, c.ClientIdle) < 0 {
		return errors.New("a time limit cannot be negative")
	}
	for _, name := range c.HeaderSpellings {
		if !httpguts.ValidHeaderFieldName(name) {
			return fmt.Errorf("%q is not a header name", name)
		}
	}
	for _, token := range c.OriginTrials {
		if !httpguts.ValidHeaderFieldValue(token) {
			return errors.New("an origin-trial token must be one line of text")
		}
	}
	return nil
}

// ParseSiteURL parses an address that an operator typed, and says what is wrong with a bad one.
func ParseSiteURL(raw string) (*url.URL, error) {
	raw = strings.TrimSpace(raw)
	address, err := url.Parse(raw)
	switch {
	case !strings.Contains(raw, "://"):
		return nil, errors.New("the address needs a scheme, as in http://localhost:3000")
	case err != nil:
		// The url.Error itself would repeat the address, which may hold a secret.
		return nil, fmt.Errorf("the address is malformed: %w", errors.Unwrap(err))
	case address.Scheme != "http" && address.Scheme != "https":
		return nil, fmt.Errorf("the scheme must be http or https, not %q", address.Scheme)
	case address.Hostname() == "":
		return nil, errors.New("the address names no host")
	case address.User != nil:
		return nil, errors.New("the address must not hold a user name or password")
	}
	if port := address.Port(); port != "" {
		if parsed, err := netip.ParseAddrPort("0.0.0.0:" + port); err != nil || parsed.Port() == 0 {
			return nil, fmt.Errorf("the port must be between 1 and 65535, not %s", port)
		}
	}
	return address, nil
}

// ParsePublicURL is ParseSiteURL for a public origin. It returns nil for an empty text.
func ParsePublicURL(raw string) (*url.URL, error) {
	if raw == "" {
		return nil, nil
	}
	address, err := ParseSiteURL(raw)
	if err == nil && strings.Trim(address.Path, "/") != "" {
		return nil, errors.New("give only a scheme, host and port: a site cannot be moved under a path")
	}
	return address, err
}
