package main

import (
	"crypto/x509"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"webmcpd/policy"
	"webmcpd/proxy"
)

// siteFlags are the flags of every command that talks to a site.
type siteFlags struct {
	policyFile string
	caFile     string
}

func (f *siteFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.policyFile, "policy", "", "policy `file` (YAML)")
	flags.StringVar(&f.caFile, "upstream-ca", "", "PEM `file` of further authorities to trust for an HTTPS site")
}

// load reads the files that the flags name into config.
func (f *siteFlags) load(config *proxy.Config) (err error) {
	config.Policy = policy.Default()
	if f.policyFile != "" {
		if config.Policy, err = policy.Load(f.policyFile); err != nil {
			return err
		}
	}
	if f.caFile != "" {
		if config.UpstreamRoots, err = loadRoots(f.caFile); err != nil {
			return fmt.Errorf("--upstream-ca: %w", err)
		}
	}
	return nil
}

func loadRoots(path string) (*x509.CertPool, error) {
	pem, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	if !roots.AppendCertsFromPEM([]byte(strings.TrimPrefix(string(pem), "\ufeff"))) {
		return nil, fmt.Errorf("%s holds no PEM certificate", path)
	}
	return roots, nil
}

// registerPageFlags registers the flags that decide whether a page gets tools, which check shares with serve.
func registerPageFlags(flags *pflag.FlagSet, config *proxy.Config, publicURL *string) {
	flags.StringVar(publicURL, "public-url", "", "`URL` that visitors use (default: each request's scheme and Host)")
	flags.BoolVar(&config.IgnoreNoTransform, "ignore-no-transform", false, "add tools even to pages sent with Cache-Control: no-transform")
	flags.StringSliceVar(&config.OriginTrials, "origin-trial", nil, "origin-trial `tokens` that turn on native WebMCP for visitors")
}

// parsePublicURL returns nil for an empty value.
func parsePublicURL(raw string) (*url.URL, error) {
	if raw == "" {
		return nil, nil
	}
	address, err := parseOrigin("public-url", raw)
	if err == nil && strings.Trim(address.Path, "/") != "" {
		return nil, errors.New("--public-url: give only a scheme, host and port: a site cannot be moved under a path")
	}
	return address, err
}

// parseOrigin parses the value of a flag that takes a site's address.
func parseOrigin(flag, raw string) (*url.URL, error) {
	address, err := proxy.ParseSiteURL(raw)
	if err != nil {
		return nil, fmt.Errorf("--%s: %w", flag, err)
	}
	return address, nil
}

// parseNetworks parses addresses and CIDR ranges.
func parseNetworks(values []string) ([]netip.Prefix, error) {
	var networks []netip.Prefix
	for _, value := range values {
		value = strings.TrimSpace(value)
		if address, err := netip.ParseAddr(value); err == nil {
			networks = append(networks, netip.PrefixFrom(address, address.BitLen()))
			continue
		}
		network, err := netip.ParsePrefix(value)
		if err != nil {
			return nil, fmt.Errorf("%q is neither an IP address nor a range such as 10.0.0.0/8", value)
		}
		networks = append(networks, network)
	}
	return networks, nil
}
