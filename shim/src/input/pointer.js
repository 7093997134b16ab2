// The agent's mouse: it moves, presses and releases with the events that Chromium sends for a person's, in their order.
import { nextTask } from '../guard/hooks.js';
import { CONTROL, elementAt, frameOrigin } from './aim.js';
import { ancestry, fire, giveFocus, isFocusable, matches } from './events.js';
import { endHoverOutside } from './hover.js';

/** @typedef {import('./aim.js').Spot} Spot */
/** @typedef {MouseEventInit & {dataTransfer?: DataTransfer}} Details */

export const LEFT = { button: 0, buttons: 1 };
const RIGHT = { button: 2, buttons: 2 };
const UNBOUND = { bubbles: false, cancelable: false, composed: false };

/** @type {any[]} The element under the pointer, and its ancestors. */
let hovered = [];

/**
 * Sends one event at a spot. Returns false if the page cancelled it.
 * @type {(spot: Spot, type: string, details?: Details) => boolean}
 */
export function send({ element, x, y }, type, details) {
  const isPointer = /^(pointer|click|auxclick|contextmenu)/.test(type);
  const isPress = /^(mouse(down|up)|click|dblclick)$/.test(type);
  if (isPress && matches(element, ':is(button,input,select,textarea):disabled,button:disabled *')) return false;
  const origin = frameOrigin(element);
  const kind = details?.dataTransfer ? 'DragEvent' : 'MouseEvent';
  return fire(element, type, isPointer ? 'PointerEvent' : kind, {
    clientX: Math.round(x - origin.x), clientY: Math.round(y - origin.y), screenX: screenX + x, screenY: screenY + y,
    pointerId: 1, pointerType: 'mouse', isPrimary: true, pressure: details?.buttons ? 0.5 : 0,
    ...details,
    ...(type.startsWith('pointer') && { detail: 0 }),
    ...(/^pointer(?!down|up)/.test(type) && { button: -1 }),
  });
}

/** @type {(spot: Spot, details?: Details) => void} Sends the events of leaving one element for another. */
function crossTo(spot, details) {
  const before = hovered.filter((element) => element.isConnected);
  const after = ancestry(spot.element);
  hovered = after;
  if (before[0] === after[0]) return;
  endHoverOutside(after);
  /** @type {(element: any, type: string, other: any, more?: object) => void} */
  const cross = (element, type, other, more) => {
    const relatedTarget = other?.ownerDocument === element.ownerDocument ? other : null;
    send({ ...spot, element }, type, { ...details, relatedTarget, ...more });
  };
  const left = before.filter((element) => !after.includes(element));
  const entered = after.filter((element) => !before.includes(element)).reverse();
  for (const device of ['pointer', 'mouse']) {
    if (before[0]) cross(before[0], device + 'out', after[0]);
    for (const element of left) cross(element, device + 'leave', after[0], UNBOUND);
    cross(after[0], device + 'over', before[0]);
    for (const element of entered) cross(element, device + 'enter', before[0], UNBOUND);
  }
}

/** @type {(spot: Spot, details?: Details) => void} */
export function moveTo(spot, details) {
  crossTo(spot, details);
  send(spot, 'pointermove', details);
  send(spot, 'mousemove', details);
}

/** Takes the pointer off whatever it rests on, which closes a tooltip or a menu that it has opened. */
export function moveAway() {
  if (hovered.length) moveTo({ element: document.documentElement, x: 0, y: 0 });
}

/**
 * Presses a button, and says how far the page let that go.
 * @param {Spot} spot
 * @param {Details} details
 * @returns {{sendsMouseEvents: boolean, hasDefault: boolean}}
 */
export function pressDown(spot, details) {
  const sendsMouseEvents = send(spot, 'pointerdown', details);
  return { sendsMouseEvents, hasDefault: sendsMouseEvents && send(spot, 'mousedown', details) };
}

/** @type {(spot: Spot, details: Details, sendsMouseEvents: boolean) => void} */
export function release(spot, details, sendsMouseEvents) {
  send(spot, 'pointerup', { ...details, buttons: 0 });
  if (sendsMouseEvents) send(spot, 'mouseup', { ...details, buttons: 0 });
}

/** @param {Spot} spot */
export function focusAt({ element }) {
  giveFocus(ancestry(element).find(isFocusable));
}

/** @type {(spot: Spot) => Spot} Follows an element that the page has drawn again under the pointer. */
function redrawn(spot) {
  if (spot.element.isConnected) return spot;
  const element = elementAt(spot);
  if (!element) return spot;
  const isSame = element.localName === spot.element.localName && element.textContent === spot.element.textContent;
  // A frame of handles may now lie over what the first click selected.
  const words = spot.element.textContent.trim();
  const isOverIt = words && !element.textContent.trim() && !matches(element, CONTROL) && element.parentElement?.textContent.trim() === words;
  return isSame || isOverIt ? { ...spot, element } : spot;
}

/**
 * @param {Spot} spot
 * @param {Details} details
 * @param {string} [whileDown] an event that comes before the release
 */
async function pressAndRelease(spot, details, whileDown) {
  spot = redrawn(spot);
  const { sendsMouseEvents, hasDefault } = pressDown(spot, details);
  if (hasDefault) focusAt(spot);
  // Frameworks render between a person's events.
  await Promise.resolve();
  if (whileDown) send(redrawn(spot), whileDown, details);
  release(redrawn(spot), details, sendsMouseEvents);
  await Promise.resolve();
  return redrawn(spot);
}

/** @type {(spot: Spot, modifiers?: EventModifierInit) => Promise<void>} */
export async function click(spot, modifiers) {
  moveTo(spot, modifiers);
  const details = { ...LEFT, ...modifiers, detail: 1 };
  send(await pressAndRelease(spot, details), 'click', { ...details, buttons: 0 });
}

/**
 * @param {Spot} spot
 * @param {() => boolean} hasActed leaves out the second click event, so that one approval cannot do a thing twice
 */
export async function doubleClick(spot, hasActed) {
  await click(spot);
  await nextTask();
  const released = { detail: 2, buttons: 0 };
  spot = await pressAndRelease(spot, { ...LEFT, detail: 2 });
  if (!hasActed()) send(spot, 'click', released);
  send(redrawn(spot), 'dblclick', released);
}

/** @param {Spot} spot */
export async function rightClick(spot) {
  moveTo(spot);
  const details = { ...RIGHT, detail: 1 };
  send(await pressAndRelease(spot, details, 'contextmenu'), 'auxclick', { ...details, buttons: 0 });
}
