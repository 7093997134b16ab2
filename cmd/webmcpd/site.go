package main

import (
	"crypto/x509"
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

// parseOrigin parses the value of a flag that takes a scheme, host and port.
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
