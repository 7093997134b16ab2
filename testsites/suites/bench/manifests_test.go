//go:build bench

package bench

import (
	"bytes"
	"fmt"
	"net/url"
	"testing"

	"webmcpd/policy"
	"webmcpd/proxy/inject/manifests"
	"webmcpd/shim"
	"webmcpd/synth"
	pagemodel "webmcpd/synth/page"
)

const htmlType = "text/html; charset=utf-8"

func synthesizer(rules *policy.Policy) manifests.Synthesize {
	engine := synth.New(rules)
	return func(body []byte, contentType string, address *url.URL) ([]byte, error) {
		parsed, err := pagemodel.Parse(body, contentType, address)
		if err != nil {
			return nil, err
		}
		return shim.JSON(engine.Manifest(parsed))
	}
}

func TestManifestsOfExcerptsEqualThoseOfTheWholePages(t *testing.T) {
	pages := realPages(t)
	for _, text := range []string{"version: 1", "presets: [wordpress, mediawiki, dokuwiki, adminer]"} {
		rules, err := policy.Parse("policy.yaml", []byte(text))
		must(t, err)
		synthesize, cache, remembered := synthesizer(rules), manifests.New(rules), 0
		for _, page := range pages {
			live, parsed := newLivePage(page, "8080"), 0
			for visit := range 3 {
				address, _ := url.Parse("http://127.0.0.1:8080" + live.target(visit))
				whole := &manifests.Page{Body: live.render(visit, newTokens), ContentType: htmlType, Address: address}
				parsed = 0
				got, err := cache.Manifest(whole, func(body []byte, contentType string, address *url.URL) ([]byte, error) {
					parsed += len(body)
					return synthesize(body, contentType, address)
				})
				must(t, err)
				if want, _ := synthesize(whole.Body, htmlType, address); !bytes.Equal(got, want) {
					t.Errorf("%s %s:\n got %s\nwant %s", page.App, page.Target, got, want)
					break
				}
			}
			if parsed == 0 {
				remembered++
			} else {
				t.Logf("%s %s: %d of %d bytes are parsed on each view", page.App, page.Target, parsed, len(page.Body))
			}
		}
		fmt.Printf("under %q, the manifests of %d of %d pages are remembered\n", text, remembered, len(pages))
	}
}
