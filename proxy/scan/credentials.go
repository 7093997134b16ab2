package scan

import (
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// Credentials are the headers that reach pages behind a login. The zero value is an anonymous visitor.
type Credentials struct {
	header http.Header
	// secrets are their values, whole and in parts.
	secrets []string
}

// ParseCredentials reads headers as "Name: value" and cookies as "a=1; b=2". Its errors repeat neither.
func ParseCredentials(headers, cookies []string) (Credentials, error) {
	c := Credentials{header: http.Header{}}
	for _, line := range headers {
		name, value, found := strings.Cut(line, ":")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return c, errors.New("--header: write it on one line as 'Name: value'")
		}
		if strings.EqualFold(name, "Cookie") {
			cookies = append(slices.Clip(cookies), value)
			continue
		}
		c.header.Add(name, value)
		c.secrets = append(c.secrets, value)
		if _, token, found := strings.Cut(value, " "); found {
			c.secrets = append(c.secrets, token)
		}
	}
	if _, password, found := (&http.Request{Header: c.header}).BasicAuth(); found {
		c.secrets = append(c.secrets, password)
	}
	for _, line := range cookies {
		// As copied from a browser's developer tools, it may begin with the header's name.
		if name, rest, _ := strings.Cut(line, ":"); strings.EqualFold(strings.TrimSpace(name), "Cookie") {
			line = rest
		}
		for pair := range strings.FieldsFuncSeq(strings.TrimSpace(line), func(r rune) bool { return r == ';' }) {
			name, value, found := strings.Cut(strings.TrimSpace(pair), "=")
			if !found || name == "" || !httpguts.ValidHeaderFieldValue(pair) {
				return c, errors.New("--cookie: write it on one line as 'name=value; other=value'")
			}
			c = c.withCookie(name, value)
		}
	}
	return c, nil
}

// Given reports whether there are any.
func (c Credentials) Given() bool { return len(c.header) > 0 }

func (c Credentials) withCookie(name, value string) Credentials {
	line := name + "=" + value
	if before := c.header.Get("Cookie"); before != "" {
		line = before + "; " + line
	}
	header := http.Header{}
	maps.Copy(header, c.header)
	header.Set("Cookie", line)
	return Credentials{header, append(slices.Clip(c.secrets), strings.Trim(value, `"`))}
}

// inSession adds the session that a site began, so that a crawl does not begin one with each request.
func (c Credentials) inSession(cookies []*http.Cookie) Credentials {
	// Shorter values are settings, and masking them would take ordinary words out of the report.
	const shortestSession = 16
	for _, cookie := range cookies {
		if len(cookie.Value) >= shortestSession && !strings.Contains("; "+c.header.Get("Cookie"), "; "+cookie.Name+"=") {
			c = c.withCookie(cookie.Name, cookie.Value)
		}
	}
	return c
}

// Header returns what is sent with each request.
func (c Credentials) Header() http.Header { return c.header }
