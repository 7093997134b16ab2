package main

import (
	"net/url"

	"github.com/spf13/pflag"

	"webmcpd/proxy"
	"webmcpd/proxy/scan/chromium"
)

// visitFlags say as whom, and with what, scan and check read a site.
type visitFlags struct {
	headers, cookies []string
	inBrowser        bool
	chromium         string
}

func (f *visitFlags) register(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.headers, "header", nil, "`header` to send, as 'Name: value'; may be repeated")
	flags.StringArrayVar(&f.cookies, "cookie", nil, "`cookies` to send, as 'name=value; other=value'; may be repeated")
	flags.BoolVar(&f.inBrowser, "browser", false, "read pages in an installed Chromium, for sites that scripts build")
	flags.StringVar(&f.chromium, "chromium", "", "`path` of the browser for --browser (default: the first one found)")
}

// browser returns nil without --browser.
func (f *visitFlags) browser(site *url.URL, config proxy.Config) (*chromium.Setup, error) {
	if !f.inBrowser {
		return nil, nil
	}
	path, err := chromium.Find(f.chromium)
	if err != nil {
		return nil, err
	}
	front, scripts, err := proxy.NewReadOnly(site, config)
	return &chromium.Setup{Path: path, Front: front, Scripts: scripts}, err
}
