package oauth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/hashicorp/golang-lru/v2/expirable"
)

const (
	fetchTimeout     = 5 * time.Second
	maxDocuments     = 256
	documentLifetime = 5 * time.Minute
)

// Documents fetches the metadata documents of clients whose id is an address. It is safe for concurrent use.
type Documents struct {
	client *http.Client
	cache  *expirable.LRU[string, document]
}

type document struct {
	ClientID     string   `json:"client_id"`
	Name         string   `json:"client_name"`
	RedirectURIs []string `json:"redirect_uris"`
	AuthMethod   string   `json:"token_endpoint_auth_method"`
	AuthMethods  []string `json:"token_endpoint_auth_methods_supported"`
}

// NewDocuments returns a fetcher for the life of the process. With a nil transport it reaches public addresses only.
func NewDocuments(transport http.RoundTripper) *Documents {
	if transport == nil {
		// The check is of the address that is dialled, so no name can resolve its way past it. For the same reason there is no proxy.
		dialer := &net.Dialer{Control: refusePrivate}
		transport = &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true, MaxResponseHeaderBytes: maxBody}
	}
	cache := expirable.NewLRU[string, document](maxDocuments, nil, documentLifetime)
	noRedirects := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Documents{&http.Client{Transport: transport, Timeout: fetchTimeout, CheckRedirect: noRedirects}, cache}
}

func isDocumentID(id string) bool { return strings.HasPrefix(id, "https://") }

func (d *Documents) get(ctx context.Context, id string) (document, error) {
	if cached, ok := d.cache.Get(id); ok {
		return cached, nil
	}
	if !isDocumentAddress(id) {
		return document{}, errors.New("its address must have a plain path, and no user or fragment")
	}
	doc, err := d.fetch(ctx, id)
	switch {
	case err != nil:
		// The cause would tell a stranger what this machine can reach.
		return document{}, errors.New("it could not be fetched as JSON from a public address")
	case doc.ClientID != id:
		return document{}, errors.New("its client_id is not its own address")
	case doc.AuthMethod != "" && doc.AuthMethod != "none" && !slices.Contains(doc.AuthMethods, "none"):
		return document{}, errors.New("it does not allow the token_endpoint_auth_method none")
	}
	d.cache.Add(id, doc)
	return doc, nil
}

func isDocumentAddress(id string) bool {
	address, err := url.Parse(id)
	if err != nil || len(id) > maxAddressLength || strings.Contains(id, "#") {
		return false
	}
	location := strings.TrimSuffix(address.Path, "/")
	return address.User == nil && path.Clean(location) == location
}

func (d *Documents) fetch(ctx context.Context, address string) (doc document, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return doc, err
	}
	request.Header.Set("Accept", "application/json")
	res, err := d.client.Do(request)
	if err != nil {
		return doc, err
	}
	defer res.Body.Close()
	if res.StatusCode != http.StatusOK {
		return doc, fmt.Errorf("status %d", res.StatusCode)
	}
	err = json.NewDecoder(io.LimitReader(res.Body, maxBody)).Decode(&doc)
	return doc, err
}

func refusePrivate(_, address string, _ syscall.RawConn) error {
	if target, err := netip.ParseAddrPort(address); err != nil || !isPublic(target.Addr()) {
		return errors.New("the address is not public")
	}
	return nil
}

// globalIPv6 holds all of IPv6 that is routed. It leaves out the forms that embed an IPv4 address, but for two below.
var globalIPv6 = netip.MustParsePrefix("2000::/3")

// specialNetworks are the blocks of IANA's special-purpose registries that netip does not know.
var specialNetworks = []string{
	"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "192.0.2.0/24", "192.88.99.0/24", "198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24",
	"240.0.0.0/4", "2001::/23", "2001:db8::/32", "2002::/16", "3fff::/20",
	"168.63.129.16/32", // Azure's host agent, which is in no registry
}

func isPublic(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	if !address.IsGlobalUnicast() || address.IsPrivate() {
		return false
	}
	isSpecial := slices.ContainsFunc(specialNetworks, func(network string) bool { return netip.MustParsePrefix(network).Contains(address) })
	return !isSpecial && (address.Is4() || globalIPv6.Contains(address))
}
