package scan

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/time/rate"

	"webmcpd/policy"
	"webmcpd/proxy/scan/fetch"
	"webmcpd/proxy/scan/robots"
	"webmcpd/synth/page"
	"webmcpd/synth/records"
)

const (
	agentName   = "webmcpd"
	maxSitemaps = 10
)

// readRobots takes on the site's rules for crawlers, and returns the addresses of its sitemaps.
func (c *crawl) readRobots(ctx context.Context) ([]*url.URL, error) {
	sitemaps := []*url.URL{page.ParseURL(c.start, "/sitemap.xml")}
	res, err := c.client.Get(ctx, page.ParseURL(c.start, "/robots.txt"))
	if _, redirected := errors.AsType[*fetch.RedirectError](err); redirected || errors.Is(err, fetch.ErrTooLarge) || isRefusal(err) {
		return sitemaps, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot reach %s: %s", c.origin, c.clean(err.Error()))
	}
	if res.Status >= http.StatusInternalServerError && !c.IgnoreRobots {
		return nil, fmt.Errorf("%s/robots.txt answers %s, which tells crawlers to stay away; if the site is yours, add --ignore-robots", c.origin, res.StatusText())
	}
	if res.Status != http.StatusOK {
		return sitemaps, nil
	}
	rules, listed := robots.Parse(res.Body, agentName)
	if !c.IgnoreRobots {
		c.robots = rules
	}
	if len(listed) > 0 {
		sitemaps = nil
	}
	for _, link := range listed {
		if address := page.ParseURL(c.start, link); address != nil {
			sitemaps = append(sitemaps, address)
		}
	}
	return sitemaps, nil
}

// slowDown obeys a Crawl-delay, from the page that was just read.
func (c *crawl) slowDown() {
	if c.robots.CrawlDelay > 0 && c.Rate != 0 {
		c.limiter = rate.NewLimiter(min(c.limiter.Limit(), rate.Every(c.robots.CrawlDelay)), 1)
		c.limiter.Allow()
	}
}

// readSitemaps queues the pages that sitemaps list. A site need not have any, so failures pass in silence.
func (c *crawl) readSitemaps(ctx context.Context, sitemaps []*url.URL) {
	reader := &policy.Tool{Read: &policy.Read{Format: policy.Sitemap, Fields: []policy.Field{{Name: "url", Value: "url"}}}}
	for i := 0; i < min(len(sitemaps), maxSitemaps) && c.frontier.waiting < 10*c.MaxPages; i++ {
		res, err := c.client.Get(ctx, sitemaps[i])
		if err != nil || res.Status != http.StatusOK {
			continue
		}
		if unzipped, err := gzip.NewReader(bytes.NewReader(res.Body)); err == nil {
			res.Body, _ = fetch.ReadAll(unzipped, fetch.DefaultMaxBytes)
		}
		listed, err := records.Extract(reader, nil, records.Source{URL: res.URL, ContentType: res.Header.Get("Content-Type"), Body: res.Body}, time.Time{})
		if index, isIndex := errors.AsType[*records.IndexError](err); isIndex {
			sitemaps = append(sitemaps, index.Sitemaps...)
		}
		for _, record := range listed[:min(len(listed), 10*c.MaxPages)] {
			if address := page.ParseURL(res.URL, fmt.Sprint(record[0].Value)); address != nil && c.isOwn(address) {
				c.offer(link{address, c.show(address), c.crawlRules.ofPage(address)}, 1)
			}
		}
	}
}
