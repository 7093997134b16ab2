package browser

import "fmt"

// PanelTag is the tag of the element whose closed shadow root holds the approval panel.
const PanelTag = "webmcpd-panel"

// Panel is the open approval panel.
type Panel struct{ tab *Tab }

// Panel waits for the approval panel to open.
func (tab *Tab) Panel() *Panel {
	tab.t.Helper()
	tab.WaitUntil("the approval panel", tab.HasPanel)
	return &Panel{tab}
}

// HasPanel reports whether the approval panel is open now.
func (tab *Tab) HasPanel() bool {
	roots, err := tab.shadowRoots(PanelTag)
	var open bool
	return err == nil && tab.apply("root => !!root.querySelector('dialog:modal')", roots[0], &open) == nil && open
}

// Text returns all that the panel shows.
func (p *Panel) Text() string {
	p.tab.t.Helper()
	return p.tab.ShadowText(PanelTag)
}

// Approve waits until Approve is enabled and clicks it with the mouse.
func (p *Panel) Approve() {
	p.tab.t.Helper()
	p.tab.ClickInShadow(PanelTag, "Approve")
}

// Decline clicks Decline with the mouse.
func (p *Panel) Decline() {
	p.tab.t.Helper()
	p.tab.ClickInShadow(PanelTag, "Decline")
}

// CallApproving calls a tool and approves every panel that it opens. asked says whether there was one.
func (tab *Tab) CallApproving(name string, args any) (result Result, asked bool) {
	tab.t.Helper()
	return tab.callAnswering(name, args, "Approve")
}

// CallDeclining calls a tool and declines every panel that it opens. asked says whether there was one.
func (tab *Tab) CallDeclining(name string, args any) (result Result, asked bool) {
	tab.t.Helper()
	return tab.callAnswering(name, args, "Decline")
}

func (tab *Tab) callAnswering(name string, args any, button string) (result Result, asked bool) {
	tab.t.Helper()
	pending := tab.Start(name, args)
	tab.await("the result of "+name, func() error {
		if pending.Done() {
			return nil
		}
		if tab.HasPanel() {
			asked = true
			if err := tab.clickInShadow(PanelTag, button); err != nil {
				return fmt.Errorf("clicking %s: %w", button, err)
			}
		}
		return errStillRunning
	})
	return pending.Wait(), asked
}

// TryAnswer clicks a button of the panel if that can be done now, and reports whether it did.
func (tab *Tab) TryAnswer(button string) bool {
	tab.t.Helper()
	return tab.clickInShadow(PanelTag, button) == nil
}
