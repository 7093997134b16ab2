package faults

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"webmcpd/proxy/forward/coding"
	"webmcpd/testsites/harness/await"
)

const pageStart = "<!doctype html><html><head><title>t</title></head><body>"

var prose = strings.Repeat("<p>Some words, and then a few more words.</p>\n", 700)

// servePage has a new token each time, and one of as many labels as the query's "labels" says.
func servePage(w http.ResponseWriter, r *http.Request) {
	labels := 1
	fmt.Sscan(r.FormValue("labels"), &labels)
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprintf(w, `%s<a href="http://%s/">Home</a>%s<form method=post action=/send><input type=hidden name=csrf value=%032x>`+
		`<label>Message %d <input name=m></label><button>Send</button></form></body></html>`, pageStart, r.Host, prose, rand.Uint64(), rand.N(labels))
}

func newClient(keepAlive bool) *http.Client {
	return &http.Client{Timeout: patience, Transport: &http.Transport{DisableKeepAlives: !keepAlive, DisableCompression: true}}
}

// open asks for a page as a browser does, and returns its decoded body.
func (d *daemon) open(client *http.Client, path, encoding string) (*http.Response, io.Reader, error) {
	request, _ := http.NewRequest(http.MethodGet, "http://"+d.address+path, nil)
	request.Header = http.Header{"Accept": {"text/html"}, "Accept-Encoding": {encoding}}
	res, err := client.Do(request)
	if err != nil {
		return nil, nil, err
	}
	return res, coding.NewReader(coding.Coding(res.Header.Get("Content-Encoding")), res.Body), nil
}

func (d *daemon) read(client *http.Client, path, encoding string) (status int, text string, err error) {
	res, body, err := d.open(client, path, encoding)
	if err != nil {
		return 0, "", err
	}
	defer res.Body.Close()
	all, err := io.ReadAll(body)
	return res.StatusCode, string(all), err
}

// getPage fails unless the page comes whole, with its tool.
func (d *daemon) getPage(client *http.Client) error { return d.getPageAt(client, "/page") }

func (d *daemon) getPageAt(client *http.Client, path string) error {
	status, text, err := d.read(client, path, []string{"zstd", "gzip", "br", "identity"}[rand.N(4)])
	if err == nil && (status != http.StatusOK || !strings.Contains(text, prose) || !strings.HasSuffix(text, "}</script>") || !strings.Contains(text, `{"tools":[{`)) {
		err = fmt.Errorf("status %d and a page that ends in %q", status, text[max(0, len(text)-200):])
	}
	return err
}

// call makes a tool call as the page script does.
func (d *daemon) call(client *http.Client) (status int, err error) {
	body := `{"tool":"get_page_context","page":{"url":"http://` + d.address + `/page","prefix":"abc","tree":[1,0,0,0,0],"strings":["html"]}}`
	request, _ := http.NewRequest(http.MethodPost, "http://"+d.address+"/_webmcpd/call", strings.NewReader(body))
	request.Header = http.Header{"Webmcpd-Call": {"1"}, "Sec-Fetch-Site": {"same-origin"}}
	res, err := client.Do(request)
	if err != nil {
		return 0, err
	}
	defer res.Body.Close()
	_, err = io.Copy(io.Discard, res.Body)
	return res.StatusCode, err
}

// traffic is several visitors who each do one thing over and over.
type traffic struct {
	t     *testing.T
	done  atomic.Int64
	ctx   context.Context
	end   func()
	group *errgroup.Group
}

func startTraffic(t *testing.T, visitors int, visit func(*http.Client) error) *traffic {
	ctx, end := context.WithCancel(t.Context())
	load := &traffic{t: t, end: end}
	load.group, load.ctx = errgroup.WithContext(ctx)
	for range visitors {
		load.group.Go(func() error {
			client := newClient(true)
			defer client.CloseIdleConnections()
			for ; load.ctx.Err() == nil; load.done.Add(1) {
				if err := visit(client); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return load
}

// awaitMore waits for that many more visits.
func (load *traffic) awaitMore(visits int64) {
	load.t.Helper()
	target := load.done.Load() + visits
	await.Until(load.t, "more visits", func() bool { return load.done.Load() >= target || load.ctx.Err() != nil })
}

// stop fails the test if any visit failed.
func (load *traffic) stop() {
	load.t.Helper()
	load.end()
	must(load.t, load.group.Wait())
}
