package chromium

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"time"

	"webmcpd/synth/page"
	"webmcpd/synth/result"
)

const (
	// settleTime bounds the wait for a page that never rests, and stepTime all that is done for one page.
	settleTime = 20 * time.Second
	stepTime   = time.Minute
	retryPause = 100 * time.Millisecond
)

// Asks is the status of a call that has stopped at a question for the person.
const Asks result.Status = "asks"

// Result is the start of a tool's result.
type Result struct {
	Status  result.Status
	Message string
}

// Open loads an address afresh, and returns the page once its scripts have built it.
func (b *Browser) Open(ctx context.Context, address *url.URL) (*page.Page, error) {
	ctx, cancel := context.WithTimeout(ctx, stepTime)
	defer cancel()
	// Otherwise a route of the same document would keep the last one's state.
	if err := b.navigate(ctx, "about:blank"); err != nil {
		return nil, err
	}
	// This is answered once the blank page is there. Chromium can lose a navigation that starts sooner.
	if err := b.send(ctx, "Runtime.evaluate", object{"expression": "0"}, nil); err != nil {
		return nil, err
	}
	b.gateway.newPage()
	if err := b.navigate(ctx, address.String()); err != nil {
		return nil, err
	}
	return b.read(ctx)
}

func (b *Browser) navigate(ctx context.Context, address string) error {
	var reply struct {
		ErrorText string `json:"errorText"`
	}
	if err := b.send(ctx, "Page.navigate", object{"url": address}, &reply); err != nil {
		return err
	}
	if reply.ErrorText != "" {
		return errors.New("the browser says " + reply.ErrorText)
	}
	return nil
}

// Call runs a tool as an agent would, with the refs of the latest page, and returns the page that follows.
func (b *Browser) Call(ctx context.Context, tool string, args map[string]any) (Result, *page.Page, error) {
	ctx, cancel := context.WithTimeout(ctx, stepTime)
	defer cancel()
	// A page that leaves takes its result along.
	outcome, text := Result{Status: result.Navigating}, ""
	if b.ask(ctx, fmt.Sprintf("call(%s,%s)", result.JSON(tool), result.JSON(args)), &text) == nil {
		if err := json.Unmarshal([]byte(text), &outcome); err != nil {
			return outcome, nil, err
		}
	}
	if outcome.Status == Asks {
		return outcome, nil, nil
	}
	p, err := b.read(ctx)
	return outcome, p, err
}

func (b *Browser) read(ctx context.Context) (*page.Page, error) {
	for deadline := time.Now().Add(settleTime); time.Now().Before(deadline) && ctx.Err() == nil; {
		before, _ := b.gateway.progress()
		var isQuiet bool
		if b.ask(ctx, "isQuiet()", &isQuiet) != nil {
			time.Sleep(retryPause) // one document is giving way to another
		}
		after, isWaiting := b.gateway.progress()
		if isQuiet && !isWaiting && after == before {
			break
		}
	}
	var text string
	if err := b.ask(ctx, "describe()", &text); err != nil {
		return nil, err
	}
	var snapshot page.Snapshot
	if err := json.Unmarshal([]byte(text), &snapshot); err != nil {
		return nil, err
	}
	if snapshot.Cost() > page.MaxCost {
		return nil, page.ErrTooCostly
	}
	return snapshot.Page()
}

// ask calls a function of shim/src/scan.js.
func (b *Browser) ask(ctx context.Context, call string, value any) error {
	var reply struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails *struct{}
	}
	script := fmt.Sprintf("import(%s).then((scan) => scan.%s)", result.JSON(b.scripts+"scan.js"), call)
	if err := b.send(ctx, "Runtime.evaluate", object{"expression": script, "awaitPromise": true, "returnByValue": true}, &reply); err != nil {
		return err
	}
	if reply.ExceptionDetails != nil {
		return errors.New("webmcpd's script does not run on the page")
	}
	return json.Unmarshal(reply.Result.Value, value)
}
