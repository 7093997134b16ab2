package main

import (
	"errors"
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"

	"webmcpd/proxy"
	"webmcpd/proxy/api"
	"webmcpd/proxy/server"
)

type serveCommand struct {
	service        server.Service
	config         proxy.Config
	site           siteFlags
	bridge         bridgeFlags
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
		Example: `  # On this machine, at http://127.0.0.1:8080
  webmcpd serve --upstream http://localhost:3000

  # In public, with a certificate from Let's Encrypt, and metrics
  webmcpd serve --upstream http://wiki.internal --domain wiki.example.org --acme-agree --admin 127.0.0.1:9180

  # Behind nginx or Caddy
  webmcpd serve --upstream http://wiki.internal --public-url https://wiki.example.org --trusted-proxies 127.0.0.1

  # Several sites, listed in a policy
  webmcpd serve --policy sites.yaml --listen :8080`,
		Args: cobra.NoArgs,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&c.upstream, "upstream", "", "`URL` of the site, under the name that it uses for itself")
	registerListen(flags, &c.service.Listen)
	c.site.register(flags)
	flags.BoolVar(&c.config.Simulate, "simulate", false, "try a live site: nothing consequential is sent, by an agent or by a person")
	flags.BoolVar(&c.config.Console, "console", false, "show every visitor the inspector, with a console for calling tools")
	c.bridge.register(flags)
	registerHTTPS(flags, &c.service.HTTPS)
	registerAdmin(flags, &c.service.Admin)
	flags.StringVar(&c.auditFile, "audit", "", "`file` to append the audit log to")
	flags.DurationVar(&c.service.DrainDelay, "drain-delay", 0, "how long to go on serving, but not ready, after a signal to stop")
	flags.DurationVar(&c.service.DrainTimeout, "drain-timeout", server.DefaultDrainTimeout, "how long requests under way then have to finish")
	registerPageFlags(flags, &c.config, &c.publicURL)
	flags.BoolVar(&c.config.PreserveHost, "preserve-host", false, "forward the visitor's Host and map no address, for a site that knows its public name")
	flags.StringSliceVar(&c.trustedProxies, "trusted-proxies", nil, "`addresses` or CIDR ranges whose X-Forwarded-* headers are believed")
	flags.StringSliceVar(&c.config.AllowedHosts, "allow-host", nil, "further host `names` that a loopback listener answers to")
	flags.StringSliceVar(&c.config.HeaderSpellings, "header-case", nil, "request header `names` to send in exactly this letter case")
	flags.DurationVar(&c.config.UpstreamTimeout, "upstream-timeout", proxy.DefaultUpstreamTimeout, "longest wait for the site's response headers")
	flags.DurationVar(&c.config.UpstreamIdle, "upstream-idle", proxy.DefaultUpstreamIdle, "how long an unused connection to the site is kept")
	flags.DurationVar(&c.config.ClientIdle, "client-idle", proxy.DefaultClientIdle, "how long a client may stay silent")
	return cmd
}

func (c *serveCommand) run(cmd *cobra.Command, _ []string) error {
	// The watch begins before the first reading, so that no change falls between them.
	var stopWatching func()
	c.service.Reloads, stopWatching = server.WatchPolicy(cmd.Context(), c.site.policyFile)
	defer stopWatching()
	if err := c.configure(cmd); err != nil {
		return err
	}
	if c.auditFile != "" {
		audit, err := api.OpenAuditFile(c.auditFile)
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
	c.config.MCP = hub
	if hub != nil {
		defer hub.Close()
	}
	return runService(cmd.Context(), &c.service, c.config, c.service.Announce)
}

func (c *serveCommand) configure(cmd *cobra.Command) (err error) {
	if c.upstream != "" {
		c.config.Upstream, err = parseOrigin("upstream", c.upstream)
		if err != nil {
			return err
		}
		if path := c.config.Upstream.Path; path != "" && path != "/" {
			slog.Warn("the whole of the upstream's origin is served, not only the path in --upstream")
		}
	}
	c.config.PublicURL, err = parsePublicURL(c.publicURL)
	if err != nil {
		return err
	}
	c.config.TrustedProxies, err = parseNetworks(c.trustedProxies)
	if err != nil {
		return fmt.Errorf("--trusted-proxies: %w", err)
	}
	if min(c.service.DrainDelay, c.service.DrainTimeout) < 0 {
		return errors.New("--drain-delay and --drain-timeout cannot be negative")
	}
	if err := c.site.read(&c.config); err != nil {
		return err
	}
	return c.configureHTTPS(cmd)
}

func (c *serveCommand) configureHTTPS(cmd *cobra.Command) error {
	https := &c.service.HTTPS
	https.Redis = c.bridge.redis
	if _, err := parseOrigin("acme-directory", https.Options.Directory); err != nil && https.Automatic() {
		return err
	}
	if err := https.Configure(c.config.Policy); err != nil {
		return err
	}
	c.config.Domains = https.Domains
	if c.bridge.redis != "" && !c.bridge.on && !https.Automatic() {
		return errors.New("--redis holds MCP pairings and automatic certificates, so it needs --mcp or --domain")
	}
	if https.On() && !cmd.Flags().Changed("listen") {
		c.service.Listen = ":443"
	}
	return nil
}
