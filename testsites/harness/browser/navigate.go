package browser

// Goto loads a URL and waits for its load event. An HTTP error status is not a failure.
func (tab *Tab) Goto(url string) {
	tab.t.Helper()
	before := tab.position()
	var reply struct{ LoaderID, ErrorText string }
	tab.CDP("Page.navigate", map[string]any{"url": url}, &reply)
	if reply.ErrorText != "" && reply.ErrorText != "net::ERR_HTTP_RESPONSE_CODE_FAILURE" {
		tab.t.Fatalf("loading %s: %s", url, reply.ErrorText)
	}
	if reply.LoaderID == "" {
		tab.awaitMove(before)
		return
	}
	tab.awaitDocumentAfter(before.document)
}

// Navigation runs action and waits until the next document has loaded.
func (tab *Tab) Navigation(action func()) {
	tab.t.Helper()
	before := tab.position()
	action()
	tab.awaitDocumentAfter(before.document)
}

// AwaitNavigation waits for the page that the latest tool call led to.
func (tab *Tab) AwaitNavigation() {
	tab.t.Helper()
	tab.awaitDocumentAfter(tab.documentAtLastCall)
}

// Reload reloads the page and waits for it.
func (tab *Tab) Reload() {
	tab.t.Helper()
	tab.Navigation(func() { tab.CDP("Page.reload", nil, nil) })
}

// Back presses the browser's Back button and waits for the page, whether loaded again or restored.
func (tab *Tab) Back() {
	tab.t.Helper()
	var history struct {
		CurrentIndex int
		Entries      []struct{ ID int }
	}
	tab.CDP("Page.getNavigationHistory", nil, &history)
	if history.CurrentIndex == 0 {
		tab.t.Fatal("there is no page to go back to")
	}
	before := tab.position()
	tab.CDP("Page.navigateToHistoryEntry", map[string]any{"entryId": history.Entries[history.CurrentIndex-1].ID}, nil)
	tab.awaitMove(before)
}

// URL returns the address of the top document.
func (tab *Tab) URL() string { return tab.position().url }

func (tab *Tab) awaitDocumentAfter(document int) {
	tab.t.Helper()
	tab.WaitUntil("the next page to load", func() bool {
		now := tab.position()
		return now.document > document && now.loaded
	})
}

// awaitMove also accepts a navigation within the document.
func (tab *Tab) awaitMove(before position) {
	tab.t.Helper()
	tab.WaitUntil("the navigation to finish", func() bool {
		now := tab.position()
		return now.moves > before.moves && now.loaded
	})
}
