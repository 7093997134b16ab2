// Watches the operator's own mouse and keys while the console records. It changes nothing about what they do.
import { setHost } from '../host.js';
import { numberOf } from '../snapshot.js';
import { current, tell, update } from './recorder.js';

// In milliseconds: the pause after which the page is looked at again, and how often new frames are looked for.
const PAUSE = 700;
const FRAME_CHECK = 100;
// In pixels.
const SHORTEST_DRAG = 12;
const LONGEST_PATH = 25;
const KEYS = /^(Enter| |Escape|Control\+(Enter|s)|Meta\+(Enter|s))$/;
const LIST_KEYS = /^Arrow/;

/** @type {any} */
const { navigation } = window;
/** @type {AbortController | undefined} */
let watching;
/** @type {{element: Element, path: number[]}[]} What has had input since the last gesture. */
let typed = [];
/** @type {{x: number, y: number, place: object} | undefined} */
let press;
let lookTimer = 0, byOperator = false, awaitsClick = false;

/** @type {(event: Event) => Element[]} */
const elementsOf = (event) => /** @type {any[]} */ (event.composedPath()).filter((part) => part.nodeType === Node.ELEMENT_NODE);

/** @type {(elements: Element[]) => {path: number[], lifted: number}} */
function placeOf(elements) {
  const lifted = elements.find((element) => /absolute|fixed/.test(getComputedStyle(element).position) && element.firstElementChild);
  // An editor's frame is a field of the page around it.
  const frame = elements[0].ownerDocument.defaultView?.frameElement;
  const path = [...elements.slice(0, LONGEST_PATH), ...(frame ? [frame] : [])].map(numberOf);
  return { path, lifted: lifted ? numberOf(lifted) : 0 };
}

/** @type {(kind: string, more?: object) => void} */
function send(kind, more) {
  clearTimeout(lookTimer);
  const gesture = { kind, ...more, typed: typed.map(({ path }) => path), byOperator };
  typed = [];
  byOperator = false;
  tell(gesture);
}

function lookSoon() {
  clearTimeout(lookTimer);
  lookTimer = setTimeout(() => send('look'), PAUSE);
}

/** @type {Record<string, (event: any, elements: Element[]) => void>} */
const HANDLERS = {
  // Menus act before the click, and may be gone by then.
  pointerdown(event, elements) {
    if (event.button !== 0) return;
    press = { x: event.screenX, y: event.screenY, place: placeOf(elements) };
    awaitsClick = true;
    send('press', press.place);
  },
  pointerup(event) {
    if (press && Math.hypot(event.screenX - press.x, event.screenY - press.y) > SHORTEST_DRAG) send('drag', press.place);
    press = undefined;
    lookSoon();
  },
  pointercancel(event) {
    if (press) send(event.pointerType === 'mouse' ? 'drag' : 'cancel', press.place);
    press = undefined;
  },
  // A screen reader clicks without a press or a key.
  click(_, elements) {
    if (!awaitsClick) send('press', placeOf(elements));
    // A label passes its click on to its field.
    setTimeout(() => (awaitsClick = !!press));
  },
  dblclick: (_, elements) => send('double', placeOf(elements)),
  contextmenu(event, elements) {
    const place = placeOf(elements);
    send('right', place);
    // A page that has a menu of its own keeps the browser's away.
    setTimeout(() => event.defaultPrevented || send('cancel', place));
  },
  keydown(event, elements) {
    const key = (event.ctrlKey ? 'Control+' : '') + (event.metaKey ? 'Meta+' : '') + event.key;
    const isText = elements[0].matches(':read-write');
    const isTyping = isText && (key === ' ' || LIST_KEYS.test(key) || (key === 'Enter' && elements[0].localName !== 'input'));
    if (event.isComposing || event.repeat || isTyping || !(KEYS.test(key) || LIST_KEYS.test(key))) return;
    awaitsClick = true;
    send('key', { ...placeOf(elements), key });
    lookSoon();
  },
  input(_, elements) {
    const [element] = elements;
    if (!typed.some((entry) => entry.element === element)) typed.push({ element, path: placeOf(elements).path });
    lookSoon();
  },
  // A choice may send its form at once.
  change: () => typed.length && send('look'),
};

/** @param {Event} event */
function onEvent(event) {
  const elements = elementsOf(event);
  if (event.isTrusted && elements.length && !/^webmcpd-/.test(elements[0].localName)) HANDLERS[event.type](event, elements);
}

/** @type {(view: Window, signal: AbortSignal) => void} Adding the same listener again does nothing. */
function listenTo(view, signal) {
  try {
    for (const type in HANDLERS) view.addEventListener(type, onEvent, { capture: true, signal });
    view.document.addEventListener('load', listenToFrames, { capture: true, signal });
    for (let i = 0; i < view.length; i++) listenTo(view[i], signal);
  } catch {
    // Another site's frame is beyond the tools too.
  }
}

function listenToFrames() {
  if (watching) listenTo(window, watching.signal);
}

/** @type {(signal: AbortSignal) => void} Notes whether the page leads to the next address, or the operator does with Back or the address bar. */
function watchNavigation(signal) {
  navigation?.addEventListener('navigate', (/** @type {any} */ { navigationType, destination }) => {
    if (destination.sameDocument) byOperator ||= navigationType === 'traverse';
    else update({ byPage: navigationType !== 'traverse' });
  }, { signal });
  addEventListener('beforeunload', () => typed.length && send('look'), { signal });
  addEventListener('pageshow', ({ persisted }) => persisted && arrive(), { signal });
}

function arrive() {
  const [{ type }] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  byOperator = navigation?.currentEntry ? !current()?.byPage : type !== 'navigate';
  update({ byPage: false });
  if (current()?.isOn) lookSoon();
  else unwatch();
}

function watch() {
  if (watching) return;
  watching = new AbortController();
  const timer = setInterval(listenToFrames, FRAME_CHECK);
  watching.signal.onabort = () => clearInterval(timer);
  listenToFrames();
  watchNavigation(watching.signal);
}

function unwatch() {
  clearTimeout(lookTimer);
  watching?.abort();
  watching = undefined;
}

export function start() {
  update({ isOn: true, edits: { removed: [], params: {} }, recording: undefined, draft: undefined, hasGap: false });
  watch();
  send('look');
}

export function stop() {
  update({ isOn: false });
  send('look');
  unwatch();
}

/** @param {Host} host Called by boot, and by the console, on a page that finds a recording. */
export function resume(host) {
  setHost(host);
  if (watching || !current()?.isOn) return;
  watch();
  arrive();
}
