// Package diagnose explains why a page does or does not get tools, and what
// would keep a browser's own WebMCP from offering them.
package diagnose

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"

	"github.com/PuerkitoBio/goquery"

	"webmcpd/policy/web"
	"webmcpd/proxy/forward/addrmap"
	"webmcpd/proxy/inject"
	"webmcpd/proxy/scan/fetch"
	"webmcpd/synth/page"
)

// A Finding is something that an operator should know, and what to do about it.
type Finding struct {
	Problem, Fix string
}

// Report explains one page.
type Report struct {
	// Proxied is set if the page came through a running webmcpd. Otherwise the report says what one would do.
	Proxied bool
	Status  int
	// Page is nil if the response was no page.
	Page *page.Page
	// Obstacle is why the page gets no tools, or nil if it gets them.
	Obstacle *Finding
	// Warnings do not keep the tools off the page.
	Warnings []Finding
}

var bootTag = regexp.MustCompile(`<script src="[^"]*/_webmcpd/[^>]* data-webmcpd`)

// Options describe the proxy that would serve a page.
type Options struct {
	UpstreamRoots *x509.CertPool
	PublicURL     *url.URL
	OriginTrials  []string
	// Header holds the visitor's credentials.
	Header http.Header
	// Preview gives the proxy's own decision on a response.
	Preview func(*fetch.Response) inject.Skip
}

// Page fetches an address, on a site or on a proxy before it, and explains it under config.
func Page(ctx context.Context, address *url.URL, config Options) (*Report, error) {
	client := fetch.New(address, fetch.Options{Roots: config.UpstreamRoots, Header: config.Header})
	defer client.Close()
	res, err := client.Get(ctx, address)
	if redirect, ok := errors.AsType[*fetch.RedirectError](err); ok {
		return &Report{Obstacle: explainRedirect(address, redirect)}, nil
	} else if err != nil {
		return nil, err
	}

	skip := inject.Skip(res.Header.Get(inject.SkipHeader))
	report := &Report{Status: res.Status, Proxied: skip != "" || bootTag.Match(res.Body)}
	if !report.Proxied {
		skip = config.Preview(res)
	}
	if skip != "" {
		report.Obstacle = Explain(skip)
		return report, nil
	}

	report.Page, err = page.Parse(res.Body, res.Header.Get("Content-Type"), res.URL)
	if err != nil {
		return nil, err
	}
	s := subject{Response: res, document: goquery.NewDocumentFromNode(report.Page.Root), config: config, proxied: report.Proxied}
	report.Warnings = slices.Concat(s.nativeObstacles(), s.strayAddresses(ctx, client), s.thirdParties())
	if len(res.Body) > inject.MaxPage {
		report.Warnings = append(report.Warnings, Finding{
			fmt.Sprintf("The page is over %d MiB, so it loads with the primitives only.", inject.MaxPage>>20),
			"None is needed: its form tools appear after an agent's first call."})
	}
	return report, nil
}

// subject is a page that gets tools.
type subject struct {
	*fetch.Response
	document *goquery.Document
	config   Options
	proxied  bool
}

func explainRedirect(from *url.URL, redirect *fetch.RedirectError) *Finding {
	own, target := web.OriginOf(from), web.OriginOf(redirect.To)
	switch {
	case errors.Is(redirect, fetch.ErrRedirectLoop):
		return &Finding{"The page is in a redirect loop. Behind a proxy, that is a site insisting on its public name or on HTTPS.",
			"For the name, serve with --preserve-host. For HTTPS, use an https:// upstream, or name your TLS terminator in --trusted-proxies."}
	case own.Host == target.Host && own.Scheme == "http" && target.Scheme == "https":
		return &Finding{"The site redirects to HTTPS, which through the proxy would be a redirect loop.",
			fmt.Sprintf("Use --upstream %s. If that is the proxy's own public address, serve with --preserve-host.", target)}
	case addrmap.HandsOverAddress(own, redirect.To):
		return new(handover("The site redirects to", target))
	}
	return &Finding{fmt.Sprintf("The site redirects to %s. Visitors would leave the proxy or, if that is the proxy's address, be caught in a redirect loop.", target),
		fmt.Sprintf("If it is the proxy's public address, serve with --preserve-host. If it is the site's own, use --upstream %s. "+
			"If it is a login service, that must send visitors back to the public address, which takes --preserve-host.", target)}
}

var skips = map[inject.Skip]Finding{
	inject.SkipNotHTML:     {"The response is not HTML.", "Check the address of a page."},
	inject.SkipExcluded:    {"The policy excludes this path.", "Take it out of the policy's exclude list."},
	inject.SkipDownload:    {"Content-Disposition makes the response a download.", "Check the address of a page."},
	inject.SkipPartial:     {"The site sent only part of the page.", "Have it answer 200 to a request without Range."},
	inject.SkipNoTransform: {"The site sends Cache-Control: no-transform.", "Serve without --ignore-no-transform=false."},
	inject.SkipEncoding:    {"The Content-Encoding is not one of gzip, deflate, br and zstd.", "Have the site honour Accept-Encoding."},
	inject.SkipUnreadable:  {"The body broke off, or is not in its Content-Encoding.", "Mend the site's compression, or switch it off."},
	inject.SkipNotDocument: {"The body is a fragment or data, not a document.", "Check the page that loads it."},
	inject.SkipAMP:         {"It is an AMP page, which any added script would make invalid.", "Send agents to its canonical page."},
	inject.SkipNoScripts:   {"Its Content-Security-Policy allows no scripts.", "Have the site send script-src 'self'."},
	inject.SkipSandbox:     {"Its Content-Security-Policy sandboxes it.", "Have the sandbox allow-scripts and allow-same-origin."},
	inject.SkipHostName:    {"Its Content-Security-Policy would have to name a host that the syntax cannot hold.", "Use a DNS name without underscores as the public host."},
	inject.SkipIntegrity:   {"Its Integrity-Policy blocks scripts without a hash, and imports cannot carry one.", "Have the site send Integrity-Policy-Report-Only instead."},
}

// Explain says what a reason for skipping a page means, and what to do about it.
func Explain(skip inject.Skip) *Finding {
	finding, known := skips[skip]
	if !known {
		return &Finding{fmt.Sprintf("The proxy skipped it as %q.", skip), "Run check from the proxy's own version."}
	}
	finding.Problem += " (" + string(skip) + ")"
	return &finding
}
