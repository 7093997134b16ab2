package csp

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"webmcpd/policy/web"
	"webmcpd/proxy/forward/addrmap"
)

// hostSource is a source such as https://*.example.org:8443/js/, or https: with "*" for host and port.
type hostSource struct {
	scheme, host, port, path string
}

var hostSourcePattern = regexp.MustCompile(`(?i)^(?:([a-z]+)://)?(\*|(?:\*\.)?[a-z0-9.-]+)(?::(\d+|\*))?(/.*)?$`)

func parseSource(source string) (hostSource, bool) {
	if source == "*" {
		return hostSource{scheme: "http", host: "*", port: "*"}, true
	}
	if scheme, ok := strings.CutSuffix(source, ":"); ok {
		return hostSource{scheme: strings.ToLower(scheme), host: "*", port: "*"}, true
	}
	if strings.HasPrefix(source, "'") {
		return hostSource{}, false
	}
	parts := hostSourcePattern.FindStringSubmatch(source)
	if parts == nil {
		return hostSource{}, false
	}
	return hostSource{strings.ToLower(parts[1]), strings.ToLower(parts[2]), parts[3], parts[4]}, true
}

// covers reports whether the source matches some of an origin's addresses, or their WebSocket twins.
func (s hostSource) covers(origin web.Origin) bool {
	scheme := origin.SchemeLike(s.scheme)
	if s.scheme != "" && s.scheme != scheme && s.scheme+"s" != scheme {
		return false
	}
	suffix, wildcard := strings.CutPrefix(s.host, "*")
	if s.host != origin.Host && (!wildcard || !strings.HasSuffix(origin.Host, suffix)) {
		return false
	}
	return s.port == "*" || s.port == origin.Port || s.port == cmp.Or(origin.Port, web.DefaultPort(scheme))
}

// allowsFolder reports whether d allows everything under a folder of the page's own origin.
func (d directive) allowsFolder(origin web.Origin, folder string) bool {
	return d.has("'self'") || slices.ContainsFunc(d.sources, func(source string) bool {
		s, ok := parseSource(source)
		hasFolder := s.path == "" || s.path == "/" || s.path == folder
		return ok && hasFolder && !strings.HasPrefix(s.scheme, "ws") && s.covers(origin)
	})
}

// Map gives the public origin whatever a header value or meta element allows the site's own.
func Map(value string, m *addrmap.Mapping) string {
	if m == nil {
		return value
	}
	return eachPolicy(value, func(p policy) policy {
		for i := range p {
			switch d := p.at(i); {
			case d.name == "upgrade-insecure-requests" && m.Own.Scheme == "https" && m.Public.Scheme == "http":
				// It would send every request to a port that does not speak TLS.
				p[i] = ""
			case d.name == "report-uri":
				p[i] = m.Out.String(p[i])
			case strings.Contains(d.name, "-src"), d.name == "form-action", d.name == "frame-ancestors", d.name == "base-uri":
				if sources := d.mapSources(m); !slices.Equal(sources, d.sources) {
					p = p.set(d, sources)
				}
			}
		}
		return p
	})
}

func (d directive) mapSources(m *addrmap.Mapping) []string {
	var sources []string
	for _, source := range d.sources {
		s, ok := parseSource(source)
		if !ok || !s.covers(m.Own) || s.covers(m.Public) {
			sources = append(sources, source)
			continue
		}
		if s.host != m.Own.Host || s.port == "*" {
			// It covers other origins too, and they keep their permission.
			sources = append(sources, source)
		}
		sources = append(sources, m.Public.SchemeLike(s.scheme)+"://"+m.Public.Authority()+s.path)
	}
	return sources
}
