package browser

import (
	"context"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// clickPoint gives the point at which a person could click an element, or throws the reason why not yet.
const clickPoint = `element => {
	if (element.matches(':disabled, [aria-disabled=true]')) throw 'it is disabled';
	const root = element.getRootNode();
	const moving = root.getAnimations().some(animation => animation.playState === 'running' &&
		animation.effect.getComputedTiming().endTime < Infinity && animation.effect.target.contains(element));
	if (moving) throw 'it is being animated';
	const reach = () => {
		const box = [...element.getClientRects()].find(box => box.width && box.height);
		if (!box) throw 'it is not rendered';
		const x = box.left + box.width / 2, y = box.top + box.height / 2;
		const hit = root.elementFromPoint(x, y);
		return {x, y, hit, clear: element.contains(hit) || hit?.closest('label')?.control === element};
	};
	let view = element.ownerDocument.defaultView;
	if (view.frameElement || !reach().clear) element.scrollIntoView({block: 'center', inline: 'center', behavior: 'instant'});
	let {x, y, hit, clear} = reach();
	if (!clear) throw 'it is covered by ' + hit?.cloneNode().outerHTML;
	for (; view.frameElement; view = view.parent) {
		const frame = view.frameElement, box = frame.getBoundingClientRect();
		x += box.left + frame.clientLeft;
		y += box.top + frame.clientTop;
	}
	return {x, y};
}`

// Click waits until the first match of a selector is enabled and uncovered, and clicks it with the mouse.
func (tab *Tab) Click(selector string) {
	tab.t.Helper()
	tab.ClickElement(query(selector))
}

// ClickElement is Click for the element that a JavaScript expression gives,
// which may be in a same-origin frame or an open shadow root.
func (tab *Tab) ClickElement(expression string) {
	tab.t.Helper()
	tab.await("a chance to click "+expression, func() error {
		element, err := tab.object(expression)
		if err != nil {
			return err
		}
		return tab.click(element)
	})
}

// click returns an error only if it has not clicked, so that callers can try again.
func (tab *Tab) click(element string) error {
	tab.t.Helper()
	var point struct{ X, Y float64 }
	if err := tab.apply(clickPoint, element, &point); err != nil {
		return err
	}
	tab.ClickAt(point.X, point.Y)
	return nil
}

// ClickAt clicks at a point of the viewport, whatever is there.
func (tab *Tab) ClickAt(x, y float64) {
	tab.t.Helper()
	tab.CDP("Input.dispatchMouseEvent", map[string]any{"type": "mouseMoved", "x": x, "y": y}, nil)
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		tab.CDP("Input.dispatchMouseEvent", map[string]any{"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}, nil)
	}
}

// Type clicks a field and types text key by key, after whatever the field holds.
func (tab *Tab) Type(selector, text string) {
	tab.t.Helper()
	tab.Click(selector)
	tab.Press("Control+End")
	tab.keys(text)
}

// Fill clicks a field and types text in place of whatever the field holds.
func (tab *Tab) Fill(selector, text string) {
	tab.t.Helper()
	tab.Click(selector)
	tab.Press("Control+a")
	tab.keys(kb.Backspace + text)
}

var namedKeys = map[string]string{
	"Enter": kb.Enter, "Escape": kb.Escape, "Tab": kb.Tab, "Space": " ",
	"Backspace": kb.Backspace, "Delete": kb.Delete, "Home": kb.Home, "End": kb.End,
	"PageUp": kb.PageUp, "PageDown": kb.PageDown,
	"ArrowUp": kb.ArrowUp, "ArrowDown": kb.ArrowDown, "ArrowLeft": kb.ArrowLeft, "ArrowRight": kb.ArrowRight,
}

var modifiers = map[string]chromedp.Modifier{
	"Alt": kb.ModifierAlt, "Control": kb.ModifierCtrl, "Meta": kb.ModifierMeta, "Shift": kb.ModifierShift,
}

// Press presses one key in the focused element: "a", "Enter", "Escape", "Space", "Shift+Tab".
func (tab *Tab) Press(key string) {
	tab.t.Helper()
	var held []chromedp.Modifier
	for {
		name, rest, _ := strings.Cut(key, "+")
		modifier, ok := modifiers[name]
		if !ok {
			break
		}
		held, key = append(held, modifier), rest
	}
	if named, ok := namedKeys[key]; ok {
		key = named
	} else if len([]rune(key)) != 1 {
		tab.t.Fatalf("unknown key %q", key)
	}
	tab.keys(key, chromedp.KeyModifiers(held...))
}

func (tab *Tab) keys(text string, options ...chromedp.KeyOption) {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	tab.check("typing", chromedp.Do(ctx, chromedp.KeyEvent(text, options...)))
}
