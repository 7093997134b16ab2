// Makes events and moves focus as the browser would, in the element's own window.
import { invoke } from '../host.js';

/**
 * Dispatches an event that bubbles out of shadow roots. Returns false if a listener cancelled it.
 * @param {any} target
 * @param {string} type
 * @param {string} [kind] The name of the event's class.
 * @param {object} [details]
 * @returns {boolean}
 */
export function fire(target, type, kind = 'Event', details) {
  const page = target.ownerDocument;
  // A frame that has been removed has no window.
  const view = page.defaultView ?? window;
  // Old libraries have an Event of their own.
  const Kind = kind === 'Event' ? page.createEvent(kind).constructor : view[kind];
  return target.dispatchEvent(new Kind(type, { bubbles: true, composed: true, cancelable: true, view, ...details }));
}

/**
 * Moves focus, and supplies the events that a background tab or a hidden control does not get.
 * @param {HTMLElement} element
 * @param {'focus'|'blur'} move
 */
export function moveFocus(element, move) {
  let heard = false;
  const hear = () => (heard = true);
  element.addEventListener(move, hear);
  element[move]({ preventScroll: true });
  element.removeEventListener(move, hear);
  if (heard) return;
  fire(element, move, 'Event', { bubbles: false });
  fire(element, move === 'focus' ? 'focusin' : 'focusout');
}

/** @returns {any} The element that has focus, also in a shadow root or a frame. */
export function focusedElement() {
  /** @type {any} */
  let element = document.activeElement ?? document.documentElement;
  for (;;) {
    const inner = (element.shadowRoot ?? element.contentDocument)?.activeElement;
    if (!inner) return element;
    element = inner;
  }
}

/** @param {any} element what is to have focus. Without one, nothing has it. */
export function giveFocus(element) {
  const former = focusedElement();
  if (former === element) return;
  // Blurring first would hide from the page where focus is going.
  const isBlurredByBrowser = element && document.hasFocus();
  if (!isBlurredByBrowser && former.localName !== 'body') moveFocus(former, 'blur');
  if (element) moveFocus(element, 'focus');
}

/** @type {(element: any) => any[]} An element and its ancestors as they are rendered, out through shadow roots and frames. */
export function ancestry(element) {
  const chain = [];
  while (element) {
    chain.push(element);
    const parent = element.assignedSlot ?? Reflect.get(Node.prototype, 'parentNode', element);
    const isElement = !!parent && Reflect.get(Node.prototype, 'nodeType', parent) === Node.ELEMENT_NODE;
    element = isElement ? parent : parent?.defaultView?.frameElement ?? parent?.host;
  }
  return chain;
}

/** @type {(element: any, selector: string) => boolean} */
export const matches = (element, selector) => invoke(element, 'matches', selector);

const FOCUSABLE = 'a[href],area[href],button,input,select,textarea,summary,[tabindex],[contenteditable]:not([contenteditable=false])';

/** @type {(element: any) => boolean} */
export const isFocusable = (element) => matches(element, FOCUSABLE) && !matches(element, ':disabled');
