// What an element inherits from those around it, beyond its style.
import { host, invoke } from '../host.js';
import { BLOCKED, DRAWING, LISTENS } from '../looks.js';
import { isDrawing } from './drawing.js';
import { isInFront } from './modal.js';

const DELEGATED_EVENTS = ['click', 'dblclick', 'mousedown'];

/**
 * @typedef {object} Scope
 * @property {import('./modal.js').Cover} [cover] what it is behind
 * @property {boolean} [isInert]
 * @property {boolean} [isInDrawing]
 * @property {string} [delegated] a selector for the elements that an ancestor listens for
 */

/**
 * Returns the selectors of jQuery's `on(event, selector, handler)`.
 * @param {any} target an element or a document
 * @param {string} [outer]
 */
export function delegatedBy(target, outer) {
  try {
    const events = (target.ownerDocument ?? target).defaultView.jQuery?._data(target, 'events');
    const selectors = DELEGATED_EVENTS.flatMap((type) => [...events?.[type] ?? []]).map(({ selector }) => selector);
    // A bare tag, as in on('click', 'div'), watches the page rather than marking controls.
    const own = selectors.filter((selector) => /[.#[]/.test(selector ?? '') && CSS.supports(`selector(:is(${selector}))`));
    return own.length ? [outer, `:is(${own})`].filter(Boolean).join() : outer;
  } catch {
    return outer; // the page's own idea of jQuery
  }
}

/**
 * @param {any} element
 * @param {string} tag
 * @param {Scope} outer
 * @param {boolean} mayBeRaised it or its parent is positioned
 * @returns {Scope}
 */
export function scopeOf(element, tag, outer, mayBeRaised) {
  let scope = outer;
  if (outer.cover && isInFront(outer.cover, element, mayBeRaised)) {
    // Only a native modal escapes an inert ancestor.
    scope = { ...scope, cover: undefined, isInert: outer.isInert && outer.cover.kind !== 'native' };
  }
  if (element.inert === true) scope = { ...scope, isInert: true };
  if (tag === 'svg' && !outer.isInDrawing && isDrawing(element)) scope = { ...scope, isInDrawing: true };
  if (tag === 'foreignObject') scope = { ...scope, isInDrawing: false };
  if (host.listening.pointer.has(element)) scope = { ...scope, delegated: delegatedBy(element, outer.delegated) };
  return scope;
}

/** @type {(element: Element, tag: string, scope: Scope, outer: Scope) => number} */
export function flagsIn(element, tag, scope, outer) {
  const isBlocked = (scope.cover || scope.isInert) && tag !== 'html' && tag !== 'body';
  const listens = host.listening.pointer.has(element) || (outer.delegated && tag !== 'a' && invoke(element, 'matches', outer.delegated));
  return (isBlocked ? BLOCKED : 0) | (listens ? LISTENS : 0) | (tag === 'svg' && scope.isInDrawing ? DRAWING : 0);
}
