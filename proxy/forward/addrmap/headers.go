package addrmap

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"webmcpd/policy/web"
)

// IsFromOwnPage reports whether a request comes from one of the site's pages, going by its unmapped headers.
// Only such a request can hold an address that we mapped. Any other, such as a webhook, may be signed as it is.
func (m *Mapping) IsFromOwnPage(header http.Header) bool {
	if site := header.Get("Sec-Fetch-Site"); site != "" {
		return site == "same-origin"
	}
	// Browsers send no Sec-Fetch headers over plain HTTP, and a page without referrers has the origin "null".
	source := cmp.Or(header.Get("Origin"), header.Get("Referer"))
	_, isPublic := m.cutPublic(source)
	return isPublic || source == "null"
}

// RequestHeaders maps the public origin back in the headers that name it.
// Only an exact match counts: a foreign origin must stay foreign to the site's CSRF checks.
func (m *Mapping) RequestHeaders(header http.Header) {
	for name, values := range header {
		switch name {
		case "Origin", "Referer", "Destination":
			mapValues(values, m.ownAddress)
		// Libraries and frameworks report the page's address in these, and sites redirect to it.
		case "Hx-Current-Url", "X-Xhr-Referer", "Turbolinks-Referrer":
			mapValues(values, m.Back.String)
		}
	}
}

func (m *Mapping) ownAddress(address string) string {
	rest, isPublic := m.cutPublic(address)
	if !isPublic {
		return address
	}
	return m.Own.String() + m.Back.String(rest)
}

// cutPublic returns what follows the public origin in an address, and whether the address has that origin.
func (m *Mapping) cutPublic(address string) (rest string, isPublic bool) {
	rest, hasPrefix := strings.CutPrefix(address, m.Public.String())
	return rest, hasPrefix && (rest == "" || rest[0] == '/' || rest[0] == '?')
}

var (
	refreshTarget = regexp.MustCompile(`(?i)^([\d.\s]*[;,]\s*(?:url\s*=\s*)?["']?)(.*)`)
	linkTarget    = regexp.MustCompile(`<[^>]*`)
)

// ResponseHeaders makes the site's address public in the headers that name it, but for its CSP.
func (m *Mapping) ResponseHeaders(header http.Header) {
	for name, values := range header {
		switch name {
		// These hold one address each: the standard ones, then those that libraries follow.
		case "Location", "Content-Location", "Access-Control-Allow-Origin", "X-Pingback",
			"Hx-Redirect", "Hx-Location", "Hx-Push-Url", "Hx-Replace-Url", "X-Pjax-Url", "X-Redirect", "X-Inertia-Location", "Turbolinks-Location":
			mapValues(values, m.location)
		case "Refresh":
			mapValues(values, m.refresh)
		case "Link":
			mapValues(values, m.links)
		case "Permissions-Policy", "Feature-Policy", "Reporting-Endpoints", "Report-To":
			mapValues(values, m.Out.String)
		case "Set-Cookie":
			mapValues(values, m.cookie)
		}
	}
}

func (m *Mapping) refresh(value string) string {
	if parts := refreshTarget.FindStringSubmatch(value); parts != nil {
		return parts[1] + m.location(parts[2])
	}
	return value
}

func (m *Mapping) links(value string) string {
	return linkTarget.ReplaceAllStringFunc(value, func(target string) string { return "<" + m.location(target[1:]) })
}

func mapValues(values []string, change func(string) string) {
	for i, value := range values {
		values[i] = change(value)
	}
}

// location maps the origin that an address starts with, and keeps the rest.
func (m *Mapping) location(address string) string {
	match := m.Out.findAddress([]byte(address), 0, true)
	if (match.With == "" || match.Start > 0) && strings.Contains(address, m.Public.Host) {
		// Some sites join the visitor's host name to the port that they listen on.
		mixed := web.Origin{Scheme: m.Own.Scheme, Host: m.Public.Host, Port: m.Own.Port}
		if mixed.Port != "" {
			match = New(mixed, m.Public).Out.findAddress([]byte(address), 0, true)
		}
	}
	if match.With == "" || match.Start > 0 {
		return address
	}
	return match.With + address[match.End:]
}

// cookie drops a Domain that covers the site but not the public host, since browsers would refuse the cookie.
func (m *Mapping) cookie(setCookie string) string {
	parts := strings.Split(setCookie, ";")
	attributes := slices.DeleteFunc(parts[1:], func(attribute string) bool {
		name, domain, _ := strings.Cut(attribute, "=")
		if !strings.EqualFold(strings.TrimSpace(name), "domain") {
			return false
		}
		domain = "." + strings.TrimPrefix(strings.ToLower(strings.TrimSpace(domain)), ".")
		return strings.HasSuffix("."+m.Own.Host, domain) && !strings.HasSuffix("."+m.Public.Host, domain)
	})
	return strings.Join(parts[:1+len(attributes)], ";")
}
