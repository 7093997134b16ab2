package main

import (
	"net"
	"net/http"
	"net/url"

	"github.com/spf13/cobra"

	"webmcpd/policy"
	"webmcpd/proxy"
	"webmcpd/proxy/mcp"
	"webmcpd/proxy/server"
	"webmcpd/testsites/sites/demo"
)

func newDemoCommand() *cobra.Command {
	config := proxy.Config{Console: true}
	service := server.Service{DrainTimeout: server.DefaultDrainTimeout}
	cmd := &cobra.Command{
		Use:     "demo",
		Short:   "Serve an old-fashioned shop with WebMCP tools, to try them",
		Example: "  webmcpd demo",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			rules, err := policy.Parse("policy.yaml", []byte(demo.Policy))
			if err != nil {
				return err
			}
			config.Policy = rules
			// The shop has a port of its own, so that the proxy meets it as it would any site.
			listener, err := new(net.ListenConfig).Listen(cmd.Context(), "tcp", "127.0.0.1:0")
			if err != nil {
				return err
			}
			shop := &http.Server{Handler: demo.New(), ReadHeaderTimeout: proxy.DefaultClientIdle}
			defer shop.Close()
			go func() { _ = shop.Serve(listener) }() // if it fails, the proxy says that the site cannot be reached

			config.MCP = mcp.NewHub(mcp.Options{})
			defer config.MCP.Close()
			config.Upstream = &url.URL{Scheme: "http", Host: listener.Addr().String()}
			return runService(cmd.Context(), &service, config, func() {
				address := service.LocalURL()
				cmd.Printf("Open %s/ and call a tool from the console on the page, or press Record to make one.\n", address)
				cmd.Printf("To connect an MCP client, open %s%s\n", address, mcp.ConnectPath)
				cmd.Printf("The shop's login is %s, password %s. Press Ctrl+C to stop.\n", demo.User, demo.Password)
			})
		},
	}
	registerListen(cmd.Flags(), &service.Listen)
	registerAdmin(cmd.Flags(), &service.Admin)
	return cmd
}
