// Package chromium reads a site's pages in an installed Chromium. The browser can reach nothing
// but a gateway of ours, which passes the site's own requests to a proxy that simulates.
package chromium

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

var executables = []string{
	"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge",
	"/Applications/Chromium.app/Contents/MacOS/Chromium", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	`C:\Program Files\Google\Chrome\Application\chrome.exe`, `C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe`,
}

// Find returns the path of the named browser or, for "", of an installed one.
func Find(named string) (string, error) {
	const advice = "Install it, as with `apt install chromium` or from https://www.chromium.org/getting-involved/download-chromium/, " +
		"or give the path of Chrome or Edge in --chromium"
	candidates, sought := executables, "Chromium, and none was found"
	if named != "" {
		candidates, sought = []string{named}, "Chromium, and "+named+" is no program"
	}
	for _, name := range candidates {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("--browser needs " + sought + ". " + advice)
}

// Setup is what a command chooses for its browser.
type Setup struct {
	// Path is from Find.
	Path string
	// Front is the proxy for the site, at the site's own origin. It must simulate.
	Front http.Handler
	// Scripts is the folder of Front's page scripts, with a slash at its end.
	Scripts string
}

// Browser is one tab with a profile of its own. It serves one goroutine.
type Browser struct {
	ctx     context.Context
	gateway *gateway
	scripts string
	stop    func()
}

// Start opens a browser for the origin of site. header holds the credentials.
// vet is asked before each request to the site; isPage is set for a page or a frame.
func Start(ctx context.Context, setup Setup, site *url.URL, header http.Header, vet func(address *url.URL, isPage bool) error) (*Browser, error) {
	g, err := newGateway(site, setup.Front, vet)
	if err != nil {
		return nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(setup.Path), chromedp.WindowSize(1280, 900))
	for name, value := range flags(g, os.Geteuid()) {
		options = append(options, chromedp.Flag(name, value))
	}
	// The browser outlasts ctx, so that Close can end it in good order.
	allocator, stopAllocator := chromedp.NewExecAllocator(context.WithoutCancel(ctx), options...)
	tab, stopTab := chromedp.NewContext(allocator, chromedp.WithErrorf(func(string, ...any) {}))
	b := &Browser{ctx: tab, gateway: g, scripts: site.Scheme + "://" + site.Host + setup.Scripts}
	b.stop = func() {
		stopTab()
		stopAllocator()
		g.close()
	}
	cancelStop := context.AfterFunc(ctx, stopAllocator)
	err = b.prepare(ctx, site, header)
	cancelStop()
	if err != nil {
		b.stop()
		return nil, fmt.Errorf("cannot start %s: %w", setup.Path, err)
	}
	return b, nil
}

// flags confine the browser to the gateway.
func flags(g *gateway, user int) map[string]any {
	return map[string]any{
		"host-resolver-rules":                 "MAP * " + g.address,
		"ignore-certificate-errors-spki-list": g.keyHash,
		"no-proxy-server":                     true,
		"disable-quic":                        true,
		"force-webrtc-ip-handling-policy":     "disable_non_proxied_udp",
		"webrtc-ip-handling-policy":           "disable_non_proxied_udp",
		"disable-component-update":            true,
		"disable-popup-blocking":              false,
		"disable-gpu":                         true,
		"disable-features":                    "Translate,HttpsUpgrades,WebMCP,OptimizationHints,AutofillServerCommunication,InitialWebUI,WebUIOmniboxPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess",
		// A page that is kept there keeps its long polls, which use up the six connections to the site.
		"disable-back-forward-cache": true,
		// Chromium refuses to run as root with its sandbox.
		"no-sandbox": user == 0,
	}
}

// prepare gives the credentials to the browser, not to the gateway, which any local process could reach.
func (b *Browser) prepare(ctx context.Context, site *url.URL, header http.Header) error {
	err := chromedp.Listen(b.ctx, func(event any) {
		switch event := event.(type) {
		case *page.EventJavascriptDialogOpening:
			answer := object{"accept": event.Type == "beforeunload"}
			go func() { _ = b.send(b.ctx, "Page.handleJavaScriptDialog", answer, nil) }() // it fails only if the dialog has gone
		case *network.EventRequestWillBeSent:
			if event.Type == "Script" {
				b.gateway.noteScript(event.Request.URL)
			}
		}
	})
	if err != nil {
		return err
	}
	cookies, others := []object{}, object{}
	for name, values := range header {
		if name != "Cookie" {
			others[name] = strings.Join(values, ", ")
		}
	}
	for pair := range strings.SplitSeq(header.Get("Cookie"), "; ") {
		if name, value, found := strings.Cut(pair, "="); found {
			cookies = append(cookies, object{"name": name, "value": value, "url": site.Scheme + "://" + site.Host + "/", "path": "/"})
		}
	}
	return errors.Join(
		b.send(ctx, "Network.setCookies", object{"cookies": cookies}, nil),
		b.send(ctx, "Network.setExtraHTTPHeaders", object{"headers": others}, nil),
		b.send(ctx, "Browser.setDownloadBehavior", object{"behavior": "deny"}, nil),
		// A policy with nonces would refuse our import.
		b.send(ctx, "Page.setBypassCSP", object{"enabled": true}, nil),
	)
}

type object = map[string]any

// send calls a method of the DevTools protocol. reply may be nil.
func (b *Browser) send(ctx context.Context, method string, params object, reply any) error {
	var raw json.RawMessage
	err := chromedp.FromContext(b.ctx).Target.Call(ctx, method, params, &raw)
	if err != nil || reply == nil {
		return err
	}
	return json.Unmarshal(raw, reply)
}

// Held returns what has been kept from the site so far.
func (b *Browser) Held() Held { return b.gateway.report() }

// Close ends the browser and removes its profile.
func (b *Browser) Close() {
	ctx, cancel := context.WithTimeout(b.ctx, 10*time.Second)
	defer cancel()
	_ = chromedp.Cancel(ctx) // stop ends one that does not go by itself
	b.stop()
}
