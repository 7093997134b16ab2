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
