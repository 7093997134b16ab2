package main

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/mail"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/spf13/pflag"
	"golang.org/x/net/idna"

	"webmcpd/policy"
	"webmcpd/proxy"
	"webmcpd/proxy/mcp/store"
	"webmcpd/proxy/server/certs"
)

// httpsFlags are serve's flags for HTTPS, and what they open. The zero value is plain HTTP.
type httpsFlags struct {
	domains           []string
	agree             bool
	options           certs.Options
	rootsFile         string
	storage, redis    string
	certFile, keyFile string
	httpListen        string

	source certs.Source
	acme   *certs.ACME
	client *redis.Client
}

func (f *httpsFlags) register(flags *pflag.FlagSet) {
	flags.StringSliceVar(&f.domains, "domain", nil, "public host `names` to serve over HTTPS; --listen then defaults to :443")
	flags.BoolVar(&f.agree, "acme-agree", false, "agree to the authority's terms, and get certificates for --domain or the policy's sites")
	flags.StringVar(&f.options.Email, "acme-email", "", "contact `address` for the authority")
	flags.StringVar(&f.options.Directory, "acme-directory", certs.DefaultDirectory, "`URL` of the authority's ACME directory")
	flags.StringVar(&f.rootsFile, "acme-ca", "", "PEM `file` of further authorities to trust for --acme-directory")
	flags.StringVar(&f.storage, "storage", "", "`folder` for automatic certificates (default: webmcpd in your configuration folder)")
	flags.StringVar(&f.certFile, "tls-cert", "", "PEM `file` of your own certificate chain, reloaded when it changes")
	flags.StringVar(&f.keyFile, "tls-key", "", "PEM `file` of its key (default: the same file)")
	flags.StringVar(&f.httpListen, "http-listen", "", "`address` that redirects to HTTPS, or off (default: port 80, if --listen has port 443)")
}

func (f *httpsFlags) on() bool        { return f.certFile != "" || f.automatic() }
func (f *httpsFlags) automatic() bool { return f.certFile == "" && (f.agree || len(f.domains) > 0) }

// configure checks the flags, and gives config its domains.
func (f *httpsFlags) configure(config *proxy.Config) (err error) {
	for i, typed := range f.domains {
		f.domains[i], err = idna.Lookup.ToASCII(strings.TrimSuffix(strings.TrimSpace(typed), "."))
		if err != nil || slices.Contains(strings.Split(f.domains[i], "."), "") {
			return fmt.Errorf("--domain: %q is not a host name; write it like wiki.example.org, without scheme, port or wildcard", typed)
		}
	}
	config.Domains = f.domains
	switch {
	case f.keyFile != "" && f.certFile == "":
		return errors.New("--tls-key needs --tls-cert")
	case f.certFile != "" && f.agree:
		return errors.New("give either --tls-cert, for your own certificate, or --acme-agree, for automatic ones")
	case f.certFile != "":
		if f.source, err = certs.LoadFiles(f.certFile, cmp.Or(f.keyFile, f.certFile)); err != nil {
			return fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
	case f.automatic():
		return cmp.Or(f.configureAuthority(), f.checkNames(config.Policy))
	}
	return nil
}

func (f *httpsFlags) configureAuthority() (err error) {
	if !f.agree {
		return errors.New("--domain needs --acme-agree, to accept the certificate authority's terms, or your own certificate in --tls-cert")
	}
	if _, err := parseOrigin("acme-directory", f.options.Directory); err != nil {
		return err
	}
	if f.options.Email != "" {
		contact, err := mail.ParseAddress(f.options.Email)
		if err != nil {
			return fmt.Errorf("--acme-email: %q is not an e-mail address", f.options.Email)
		}
		f.options.Email = contact.Address
	}
	if f.rootsFile != "" {
		if f.options.Roots, err = loadRoots(f.rootsFile); err != nil {
			return fmt.Errorf("--acme-ca: %w", err)
		}
	}
	return nil
}

// names are those that get automatic certificates under a policy.
func (f *httpsFlags) names(current *policy.Policy) []string {
	if len(f.domains) > 0 {
		return f.domains
	}
	var hosts []string
	for _, site := range current.Sites {
		hosts = append(hosts, site.Host)
	}
	return hosts
}

func (f *httpsFlags) checkNames(next *policy.Policy) error {
	if !f.automatic() {
		return nil
	}
	if len(f.names(next)) == 0 {
		return errors.New("--acme-agree needs names to certify: give --domain, or list `sites` in the policy")
	}
	for _, name := range f.names(next) {
		if len(next.Sites) > 0 && !slices.ContainsFunc(next.Sites, func(site policy.Site) bool { return site.Host == name }) {
			return fmt.Errorf("--domain: %s is not among the policy's `sites`; without --domain, each of them gets a certificate", name)
		}
		if err := certs.CheckName(name, f.options.Directory); err != nil {
			return err
		}
	}
	return nil
}

// redirectAddress is where to listen for plain HTTP, or "".
func (f *httpsFlags) redirectAddress(listen string) string {
	if !f.on() || strings.EqualFold(f.httpListen, "off") {
		return ""
	}
	if host, standard := strings.CutSuffix(listen, ":443"); standard && f.httpListen == "" {
		return host + ":80"
	}
	return f.httpListen
}

// open returns the public listener's TLS configuration, or nil for plain HTTP.
func (f *httpsFlags) open(open listeners) (*tls.Config, error) {
	if f.automatic() {
		if err := f.openStorage(); err != nil {
			return nil, err
		}
		f.options.HTTPS, f.options.HTTP = tcpAddress(open.public), tcpAddress(open.redirect)
		f.acme = certs.NewACME(f.options)
		f.source = f.acme
	}
	if f.source == nil {
		return nil, nil
	}
	return f.source.TLSConfig(), nil
}

func (f *httpsFlags) openStorage() (err error) {
	if f.redis != "" {
		if f.client, err = store.Client(f.redis); err != nil {
			return fmt.Errorf("--redis: %w", err)
		}
		f.options.Storage = certs.Redis(f.client)
		return nil
	}
	if f.storage == "" {
		base, err := os.UserConfigDir()
		if err != nil {
			return fmt.Errorf("name a folder for certificates with --storage (%w)", err)
		}
		f.storage = filepath.Join(base, "webmcpd")
	}
	if f.options.Storage, err = certs.Folder(f.storage); err != nil {
		return fmt.Errorf("--storage: certificates need a folder that can be written and that lasts (%w)", err)
	}
	return nil
}

// certify keeps the automatic certificates in step with a policy.
func (f *httpsFlags) certify(current *policy.Policy) {
	if f.acme != nil {
		f.acme.Manage(f.names(current))
	}
}

func (f *httpsFlags) redirect(public *url.URL, httpsPort int) http.Handler {
	if f.acme != nil {
		return f.acme.AnswerChallenges(certs.Redirect(public, httpsPort))
	}
	return certs.Redirect(public, httpsPort)
}

func (f *httpsFlags) expiries() map[string]time.Time {
	if f.source == nil {
		return nil
	}
	return f.source.Expiries()
}

func (f *httpsFlags) close() {
	if f.acme != nil {
		f.acme.Close()
	}
	if f.client != nil {
		_ = f.client.Close()
	}
}
