package main

import (
	"context"
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"webmcpd/policy/web"
	"webmcpd/proxy"
	"webmcpd/proxy/api/inbound"
	"webmcpd/proxy/mcp"
	"webmcpd/proxy/mcp/oauth"
	"webmcpd/proxy/mcp/store"
)

// bridgeFlags are serve's flags for MCP clients.
type bridgeFlags struct {
	on       bool
	redis    string
	lifetime time.Duration
	offline  bool
}

func (f *bridgeFlags) register(flags *pflag.FlagSet) {
	flags.BoolVar(&f.on, "mcp", false, "serve MCP clients at "+mcp.EndpointPath+", and let people connect a tab at "+mcp.ConnectPath)
	flags.StringVar(&f.redis, "redis", "", "`URL` of a Redis or Valkey server, through which replicas share MCP pairings and certificates")
	flags.DurationVar(&f.lifetime, "mcp-lifetime", mcp.DefaultLifetime, "how long an MCP client's connection lasts")
	flags.BoolVar(&f.offline, "mcp-no-client-fetch", false, "never fetch an OAuth client's metadata document, so that clients register; for servers that cannot reach the internet")
}

// open returns the hub that the flags ask for, or nil without --mcp.
func (f *bridgeFlags) open() (*mcp.Hub, error) {
	options := mcp.Options{Lifetime: f.lifetime}
	if !f.offline {
		options.Documents = oauth.NewDocuments(nil)
	}
	switch {
	case !f.on:
		return nil, nil
	case f.lifetime <= 0:
		return nil, errors.New("--mcp-lifetime must be positive, such as 12h")
	case f.redis != "":
		shared, err := store.Redis(f.redis)
		if err != nil {
			return nil, fmt.Errorf("--redis: %w", err)
		}
		options.Store = shared
	}
	return mcp.NewHub(options), nil
}

type mcpCommand struct {
	site     siteFlags
	config   proxy.Config
	upstream string
	port     uint16
}

func newMCPCommand() *cobra.Command {
	var c mcpCommand
	cmd := &cobra.Command{
		Use:   "mcp --upstream URL",
		Short: "Serve any site to a desktop agent, as an MCP server on stdio",
		Long: "Serve any site to a desktop agent, as an MCP server on stdio.\n\n" +
			"The agent can read the site anonymously at once. To let it act under your login, open the address that it gives you.",
		Example: "  webmcpd mcp --upstream https://wiki.example.org",
		Args:    cobra.NoArgs,
		RunE:    c.run,
	}
	cmd.Flags().StringVar(&c.upstream, "upstream", "", "`URL` of the site")
	cmd.Flags().Uint16Var(&c.port, "port", 0, "loopback `port` for your browser (default: any free one)")
	c.site.register(cmd.Flags())
	return cmd
}

func (c *mcpCommand) run(cmd *cobra.Command, _ []string) (err error) {
	if c.upstream == "" {
		return errors.New("name the site with --upstream URL or WEBMCPD_UPSTREAM")
	}
	c.config.Upstream, err = parseOrigin("upstream", c.upstream)
	if err != nil {
		return err
	}
	if err := c.site.load(&c.config); err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(cmd.Context(), "tcp", "127.0.0.1:"+strconv.Itoa(int(c.port)))
	if err != nil {
		return fmt.Errorf("--port: %w", err)
	}
	defer listener.Close()
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	c.config.PublicURL = &url.URL{Scheme: "http", Host: net.JoinHostPort(localName(c.config.Upstream), port)}
	c.config.Version, c.config.Build = version(), build()
	c.config.MCP = mcp.NewHub(mcp.Options{Personal: true})
	defer c.config.MCP.Close()
	site, err := proxy.New(c.config)
	if err != nil {
		return err
	}
	server := site.Server()
	server.Handler = onlyAt(web.OriginOf(c.config.PublicURL), site)
	defer server.Close()
	go func() { _ = server.Serve(listener) }() // reading goes on without it
	slog.Info("to let the agent act under your login, open this address", "url", c.config.PublicURL.String()+mcp.ConnectPath)
	if err := site.Bridge().ServeClient(cmd.Context(), &sdk.StdioTransport{}); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

var notInNames = regexp.MustCompile(`[^a-z0-9]+`)

// localName is an origin's own name on this machine. Cookies ignore ports and may be set
// for a parent domain, so it is a single label, with a hash that no other origin can be made to share.
func localName(upstream *url.URL) string {
	origin := web.OriginOf(upstream)
	sum := sha256.Sum256([]byte(origin.String()))
	readable := strings.Trim(notInNames.ReplaceAllString(origin.Host, "-"), "-")
	label := readable[:min(len(readable), 40)] + "-" + strings.ToLower(base32.StdEncoding.EncodeToString(sum[:10]))
	return strings.TrimPrefix(label, "-") + ".localhost"
}

// onlyAt refuses other Host names, which would bring other sites' cookies, and anything from other sites' pages but a link.
func onlyAt(public web.Origin, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		followsLink := r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document"
		switch {
		case !strings.EqualFold(r.Host, public.Authority()):
			http.Error(w, "This site is served only at "+public.String()+"/", http.StatusForbidden)
		case inbound.IsForeign(r, public.String()) && !followsLink:
			http.Error(w, "Pages of other sites may not use this address.", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
