package diagnose

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"

	"github.com/PuerkitoBio/goquery"

	"webmcpd/policy/web"
	"webmcpd/proxy/forward/addrmap"
	"webmcpd/proxy/forward/csp"
	"webmcpd/proxy/scan/fetch"
)

// maxPinnedFiles bounds the files that one check fetches.
const maxPinnedFiles = 20

const pinnedFix = "Serve under the site's own name with --preserve-host, or have the site use relative addresses there."

// strayAddresses lists what may lead a visitor off the proxy.
func (s subject) strayAddresses(ctx context.Context, client *fetch.Client) []Finding {
	own := web.OriginOf(s.URL)
	// Behind a running proxy the site's own address is unknown, so all that is pinned is in doubt.
	holdsAddress, verb := func([]byte) bool { return true }, "may hold"
	if !s.proxied {
		holdsAddress, verb = addrmap.New(own, web.Origin{Scheme: "https", Host: "public.invalid"}).Out.Contains, "holds"
	}

	var findings []Finding
	if slices.ContainsFunc(s.pinnedInline(), holdsAddress) {
		findings = append(findings, Finding{"Inline code " + verb + " the site's address, but a CSP hash pins it, so it is not mapped.", pinnedFix})
	}
	pinned := slices.Concat(s.addresses("script[integrity]", "src"), s.addresses("link[integrity]", "href"))
	pinned = slices.DeleteFunc(pinned, func(file *url.URL) bool { return web.OriginOf(file) != own })
	for _, file := range pinned[:min(len(pinned), maxPinnedFiles)] {
		content, err := readPinned(ctx, client, file)
		if err != nil {
			findings = append(findings, Finding{
				fmt.Sprintf("%s is pinned by integrity, and could not be searched for the site's address: %v.", file.EscapedPath(), err),
				"See whether the file loads in a browser, and check again.",
			})
		} else if holdsAddress(content) {
			findings = append(findings, Finding{file.EscapedPath() + " " + verb + " the site's address, but integrity pins it, so it is not mapped.", pinnedFix})
		}
	}
	return slices.Compact(findings)
}

// readPinned does not take an error page for the file.
func readPinned(ctx context.Context, client *fetch.Client, file *url.URL) ([]byte, error) {
	res, err := client.Get(ctx, file)
	if err != nil {
		return nil, err
	}
	if res.Status != http.StatusOK {
		return nil, fmt.Errorf("the site answered %s", res.StatusText())
	}
	return res.Body, nil
}

// returnParameter tells a login or payment link from one that only shares the page.
var returnParameter = regexp.MustCompile(`(?i)(?:^|&)[^=&]*(?:redirect|return|callback|service|reply|success|continue|SAMLRequest)[^=&]*=`)

// thirdParties lists the forms that are sent elsewhere, and the links that ask to have the visitor sent back.
func (s subject) thirdParties() []Finding {
	own := web.OriginOf(s.URL)
	var findings []Finding
	for _, form := range s.document.Find("form[action]").EachIter() {
		action, err := s.URL.Parse(form.AttrOr("action", ""))
		if err != nil || action.Host == "" || web.OriginOf(action) == own {
			continue
		}
		target := web.OriginOf(action)
		returnFields := form.Find("input").FilterFunction(func(_ int, field *goquery.Selection) bool {
			return field.AttrOr("name", "") == "SAMLRequest" || addrmap.IsNamedIn(own, field.AttrOr("value", ""))
		})
		// Behind a running proxy, own is the public address, which is the right one to hand over.
		if !s.proxied && (returnFields.Length() > 0 || addrmap.HandsOverAddress(own, action)) {
			findings = append(findings, handover("A form is sent to", target))
			continue
		}
		findings = append(findings, Finding{fmt.Sprintf("A form is sent to %s, past the proxy.", target),
			fmt.Sprintf("If that is this site under another name, use --upstream %s. "+
				"If it must send visitors back, as a payment does, serve with --preserve-host. Otherwise none is needed: the approval panel shows it.", target)})
	}
	for _, link := range s.addresses("a", "href") {
		if !s.proxied && returnParameter.MatchString(link.RawQuery) && addrmap.HandsOverAddress(own, link) {
			findings = append(findings, handover("A link leads to", web.OriginOf(link)))
		}
	}
	return slices.Compact(findings)
}

func handover(how string, thirdParty web.Origin) Finding {
	return Finding{
		fmt.Sprintf("%s %s with a return address, as a login or a payment does. That address is not mapped, so visitors come back to it.", how, thirdParty),
		"Unless it is the public address already, set the site's base URL to that, register it with the service, and serve with --preserve-host.",
	}
}

// pinnedInline returns the inline code that the proxy leaves alone.
func (s subject) pinnedInline() [][]byte {
	var pinned csp.Pinned
	pinned.Add(slices.Concat(s.Header[csp.Header], s.Header[csp.ReportOnlyHeader], s.metaHeader(csp.Header))...)
	var code [][]byte
	for _, element := range s.document.Find("script:not([src], [data-webmcpd]), style").EachIter() {
		if pinned.Holds(goquery.NodeName(element), element.AttrOr("type", ""), element.AttrOr("nonce", "")) {
			code = append(code, []byte(element.Text()))
		}
	}
	return code
}

func (s subject) addresses(selector, attribute string) []*url.URL {
	var addresses []*url.URL
	for _, element := range s.document.Find(selector + "[" + attribute + "]").EachIter() {
		if address, err := s.URL.Parse(element.AttrOr(attribute, "")); err == nil {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// metaHeader returns what the page's meta elements give for a header.
func (s subject) metaHeader(name string) []string {
	return s.document.Find(`meta[http-equiv="` + name + `" i]`).Map(func(_ int, meta *goquery.Selection) string { return meta.AttrOr("content", "") })
}
