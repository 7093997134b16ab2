package main

import (
	"context"

	"github.com/spf13/pflag"

	"webmcpd/proxy"
	"webmcpd/proxy/server"
	"webmcpd/proxy/server/admin"
	"webmcpd/proxy/server/certs"
)

// runService serves the sites of config until ctx ends, and calls ready once connections are accepted.
func runService(ctx context.Context, service *server.Service, config proxy.Config, ready func()) error {
	config.Version, config.Build = version(), build()
	service.Version, service.Simulate = config.Version, config.Simulate
	service.Upstream, service.PublicURL = config.Upstream, config.PublicURL
	service.NewSites = func(observer admin.Observer) (server.Sites, error) {
		config.Observer = observer
		return proxy.NewSites(config)
	}
	return service.Run(ctx, config.Policy, ready)
}

func registerListen(flags *pflag.FlagSet, listen *string) {
	flags.StringVar(listen, "listen", "127.0.0.1:8080", "`address` to listen on")
}

func registerAdmin(flags *pflag.FlagSet, admin *string) {
	flags.StringVar(admin, "admin", "", "private `address` for health checks, metrics and the status page")
}

func registerHTTPS(flags *pflag.FlagSet, https *server.HTTPS) {
	flags.StringSliceVar(&https.Domains, "domain", nil, "public host `names` to serve over HTTPS; --listen then defaults to :443")
	flags.BoolVar(&https.Agree, "acme-agree", false, "agree to the authority's terms, and get certificates for --domain or the policy's sites")
	flags.StringVar(&https.Options.Email, "acme-email", "", "contact `address` for the authority")
	flags.StringVar(&https.Options.Directory, "acme-directory", certs.DefaultDirectory, "`URL` of the authority's ACME directory")
	flags.StringVar(&https.RootsFile, "acme-ca", "", "PEM `file` of further authorities to trust for --acme-directory")
	flags.StringVar(&https.Storage, "storage", "", "`folder` for automatic certificates (default: webmcpd in your configuration folder)")
	flags.StringVar(&https.CertFile, "tls-cert", "", "PEM `file` of your own certificate chain, reloaded when it changes")
	flags.StringVar(&https.KeyFile, "tls-key", "", "PEM `file` of its key (default: the same file)")
	flags.StringVar(&https.HTTPListen, "http-listen", "", "`address` that redirects to HTTPS, or off (default: port 80, if --listen has port 443)")
}
