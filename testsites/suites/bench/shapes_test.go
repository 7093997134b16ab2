//go:build bench

package bench

import (
	"bytes"
	"fmt"
	"net/url"
	"testing"

	"webmcpd/policy"
	"webmcpd/proxy/inject/shapes"
	"webmcpd/shim"
	"webmcpd/synth"
	pagemodel "webmcpd/synth/page"
)

func TestRememberedManifestsEqualThoseOfTheWholePages(t *testing.T) {
	for _, text := range []string{"version: 1", "presets: [wordpress, mediawiki, dokuwiki, adminer]"} {
		rules, err := policy.Parse("policy.yaml", []byte(text))
		must(t, err)
		synthesize := synthesizer(rules)
		syntheses, pages, remembered := 0, realPages(t), 0
		cache := shapes.New(rules, func(body []byte, contentType string, address *url.URL) ([]byte, error) {
			syntheses++
			return synthesize(body, contentType, address)
		})
		for _, page := range pages {
			live := newLivePage(page, "8080")
			address, _ := url.Parse("http://127.0.0.1:8080" + page.Target)
			for range 12 {
				body := live.render(newTokens)
				syntheses = 0
				got, err := cache.Manifest(body, "text/html; charset=utf-8", address)
				must(t, err)
				if want, _ := synthesize(body, "text/html; charset=utf-8", address); !bytes.Equal(got, want) {
					t.Fatalf("%s:\n got %s\nwant %s", page.Name, got, want)
				}
			}
			if syntheses == 0 {
				remembered++
			} else {
				t.Log("parsed every time:", page.Name)
			}
		}
		fmt.Printf("%d of %d pages are served from the cache under %q\n", remembered, len(pages), text)
	}
}

func synthesizer(rules *policy.Policy) shapes.Synthesize {
	engine := synth.New(rules)
	return func(body []byte, contentType string, address *url.URL) ([]byte, error) {
		parsed, err := pagemodel.Parse(body, contentType, address)
		if err != nil {
			return nil, err
		}
		return shim.JSON(engine.Manifest(parsed))
	}
}
