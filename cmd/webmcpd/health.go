package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"webmcpd/proxy/api"
	"webmcpd/proxy/server"
	"webmcpd/proxy/server/admin"
)

func newHealthCommand() *cobra.Command {
	var listen, adminAddress string
	cmd := &cobra.Command{
		Use:   "health",
		Short: "Succeed if a running webmcpd is well, for a container's health check",
		Long: "Succeeds if a running webmcpd is well. It reads the same variables as serve.\n" +
			"With --admin the process must be ready; otherwise its listener must answer. The site is not asked.",
		Example: "  webmcpd health\n  webmcpd health --admin 127.0.0.1:9180",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			address := server.LocalURL(cmp.Or(adminAddress, listen))
			address.Path = api.Prefix
			if adminAddress != "" {
				address.Path = admin.ReadyPath
			}
			// A transport of its own heeds no HTTP_PROXY.
			client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: 4 * time.Second}
			res, err := client.Get(address.String())
			if err != nil {
				return fmt.Errorf("no answer from %s: %w", address.Host, errors.Unwrap(err))
			}
			defer res.Body.Close()
			// The public listener has no page for this, and under HTTPS answers plain HTTP with 400.
			if res.StatusCode >= 500 || adminAddress != "" && res.StatusCode != http.StatusOK {
				return fmt.Errorf("%s is not ready: %s", address.Host, res.Status)
			}
			cmd.Println("ok")
			return nil
		},
	}
	registerListen(cmd.Flags(), &listen)
	registerAdmin(cmd.Flags(), &adminAddress)
	return cmd
}
