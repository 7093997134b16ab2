package stylesheets

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"webmcpd/policy/web"
	"webmcpd/proxy/scan/fetch"
)

const maxBytes = 4 << 20

// Site says where stylesheets are fetched, and how. No other origin is ever asked.
type Site struct {
	Origin  *url.URL
	Options fetch.Options
	// PreserveHost sends the host that the page was asked for under.
	PreserveHost bool
}

// serves reports whether a page's link names the site, by the page's own address or by the upstream's.
func (s Site) serves(link, page *url.URL) bool {
	return link.User == nil && (web.SameHost(link, page) || web.SameOrigin(link, s.Origin))
}

// keyOf tells apart the addresses to which the site may answer differently.
func (s Site) keyOf(link *url.URL) string {
	if s.PreserveHost {
		return link.Scheme + "://" + link.Host + link.RequestURI()
	}
	return link.RequestURI()
}

// get returns the text of a stylesheet.
func (s Site) get(ctx context.Context, link *url.URL) (string, bool) {
	options := s.Options
	options.MaxBytes = maxBytes
	options.Header = http.Header{}
	maps.Copy(options.Header, s.Options.Header)
	options.Header.Set("Accept", "text/css,*/*;q=0.1")
	if s.PreserveHost {
		options.Header.Set("Host", link.Host)
		options.Header.Set("X-Forwarded-Proto", link.Scheme)
	}
	address := *link
	address.Scheme, address.Host = s.Origin.Scheme, s.Origin.Host
	address.RawQuery = strings.ReplaceAll(address.RawQuery, " ", "%20")
	client := fetch.New(s.Origin, options)
	defer client.Close()
	res, err := client.Get(ctx, &address)
	if err != nil || res.Status != http.StatusOK {
		return "", false
	}
	// A site may answer with its login page. Old ones also label real sheets as HTML.
	text := string(res.Body)
	isPage := strings.Contains(res.Header.Get("Content-Type"), "html") && strings.HasPrefix(strings.TrimSpace(text), "<")
	return text, !isPage
}
