package taskcheck

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"

	"webmcpd/policy"
	"webmcpd/proxy/scan/chromium"
	"webmcpd/proxy/scan/fetch"
	"webmcpd/proxy/scan/stylesheets"
	"webmcpd/safety/gate"
	"webmcpd/synth/page"
)

var errNeedsLogin = errors.New("the page is refused")

// site opens pages, by plain requests or in a browser. Neither sends what --simulate would stop.
type site struct {
	client  *fetch.Client
	styles  *stylesheets.Cache
	browser *chromium.Browser
}

func connect(ctx context.Context, start *url.URL, options Options) (*site, error) {
	jar, _ := cookiejar.New(nil) // it cannot fail
	fetching := fetch.Options{Roots: options.Roots, Header: options.Header}
	s := &site{styles: stylesheets.New(stylesheets.Site{Origin: start, Options: fetching})}
	fetching.Jar = jar
	fetching.Vet = func(address *url.URL) error {
		read := policy.Subject{Method: http.MethodGet, Action: address, Params: policy.ParseParams(address.RawQuery)}
		if gate.SimulationStops(options.Policy, gate.Outgoing{Subject: read}) {
			return errWrites
		}
		return nil
	}
	s.client = fetch.New(start, fetching)
	if options.Browser == nil {
		return s, nil
	}
	var err error
	s.browser, err = chromium.Start(ctx, *options.Browser, start, options.Header, func(*url.URL, bool) error { return nil })
	return s, err
}

func (s *site) close() {
	s.client.Close()
	if s.browser != nil {
		s.browser.Close()
	}
}

func (s *site) open(ctx context.Context, address *url.URL) (*page.Page, error) {
	res, err := s.client.Get(ctx, address)
	if err != nil {
		return nil, err
	}
	// As under --simulate, going back to the page frees a wiki's lock.
	if behind := gate.BehindEditor(res.URL); behind != nil {
		_, _ = s.client.Get(ctx, behind) // the editor has been read all the same
	}
	switch {
	case res.NeedsLogin():
		return nil, fmt.Errorf("%w with status %d", errNeedsLogin, res.Status)
	case res.Status >= http.StatusBadRequest:
		return nil, errors.New("the address answers " + res.StatusText())
	case s.browser != nil:
		return s.browser.Open(ctx, address)
	}
	return page.ParseWithStyles(res.Body, res.Header.Get("Content-Type"), res.URL, s.styles.ForRead(res.URL))
}
