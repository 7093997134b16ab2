package proxy

import (
	"bytes"
	"cmp"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"path"

	"webmcpd/policy"
	"webmcpd/proxy/forward"
	"webmcpd/proxy/inject"
	"webmcpd/proxy/scan/fetch"
)

// NewPreview returns a function that puts a site's responses through the proxy's own decision.
func NewPreview(site *url.URL, config Config) (func(*fetch.Response) inject.Skip, error) {
	config.Upstream, config.Logger = site, slog.New(slog.DiscardHandler)
	front, err := New(config)
	if err != nil {
		return nil, err
	}
	return func(res *fetch.Response) inject.Skip {
		return front.preview(&http.Response{
			StatusCode: res.Status, Header: res.Header.Clone(), Body: io.NopCloser(bytes.NewReader(res.Body)),
			Request: &http.Request{Method: http.MethodGet, URL: res.URL, Host: res.URL.Host, Header: http.Header{"Sec-Fetch-Dest": {"document"}}},
		})
	}, nil
}

// preview says why a response straight from the site would get no tools, or
// returns "" if it would get them. It uses up raw, whose Request must be set.
func (p *Proxy) preview(raw *http.Response) inject.Skip {
	request := p.site.Accept(raw.Request)
	if request == nil {
		return inject.SkipHostName
	}
	res := request.Adopt(raw)
	defer res.Release()
	if res.Kind() != forward.Page {
		return inject.SkipNotHTML
	}
	plan := p.pages.Plan(res)
	if plan.Injected {
		return ""
	}
	// The site may itself be behind webmcpd.
	return cmp.Or(inject.Skip(res.Header.Get(inject.SkipHeader)), inject.SkipNotDocument)
}

// NewReadOnly returns a simulating proxy at the site's own origin, for a browser that nobody watches, and the folder of its scripts.
func NewReadOnly(site *url.URL, config Config) (front http.Handler, scripts string, err error) {
	// That browser is driven through the primitives.
	rules := *cmp.Or(config.Policy, policy.Default())
	rules.Strict = false
	origin := &url.URL{Scheme: site.Scheme, Host: site.Host}
	config.Upstream, config.PublicURL = origin, origin
	config.Policy = &rules
	config.PreserveHost = true
	config.Simulate = true
	config.Logger = slog.New(slog.DiscardHandler)
	p, err := New(config)
	if err != nil {
		return nil, "", err
	}
	return p, path.Dir(p.api.BootPath()) + "/", nil
}
