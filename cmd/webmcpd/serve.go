package main

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"

	"github.com/spf13/cobra"

	"webmcpd/proxy"
)

type serveCommand struct {
	site           siteFlags
	bridge         bridgeFlags
	config         proxy.Config
	listen         string
	upstream       string
	publicURL      string
	auditFile      string
	trustedProxies []string
}

func newServeCommand() *cobra.Command {
	var c serveCommand
	cmd := &cobra.Command{
		Use:   "serve --upstream URL",
		Short: "Serve a site with WebMCP tools",
		Example: "  webmcpd serve --upstream http://localhost:3000\n" +
			"  webmcpd serve --upstream http://wiki.internal --listen :8080 --public-url https://wiki.example.org",
		Args: cobra.NoArgs,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&c.upstream, "upstream", "", "`URL` of the site, under the name that it uses for itself")
	registerListen(flags, &c.listen)
	c.site.register(flags)
	c.bridge.register(flags)
	registerPageFlags(flags, &c.config, &c.publicURL)
	flags.BoolVar(&c.config.PreserveHost, "preserve-host", false, "forward the visitor's Host and map no address, for a site that knows its public name")
	flags.StringSliceVar(&c.trustedProxies, "trusted-proxies", nil, "`addresses` or CIDR ranges whose X-Forwarded-* headers are believed")
	flags.StringSliceVar(&c.config.AllowedHosts, "allow-host", nil, "further host `names` that a loopback listener answers to")
	flags.StringSliceVar(&c.config.HeaderSpellings, "header-case", nil, "request header `names` to send in exactly this letter case")
	flags.DurationVar(&c.config.UpstreamTimeout, "upstream-timeout", proxy.DefaultUpstreamTimeout, "longest wait for the site's response headers")
	flags.DurationVar(&c.config.UpstreamIdle, "upstream-idle", proxy.DefaultUpstreamIdle, "how long an unused connection to the site is kept")
	flags.DurationVar(&c.config.ClientIdle, "client-idle", proxy.DefaultClientIdle, "how long a client may stay silent")
	flags.BoolVar(&c.config.Console, "console", false, "show every visitor the inspector, with a console for calling tools")
	flags.StringVar(&c.auditFile, "audit", "", "`file` to append the audit log to")
	return cmd
}

func (c *serveCommand) run(cmd *cobra.Command, _ []string) error {
	if err := c.configure(); err != nil {
		return err
	}
	if c.auditFile != "" {
		audit, err := os.OpenFile(c.auditFile, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		if err != nil {
			return fmt.Errorf("--audit: %w", err)
		}
		defer audit.Close()
		c.config.Audit = audit
	}
	hub, err := c.bridge.open()
	if err != nil {
		return err
	}
	if c.config.MCP = hub; hub != nil {
		defer hub.Close()
	}
	return serveProxy(cmd.Context(), c.config, c.listen, func(address net.Addr) {
		slog.Info("serving", "url", browsableURL(address)+c.config.Upstream.EscapedPath(),
			"upstream", c.config.Upstream.Scheme+"://"+c.config.Upstream.Host)
	})
}

func (c *serveCommand) configure() (err error) {
	if c.upstream == "" {
		return errors.New("name the site with --upstream URL or WEBMCPD_UPSTREAM")
	}
	if c.config.Upstream, err = parseOrigin("upstream", c.upstream); err != nil {
		return err
	}
	if c.config.PublicURL, err = parsePublicURL(c.publicURL); err != nil {
		return err
	}
	if c.config.TrustedProxies, err = parseNetworks(c.trustedProxies); err != nil {
		return fmt.Errorf("--trusted-proxies: %w", err)
	}
	if path := c.config.Upstream.Path; path != "" && path != "/" {
		slog.Warn("the whole of the upstream's origin is served, not only the path in --upstream")
	}
	return c.site.load(&c.config)
}
