package browser

import "errors"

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

// guardPress keeps the next click from the page if its press is not on the element, which may have moved since we aimed.
const guardPress = `element => {
	const guard = element[Symbol.for('press')] = new AbortController();
	const onEvent = event => {
		if (event.type === 'pointerdown' && event.isTrusted) {
			const hit = element.getRootNode().elementFromPoint?.(event.clientX, event.clientY);
			guard.missed = !element.contains(hit) && hit?.closest('label')?.control !== element;
		}
		if (!guard.missed || !event.isTrusted) return;
		event.preventDefault();
		event.stopImmediatePropagation();
	};
	for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
		element.ownerDocument.defaultView.addEventListener(type, onEvent, {capture: true, signal: guard.signal});
	}
}`

// pressMissed ends the guard unless it has a release to stop. A press that the page hid from it counts as a hit.
const pressMissed = `element => {
	const guard = element[Symbol.for('press')];
	if (!guard.missed) guard.abort();
	return guard.missed;
}`

const endGuard = "element => element[Symbol.for('press')].abort()"

var errMoving = errors.New("it is moving")

type point struct{ X, Y float64 }

// Click waits until the first match of a selector is enabled, uncovered and still, and clicks it with the mouse.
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
	at, err := tab.aim(element)
	if err != nil {
		return err
	}
	if err := tab.apply(guardPress, element, nil); err != nil {
		return err
	}
	tab.mouseButton("mousePressed", at)
	// Ask before the release: once that starts a navigation, the page answers nothing until it ends.
	var missed bool
	_ = tab.apply(pressMissed, element, &missed) // it fails only if the press has replaced the page
	tab.mouseButton("mouseReleased", at)
	if !missed {
		return nil
	}
	return errors.Join(errMoving, tab.apply(endGuard, element, nil))
}

// aim moves the mouse onto an element. That takes a frame, in which a scroll that is under way shows.
func (tab *Tab) aim(element string) (point, error) {
	tab.t.Helper()
	var before, after point
	if err := tab.apply(clickPoint, element, &before); err != nil {
		return before, err
	}
	tab.moveMouse(before)
	err := tab.apply(clickPoint, element, &after)
	if err == nil && after != before {
		err = errMoving
	}
	return after, err
}

// ClickAt clicks at a point of the viewport, whatever is there.
func (tab *Tab) ClickAt(x, y float64) {
	tab.t.Helper()
	at := point{x, y}
	tab.moveMouse(at)
	tab.mouseButton("mousePressed", at)
	tab.mouseButton("mouseReleased", at)
}

func (tab *Tab) moveMouse(to point) {
	tab.t.Helper()
	tab.CDP("Input.dispatchMouseEvent", map[string]any{"type": "mouseMoved", "x": to.X, "y": to.Y}, nil)
}

func (tab *Tab) mouseButton(change string, at point) {
	tab.t.Helper()
	tab.CDP("Input.dispatchMouseEvent", map[string]any{"type": change, "x": at.X, "y": at.Y, "button": "left", "clickCount": 1}, nil)
}
