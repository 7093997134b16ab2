// Questions about the page that several widgets ask.

export const NAMED_CONTROL = '[name]:is(input,select,textarea):not([type=file])';

/** @param {Element} element */
export function isShown(element) {
  const { width, right } = element.getBoundingClientRect();
  return width > 1 && right + scrollX > 0 && element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

/** @type {(element: any, selector: string) => any} The element itself if it matches, or else its first descendant that does. */
export const within = (element, selector) => element?.matches(selector) ? element : element?.querySelector(selector);

/** @type {(text: string | null | undefined) => string} */
export const squeeze = (text) => (text ?? '').replace(/\s+/g, ' ').trim();

/** @type {(text: string | null | undefined) => string} Text without case or accents. */
export const fold = (text) => squeeze(text).normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

/**
 * Finds a direct neighbour with a match in it that is neither another field nor another control's widget.
 * @param {Element} control
 * @param {string} selector
 * @returns {any}
 */
export function beside(control, selector) {
  const before = control.previousElementSibling;
  const isTaken = before?.previousElementSibling?.matches(control.localName);
  return [control.nextElementSibling, isTaken ? null : before].find((other) => {
    if (!other || !within(other, selector)) return false;
    return !within(other, NAMED_CONTROL) && ![...other.querySelectorAll('label')].some(isShown);
  });
}

/** @type {(element: Element) => string} The words by which a page's own code knows an element. */
export const hintsOf = (element) => ['class', 'id', 'name'].map((name) => element.getAttribute(name) ?? '').join(' ');

const HIDDEN_CONTROL = '[name]:is(input[type=hidden],input[hidden],input[tabindex="-1"],textarea)';
const FORM_PLUMBING = /csrf|xsrf|token$|nonce|^_?(method|action|utf8)$|^__/i;
const CARRIER_LEVELS = 5;

/** @type {(element: any) => boolean} */
const isCarrier = (element) => !!element?.matches(HIDDEN_CONTROL) && !FORM_PLUMBING.test(element.name) && !isShown(element);

/**
 * Returns the web component that a form knows by name, for a control in its shadow root.
 * @param {Element} control
 * @returns {Element | undefined}
 */
export function namedHostOf(control) {
  const host = /** @type {ShadowRoot} */ (control.getRootNode()).host;
  if (!host || /** @type {any} */ (control).form) return;
  return host.hasAttribute('name') ? host : namedHostOf(host);
}

/**
 * Returns the hidden control that sends a widget's value: one in it, next to it, or in a wrapper that holds no other field.
 * @param {Element} widget
 * @returns {any}
 */
export function carrierOf(widget) {
  const near = [...widget.children, widget.nextElementSibling, widget.previousElementSibling].find(isCarrier);
  if (near) return near;
  let around = widget.parentElement;
  for (let level = 0; level < CARRIER_LEVELS && around && !around.matches('form,body,tbody,ul:has(>li+li input)'); level++) {
    const others = [...around.querySelectorAll('input,select,textarea,[role=combobox]')].filter((other) => !widget.contains(other));
    if (others.some(isShown)) return;
    if (others.some(isCarrier)) return others.find(isCarrier);
    around = around.parentElement;
  }
}
