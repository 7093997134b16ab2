// Package proxy forwards requests to one site and adds WebMCP tools to the pages that come back.
package proxy

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"webmcpd/policy"
	"webmcpd/proxy/api"
)

// Proxy is the http.Handler for one site.
type Proxy struct {
	config Config
	api    *api.API
}

// New returns the proxy that config describes.
func New(config Config) (*Proxy, error) {
	if config.Upstream == nil {
		return nil, errors.New("no upstream")
	}
	config.Policy = cmp.Or(config.Policy, policy.Default())
	config.Logger = cmp.Or(config.Logger, slog.Default())
	endpoints, err := api.New(api.Options{
		Policy: config.Policy, Console: config.Console, Audit: config.Audit, Logger: config.Logger,
		ClientAddr: func(r *http.Request) netip.Addr {
			peer, _ := netip.ParseAddrPort(r.RemoteAddr)
			return peer.Addr()
		},
	})
	if err != nil {
		return nil, err
	}
	return &Proxy{config: config, api: endpoints}, nil
}

// Server returns a server for the proxy, with the hooks and limits that it needs.
func (p *Proxy) Server() *http.Server {
	return &http.Server{Handler: p, ReadHeaderTimeout: DefaultClientIdle}
}

var (
	bootPlace = regexp.MustCompile(`(?is)^\s*(<!doctype[^>]*>)?\s*(<html[^>]*>)?\s*(<head(\s[^>]*)?>)?`)
	nonce     = regexp.MustCompile(`'nonce-([\w+/=-]+)'`)
)

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasPrefix(r.URL.Path, api.Prefix) {
		p.api.ServeHTTP(w, r)
		return
	}
	own, public := p.config.Upstream.Scheme+"://"+p.config.Upstream.Host, "http://"+r.Host
	forwarder := httputil.ReverseProxy{
		Rewrite: func(pr *httputil.ProxyRequest) {
			pr.SetURL(p.config.Upstream)
			pr.Out.Header.Del("Accept-Encoding")
		},
		ModifyResponse: func(res *http.Response) error {
			if location := res.Header.Get("Location"); location != "" {
				res.Header.Set("Location", strings.Replace(location, own, public, 1))
			}
			contentType := res.Header.Get("Content-Type")
			if !strings.HasPrefix(contentType, "text/html") {
				return nil
			}
			body, err := io.ReadAll(res.Body)
			if err != nil {
				return err
			}
			body = bytes.ReplaceAll(body, []byte(own), []byte(public))
			if at := len(bootPlace.Find(body)); at > 0 && r.Header.Get("Sec-Fetch-Dest") != "empty" {
				address := *r.URL
				address.Scheme, address.Host = "http", r.Host
				manifest, _ := p.api.Manifest(body, contentType, &address)
				boot := `<script src="` + p.api.BootPath() + `"`
				if found := nonce.FindStringSubmatch(res.Header.Get("Content-Security-Policy")); found != nil {
					boot += ` nonce="` + found[1] + `"`
				}
				body = slices.Insert(body, at, []byte(boot+` data-webmcpd></script>`)...)
				if manifest != nil {
					body = append(body, `<script type="application/json" data-webmcpd>`+string(manifest)+`</script>`...)
				}
			}
			res.Header.Set("Content-Length", strconv.Itoa(len(body)))
			res.Body = io.NopCloser(bytes.NewReader(body))
			return nil
		},
	}
	forwarder.ServeHTTP(w, r)
}
