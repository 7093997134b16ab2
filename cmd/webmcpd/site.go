package main

import (
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"webmcpd/policy"
	"webmcpd/policy/web"
	"webmcpd/proxy"
	"webmcpd/proxy/forward"
	"webmcpd/proxy/server/certs"
)

// siteFlags are the flags of every command that talks to a site.
type siteFlags struct {
	policyFile string
	caFile     string
}

func (f *siteFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.policyFile, "policy", "", "policy `file` (YAML)")
	_ = cobra.MarkFlagFilename(flags, "policy", "yaml", "yml") // fails only for an unknown flag
	flags.StringVar(&f.caFile, "upstream-ca", "", "PEM `file` of further authorities to trust for an HTTPS site")
}

// load is read for a command that works on one site. Among a policy's sites, it takes the one at config.Upstream.
func (f *siteFlags) load(config *proxy.Config) error {
	if err := f.read(config); err != nil {
		return err
	}
	return f.chooseSite(config)
}

func (f *siteFlags) chooseSite(config *proxy.Config) error {
	sites := config.Policy.Sites
	if len(sites) == 0 {
		return nil
	}
	if config.Upstream == nil {
		return fmt.Errorf("%s lists several sites, and saved pages have no address to choose by; give --policy the file of one of them", f.policyFile)
	}
	at := slices.IndexFunc(sites, func(site policy.Site) bool { return site.Host == forward.HostName(config.Upstream.Host) })
	if at < 0 {
		at = slices.IndexFunc(sites, func(site policy.Site) bool {
			upstream, err := url.Parse(site.Upstream)
			return err == nil && web.SameOrigin(upstream, config.Upstream)
		})
	}
	if at < 0 {
		return fmt.Errorf("none of the sites in %s has %s as its host or upstream", f.policyFile, config.Upstream.Host)
	}
	config.Policy = sites[at].Policy
	return nil
}

// read reads the files that the flags name into config.
func (f *siteFlags) read(config *proxy.Config) (err error) {
	config.Policy = policy.Default()
	if f.policyFile != "" {
		config.Policy, err = policy.Load(f.policyFile)
		if err != nil {
			return err
		}
	}
	if f.caFile != "" {
		config.UpstreamRoots, err = certs.LoadRoots(f.caFile)
		if err != nil {
			return fmt.Errorf("--upstream-ca: %w", err)
		}
	}
	return nil
}

// opposite is a boolean flag that stores the opposite of its value.
type opposite struct{ target *bool }

func (o opposite) String() string { return strconv.FormatBool(!*o.target) }
func (o opposite) Type() string   { return "bool" }

func (o opposite) Set(text string) error {
	value, err := strconv.ParseBool(text)
	*o.target = !value
	return err
}

// registerPageFlags registers the flags that decide whether a page gets tools, which check shares with serve.
func registerPageFlags(flags *pflag.FlagSet, config *proxy.Config, publicURL *string) {
	flags.StringVar(publicURL, "public-url", "", "`URL` that visitors use (default: each request's scheme and Host)")
	flags.VarPF(opposite{&config.RespectNoTransform}, "ignore-no-transform", "",
		"add tools even to pages sent with Cache-Control: no-transform; =false respects the header").NoOptDefVal = "true"
	flags.StringSliceVar(&config.OriginTrials, "origin-trial", nil, "origin-trial `tokens` that turn on native WebMCP for visitors")
}

// parsePublicURL returns nil for an empty value.
func parsePublicURL(raw string) (*url.URL, error) {
	address, err := proxy.ParsePublicURL(raw)
	if err != nil {
		return nil, fmt.Errorf("--public-url: %w", err)
	}
	return address, nil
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
