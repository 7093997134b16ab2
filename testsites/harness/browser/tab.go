package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

const (
	// patience bounds every wait. Only a failing test waits this long, so it suits a loaded machine.
	patience     = 60 * time.Second
	pollInterval = 20 * time.Millisecond
)

// Tab is one browser tab. It closes when its test ends.
type Tab struct {
	t      testing.TB
	mode   Mode
	ctx    context.Context
	close  context.CancelFunc
	events *events

	media              map[string]string
	documentAtLastCall int
}

// Open returns a blank tab with cookies and storage of its own.
func Open(t testing.TB, mode Mode) *Tab {
	t.Helper()
	chromium, err := shared(mode)
	if err != nil {
		t.Fatal(err)
	}
	return open(chromium, t, mode, chromedp.WithNewBrowserContext())
}

// NewTab returns a second tab that shares this one's cookies and storage.
// Closing the tab that Open returned closes it too.
func (tab *Tab) NewTab() *Tab {
	tab.t.Helper()
	return open(tab.ctx, tab.t, tab.mode)
}

func open(parent context.Context, t testing.TB, mode Mode, options ...chromedp.ContextOption) *Tab {
	t.Helper()
	tab := &Tab{t: t, mode: mode, events: newEvents(), media: map[string]string{}}
	tab.ctx, tab.close = chromedp.NewContext(parent, options...)
	t.Cleanup(func() {
		if logged := tab.ConsoleErrors(); t.Failed() && len(logged) > 0 {
			t.Logf("console errors: %q", logged)
		}
		tab.Close()
	})
	tab.check("opening a tab", chromedp.Listen(tab.ctx, tab.record))
	if mode == Native {
		tab.CDP("WebMCP.enable", nil, nil)
	}
	return tab
}

// Close closes the tab before its test ends.
func (tab *Tab) Close() { tab.close() }

// Mode returns the mode that the tab was opened in.
func (tab *Tab) Mode() Mode { return tab.mode }

// Context returns the tab's chromedp context.
func (tab *Tab) Context() context.Context { return tab.ctx }

// CDP sends one DevTools command and decodes its result into out, which may be nil.
func (tab *Tab) CDP(method string, params map[string]any, out any) {
	tab.t.Helper()
	tab.check(method, tab.send(method, params, out))
}

func (tab *Tab) send(method string, params map[string]any, out any) error {
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	return tab.sendContext(ctx, method, params, out)
}

func (tab *Tab) sendContext(ctx context.Context, method string, params map[string]any, out any) error {
	var reply json.RawMessage
	if err := chromedp.FromContext(tab.ctx).Target.Call(ctx, method, params, &reply); err != nil || out == nil {
		return err
	}
	return json.Unmarshal(reply, out)
}

func (tab *Tab) check(doing string, err error) {
	tab.t.Helper()
	if err != nil {
		tab.t.Fatalf("%s: %v (at %s)", doing, err, tab.URL())
	}
}

// await repeats attempt until it returns nil. Its last error explains a failure.
func (tab *Tab) await(what string, attempt func() error) {
	tab.t.Helper()
	deadline := time.Now().Add(patience)
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		err := attempt()
		if err == nil {
			return
		}
		if time.Now().After(deadline) || tab.ctx.Err() != nil {
			tab.check("gave up waiting for "+what, err)
		}
		<-ticker.C
	}
}

// WaitUntil waits for a condition outside the page, such as a request reaching the upstream.
func (tab *Tab) WaitUntil(what string, condition func() bool) {
	tab.t.Helper()
	tab.await(what, func() error {
		if !condition() {
			return fmt.Errorf("still not so after %s", patience)
		}
		return nil
	})
}
