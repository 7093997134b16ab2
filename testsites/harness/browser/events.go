package browser

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/webmcp"
)

// Request is a request that the tab made.
type Request struct {
	Method, URL string
	// Type is the DevTools resource type: "Document", "Script", "Fetch" and so on.
	Type string
	// Body is empty when Chromium leaves it out, as it does for blobs and streams.
	Body string
	// Status is 0 until the response arrives.
	Status int

	id network.RequestID
}

// Dialog is an alert, confirm, prompt or beforeunload dialog that the page opened.
type Dialog struct{ Type, Message string }

// position is where the top frame is in its life.
type position struct {
	frame    cdp.FrameID
	url      string
	document int // counts new documents
	moves    int // counts those and navigations within a document
	loaded   bool
}

// events holds what the browser has reported about a tab.
type events struct {
	sync.Mutex
	position      position
	acceptDialogs bool
	stays         bool
	dialogs       []Dialog
	requests      []Request
	errors        []string
	responses     map[string]*webmcp.EventToolResponded
}

func newEvents() *events {
	return &events{responses: map[string]*webmcp.EventToolResponded{}}
}

// record runs on the goroutine that reads the browser's messages, so it must not wait for one.
func (tab *Tab) record(event any) {
	e := tab.events
	e.Lock()
	defer e.Unlock()
	e.position.record(event)
	e.recordTraffic(event)
	e.recordError(event)
	switch event := event.(type) {
	case *page.EventJavascriptDialogOpening:
		e.dialogs = append(e.dialogs, Dialog{string(event.Type), event.Message})
		answer := map[string]any{"accept": e.acceptDialogs || event.Type == "beforeunload" && !e.stays}
		go func() { _ = tab.send("Page.handleJavaScriptDialog", answer, nil) }() // fails only if the tab has closed
	case *webmcp.EventToolResponded:
		e.responses[event.InvocationID] = event
	}
}

func (p *position) record(event any) {
	switch event := event.(type) {
	case *page.EventFrameNavigated:
		if event.Frame.ParentID == "" {
			p.frame, p.url = event.Frame.ID, event.Frame.URL+event.Frame.URLFragment
			p.document++
			p.moves++
			p.loaded = event.Type == page.NavigationTypeBackForwardCacheRestore
		}
	case *page.EventNavigatedWithinDocument:
		if event.FrameID == p.frame {
			p.url = event.URL
			p.moves++
		}
	case *page.EventLoadEventFired:
		p.loaded = true
	}
}

func (e *events) recordTraffic(event any) {
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		e.recordResponse(event.RequestID, event.RedirectResponse)
		request := Request{Method: event.Request.Method, URL: event.Request.URL, Type: string(event.Type), id: event.RequestID}
		for _, entry := range event.Request.PostDataEntries {
			request.Body += string(entry.Bytes)
		}
		e.requests = append(e.requests, request)
	case *network.EventResponseReceived:
		e.recordResponse(event.RequestID, event.Response)
	}
}

func (e *events) recordResponse(id network.RequestID, response *network.Response) {
	if response == nil {
		return
	}
	for i, request := range slices.Backward(e.requests) {
		if request.id == id {
			e.requests[i].Status = int(response.Status)
			return
		}
	}
}

func (e *events) recordError(event any) {
	switch event := event.(type) {
	case *runtime.EventExceptionThrown:
		text := event.ExceptionDetails.Text
		if thrown := event.ExceptionDetails.Exception; thrown != nil {
			text += " " + describe(thrown)
		}
		e.errors = append(e.errors, text)
	case *runtime.EventConsoleAPICalled:
		if event.Type == "error" {
			var parts []string
			for _, argument := range event.Args {
				parts = append(parts, describe(argument))
			}
			e.errors = append(e.errors, strings.Join(parts, " "))
		}
	case *log.EventEntryAdded:
		if event.Entry.Level == "error" && !strings.HasSuffix(event.Entry.URL, "/favicon.ico") {
			e.errors = append(e.errors, event.Entry.Text+" "+event.Entry.URL)
		}
	}
}

func describe(object *runtime.RemoteObject) string {
	return cmp.Or(object.Description, string(object.Value))
}

func (tab *Tab) position() position {
	tab.events.Lock()
	defer tab.events.Unlock()
	return tab.events.position
}

// OnDialog sets the answer to later confirm() and prompt() dialogs. At first they are dismissed.
// A beforeunload dialog is accepted, unless Stay has been called.
func (tab *Tab) OnDialog(accept bool) {
	tab.events.Lock()
	defer tab.events.Unlock()
	tab.events.acceptDialogs = accept
}

// Stay answers no to later beforeunload dialogs.
func (tab *Tab) Stay() {
	tab.events.Lock()
	defer tab.events.Unlock()
	tab.events.stays = true
}

// Dialogs returns the dialogs opened so far, oldest first.
func (tab *Tab) Dialogs() []Dialog {
	tab.events.Lock()
	defer tab.events.Unlock()
	return slices.Clone(tab.events.dialogs)
}

// Requests returns the requests made so far, oldest first.
func (tab *Tab) Requests() []Request {
	tab.events.Lock()
	defer tab.events.Unlock()
	return slices.Clone(tab.events.requests)
}

// ConsoleErrors returns the uncaught exceptions, console.error calls, policy violations and
// failed loads so far. A missing favicon is left out.
func (tab *Tab) ConsoleErrors() []string {
	tab.events.Lock()
	defer tab.events.Unlock()
	return slices.Clone(tab.events.errors)
}
