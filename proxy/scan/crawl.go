package scan

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/time/rate"

	"webmcpd/policy/web"
	"webmcpd/proxy/forward/addrmap"
	"webmcpd/proxy/scan/chromium"
	"webmcpd/proxy/scan/fetch"
	"webmcpd/proxy/scan/readiness"
	"webmcpd/proxy/scan/report"
	"webmcpd/proxy/scan/robots"
	"webmcpd/proxy/scan/stylesheets"
	"webmcpd/safety/gate"
	"webmcpd/synth/page"
)

// inFlight is how many pages are fetched and read at once.
const inFlight = 4

// crawl is one scan of a live site.
type crawl struct {
	*collection
	start    *url.URL
	origin   web.Origin
	client   *fetch.Client
	styles   *stylesheets.Cache
	limiter  *rate.Limiter
	robots   robots.Rules
	frontier *frontier
	// entering is set while the first page is read.
	entering bool
	// read holds the addresses at which pages were found, since several may redirect to one.
	read map[string]bool
	// tooDeep holds the addresses that the depth limit kept out.
	tooDeep map[string]string
	login   loginSigns

	browser *chromium.Browser
	// pressed holds the names of the controls that have been queued.
	pressed map[string]bool
	// opened and isPressing tell the browser's gateway what the crawl is doing.
	opened     atomic.Pointer[url.URL]
	isPressing atomic.Bool
}

// outcome is what came of one visit.
type outcome struct {
	visit
	res   *fetch.Response
	found *findings
	err   error
}

// Site crawls the origin of start. It fails only if it could read no page; a report says what else went wrong.
func Site(ctx context.Context, start *url.URL, options Options) (*report.Report, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, options.MaxTime, errOutOfTime)
	defer cancel()
	if options.Browser == nil {
		start = withoutRoute(start)
	}
	c := &crawl{
		pressed:    map[string]bool{},
		collection: newCollection(options), start: start, origin: web.OriginOf(start),
		limiter: rate.NewLimiter(rate.Inf, 1), frontier: newFrontier(), read: map[string]bool{}, tooDeep: map[string]string{},
	}
	if options.Rate > 0 {
		c.limiter.SetLimit(rate.Limit(options.Rate))
	}
	c.connect(ctx, nil)
	defer func() { c.client.Close() }()
	sitemaps, err := c.readRobots(ctx)
	if err != nil {
		return nil, err
	}
	if c.Browser != nil {
		c.browser, err = chromium.Start(ctx, *c.Browser, start, c.Credentials.header, c.vetInBrowser)
		if err != nil {
			return nil, err
		}
		defer c.browser.Close()
		c.result.Unseen = readiness.UnseenInBrowser
	}
	first := c.begin(ctx)
	if first.err != nil {
		return nil, fmt.Errorf("cannot scan %s%s: %s", c.origin, first.shown, c.explainFirst(first))
	}
	c.take(first)
	c.slowDown()
	if c.MaxPages > 1 && c.MaxDepth > 0 {
		c.readSitemaps(ctx, sitemaps)
	}
	c.run(ctx)
	c.explainEnd(ctx, first)
	isLoggedIn := c.checkLogin(ctx, first)
	r := c.finish()
	r.Origin = c.origin.String()
	r.Site = r.Origin + first.shown
	r.LoggedIn = isLoggedIn
	return r, nil
}

// connect makes the client anew, with the present credentials.
func (c *crawl) connect(ctx context.Context, jar http.CookieJar) {
	if c.client != nil {
		c.client.Close()
	}
	// A browser would load a page's stylesheets with it, so only robots.txt keeps them out.
	options := fetch.Options{Roots: c.Roots, Header: c.Credentials.header, Jar: jar, Vet: c.checkRobots}
	c.styles = stylesheets.New(stylesheets.Site{Origin: c.start, Options: options})
	options.Vet = func(address *url.URL) error {
		if why := c.vet(address); why != nil {
			return why
		}
		if c.limiter.Wait(ctx) != nil {
			// The limiter gives up as soon as it sees that the wait would outlast the scan.
			return errOutOfTime
		}
		return nil
	}
	c.client = fetch.New(c.start, options)
}

func (c *crawl) checkRobots(address *url.URL) error {
	if !c.robots.Allows(address.RequestURI()) {
		return errDisallowed
	}
	return nil
}

// vet is asked before every request, each step of a redirect included.
func (c *crawl) vet(address *url.URL) error {
	// The user chose the first address, and may well choose an editor. Where it sends a stranger is the site's front door.
	if c.entering && (!c.crawlRules.loggedIn || c.isHarmlessStart(address)) {
		return c.checkRobots(address)
	}
	return cmp.Or(c.checkRobots(address), c.crawlRules.ofAddress(address))
}

func (c *crawl) isHarmlessStart(address *url.URL) bool {
	return keyOf(address) == keyOf(c.start) && !gate.Acts(address)
}

// begin reads the first page, and joins the session that the site starts there.
func (c *crawl) begin(ctx context.Context) outcome {
	v := visit{address: c.start, shown: c.show(c.start)}
	c.frontier.known[keyOf(c.start)] = true
	jar, _ := cookiejar.New(nil) // it cannot fail
	c.connect(ctx, jar)
	c.entering = true
	defer func() { c.entering = false }()
	first := c.open(ctx, v)
	if first.err != nil {
		return first
	}
	known := len(c.Credentials.secrets)
	c.learn(c.Credentials.inSession(jar.Cookies(first.res.URL)))
	c.connect(ctx, nil)
	// Until its cookie comes back, a site may write the session into every link.
	isInPage := func(id string) bool {
		return bytes.Contains(first.res.Body, []byte(id)) || strings.Contains(first.res.URL.String(), id)
	}
	if slices.ContainsFunc(c.Credentials.secrets[known:], isInPage) {
		return c.open(ctx, v)
	}
	return first
}

// run reads pages side by side but takes them in order, so that a report does not depend on timing.
func (c *crawl) run(ctx context.Context) {
	var pending []chan outcome
	// Errors and files cost requests too.
	requests := 3*c.MaxPages + 10
	if c.browser != nil {
		requests += maxControls
	}
	for {
		for ; requests > 0 && c.mayRequest(ctx, len(pending)); requests-- {
			done, v := make(chan outcome, 1), c.frontier.pop()
			pending = append(pending, done)
			go func() { done <- c.open(ctx, v) }()
		}
		if len(pending) == 0 {
			return
		}
		if o := <-pending[0]; o.err == nil || ctx.Err() == nil {
			c.take(o)
		}
		pending = pending[1:]
	}
}

// open fetches and inspects a page. Without a browser, it changes nothing in c.
func (c *crawl) open(ctx context.Context, v visit) outcome {
	o := outcome{visit: v}
	o.res, o.err = c.client.Get(ctx, v.address)
	if o.err != nil {
		return o
	}
	contentType := o.res.Header.Get("Content-Type")
	switch {
	case o.res.Status >= http.StatusMultipleChoices && !o.res.NeedsLogin():
		o.err = errStatus
	case isHTML(contentType, o.res.Body):
		var p *page.Page
		p, o.err = page.ParseWithStyles(o.res.Body, contentType, o.res.URL, c.styles.ForRead(o.res.URL))
		if o.err == nil {
			o.found, o.err = c.examine(ctx, o, p)
		}
	default:
		o.err = errNotHTML
	}
	if o.res.NeedsLogin() && (o.found == nil || !o.found.asksPassword) {
		o.err = errStatus
	}
	return o
}

// examine inspects a page as it was served or, with a browser, as its scripts build it.
func (c *crawl) examine(ctx context.Context, o outcome, served *page.Page) (*findings, error) {
	read := readPage{built: served, served: served, res: o.res, presses: o.presses}
	if c.Untouched != nil {
		read.untouched = c.Untouched(o.res)
	}
	if c.browser == nil || read.untouched != "" {
		return c.inspect(read), nil
	}
	address := *o.res.URL
	address.Fragment = cmp.Or(address.Fragment, o.address.Fragment)
	var err error
	read.built, err = c.render(ctx, &address, o.presses)
	if err != nil {
		return nil, err
	}
	return c.inspect(read), nil
}

func isHTML(contentType string, body []byte) bool {
	if contentType == "" {
		contentType = http.DetectContentType(body)
	}
	return strings.Contains(addrmap.MediaType(contentType), "html")
}

func (c *crawl) take(o outcome) {
	if o.presses != nil {
		c.takePressed(o)
		return
	}
	if o.err != nil {
		c.explainFailure(o)
		return
	}
	key := keyOf(o.found.url)
	c.login.note(o)
	if o.depth > 0 && o.isTurnedAway() {
		c.skip(string(errNeedsLogin), o.shown)
		if c.crawlRules.loggedIn {
			c.noteOnce(unread, true, "The site asked for a login at %s. %s", o.shown, c.loginAdvice())
		}
		// Each such address leads to the same login page under a query of its own.
		key = keyOf(&url.URL{Path: o.found.url.Path, Fragment: strings.Split(o.found.url.Fragment, "?")[0]})
	}
	if c.read[key] {
		return
	}
	c.read[key], c.frontier.known[key] = true, true
	c.add(o.found)
	c.answered(o.shown, "")
	for _, l := range o.found.links {
		c.offer(l, o.depth+1)
	}
	c.offerControls(visit{address: o.found.url, shown: o.found.address, depth: o.depth}, o.found.controls)
	c.showProgress(c.frontier.waiting, o.found)
}

// isTurnedAway reports a login form in place of the page that was asked for.
func (o outcome) isTurnedAway() bool {
	return o.found.asksPassword && (o.res.Status >= http.StatusBadRequest || o.found.isSparse && keyOf(o.found.url) != keyOf(o.address))
}

// offer queues a link, or notes why not.
func (c *crawl) offer(l link, depth int) {
	key := keyOf(l.address)
	if c.frontier.known[key] {
		return
	}
	switch why := cmp.Or(l.refusal, c.vet(l.address)); {
	case why != nil:
		c.skip(why.Error(), l.shown)
	case depth > c.MaxDepth:
		c.tooDeep[key] = l.shown
	case !c.frontier.push(visit{address: l.address, shown: l.shown, depth: depth}):
		c.skip(string(errMoreCalendar), l.shown)
		c.noteOnce(calendar, true, "Stopped following what looks like an endless calendar after %d pages, at %s.", maxCalendar, l.shown)
	default:
		// Another link to it may have been in a worse place.
		delete(c.tooDeep, key)
		delete(c.skipped, l.shown)
	}
}

func (c *crawl) isOwn(address *url.URL) bool { return web.OriginOf(address) == c.origin }

func isRefusal(err error) bool {
	_, is := errors.AsType[refusal](err)
	return is
}

// mayRequest reports whether another request may join those under way.
func (c *crawl) mayRequest(ctx context.Context, underWay int) bool {
	most := inFlight
	if c.browser != nil {
		most = 1
	}
	hasRoom := underWay < min(most, c.MaxPages-len(c.pages))
	return hasRoom && c.frontier.waiting > 0 && !c.stopped && ctx.Err() == nil
}
