// Finds what keeps a person from the rest of a document: a modal dialog, or an overlay with a box on it.
import { invoke } from '../host.js';
import { parentOf } from './tree.js';

const DIALOG = 'dialog[open],[role=dialog],[role=alertdialog],[aria-modal=true]';
const CONTENT = 'a[href],button,input,select,textarea,h1,h2,p,td,li';
const MOST_WITNESSES = 20;
// An overlay may leave a site's header and footer free.
const CORNERS = [[0.04, 0.15], [0.95, 0.15], [0.04, 0.9], [0.95, 0.9]];

/**
 * @typedef {object} Cover
 * @property {Element} element the overlay or, if there is none, the dialog
 * @property {'native' | 'declared' | 'overlay'} kind
 * @property {boolean} [isTinted] the page shows through it, dimmed
 * @property {Element[]} fronts the elements found to lie on top of it
 */

/** @type {WeakMap<Document, Cover | undefined>} */
const latest = new WeakMap();

/** @type {(doc: DocumentOrShadowRoot, x: number, y: number) => Element[]} Topmost first, also inside shadow roots. */
function stackAt(doc, x, y) {
  let stack = doc.elementsFromPoint(x, y);
  for (let top; stack[0]?.shadowRoot && stack[0] !== top;) {
    top = stack[0];
    stack = /** @type {ShadowRoot} */ (top.shadowRoot).elementsFromPoint(x, y);
  }
  return stack;
}

/** @type {(element: Element, overlay: Element) => Element[] | undefined} What lies at the middle of the part that is on screen, if any is. */
function stackOver(element, overlay) {
  const doc = element.ownerDocument;
  const { innerWidth, innerHeight } = /** @type {Window} */ (doc.defaultView);
  const box = invoke(element, 'getBoundingClientRect');
  const left = Math.max(box.left, 0), right = Math.min(box.right, innerWidth);
  const top = Math.max(box.top, 0), bottom = Math.min(box.bottom, innerHeight);
  // Only a shadow root itself tells of the elements in it.
  const root = /** @type {any} */ ([element, overlay].map((one) => invoke(one, 'getRootNode')).find((one) => one !== doc) ?? doc);
  return left < right && top < bottom ? root.elementsFromPoint((left + right) / 2, (top + bottom) / 2) : undefined;
}

/** @type {(outer: Node, inner: Node) => boolean} */
const holds = (outer, inner) => Node.prototype.contains.call(outer, inner);

/** @param {Element} element */
const isShown = (element) => invoke(element, 'checkVisibility', { opacityProperty: true, visibilityProperty: true });

/** @param {Element} element The content of an editor or a canvas may be as large, but is clipped. */
function fillsWindow(element) {
  const { innerWidth, innerHeight } = /** @type {Window} */ (element.ownerDocument.defaultView);
  const root = invoke(element, 'getRootNode');
  return /^(fixed|absolute)$/.test(getComputedStyle(element).position) &&
    CORNERS.every(([x, y]) => root.elementsFromPoint(x * innerWidth, y * innerHeight).includes(element));
}

/** @param {Element} element */
function isTinted(element) {
  const { backgroundColor, opacity, backdropFilter } = getComputedStyle(element);
  return /[,/] 0\.\d+\)$/.test(backgroundColor) || (+opacity > 0 && +opacity < 1) || backdropFilter !== 'none';
}

/**
 * Tells an overlay from a backdrop, and from the frame of an application: some content lies under it.
 * @param {Element} overlay
 */
function hidesContent(overlay) {
  const doc = overlay.ownerDocument;
  // Some libraries take the page out of the pointer's reach, and so out of every stack.
  const isPageOff = getComputedStyle(doc.body).pointerEvents === 'none';
  let witnesses = 0;
  for (const content of doc.querySelectorAll(CONTENT)) {
    if (holds(overlay, content) || holds(content, overlay)) continue;
    const stack = stackOver(content, overlay);
    if (!stack?.includes(overlay)) continue;
    const isUnder = stack.includes(content) ? stack.indexOf(content) > stack.indexOf(overlay) : isPageOff || !!content.closest('[inert]');
    if (isUnder) return true;
    if (++witnesses > MOST_WITNESSES && !isTinted(overlay)) break;
  }
  return false;
}

/**
 * Cookie banners call themselves modal, and leave the page usable.
 * @param {Element} dialog
 */
function isModalIndeed(dialog) {
  const { innerHeight } = /** @type {Window} */ (dialog.ownerDocument.defaultView);
  const { top, bottom } = invoke(dialog, 'getBoundingClientRect');
  const isBanner = top > innerHeight / 2 && bottom > innerHeight - 50;
  return !isBanner && isShown(dialog) && !!stackOver(dialog, dialog)?.some((element) => holds(dialog, element));
}

/** @type {(doc: Document) => Omit<Cover, 'fronts'> | undefined} */
function findCover(doc) {
  const { innerWidth, innerHeight } = /** @type {Window} */ (doc.defaultView);
  const stacks = [[0.5, 0.5], [0.05, 0.8]].map(([x, y]) => stackAt(doc, x * innerWidth, y * innerHeight));
  // Our own panel makes the whole page inert while it asks.
  const isAsking = stacks.every((stack) => stack[0]?.localName?.startsWith?.('webmcpd-'));
  if (isAsking) return latest.get(doc);
  const all = stacks.flat();
  const native = all.find((element) => invoke(element, 'matches', 'dialog:modal')) ?? [...doc.querySelectorAll('dialog:modal')].pop();
  if (native) return { element: native, kind: 'native' };
  for (const stack of stacks) {
    const layers = stack.filter((element) => element !== doc.body && element !== doc.documentElement && fillsWindow(element));
    const overlay = layers.find(hidesContent);
    if (overlay) return { element: overlay, kind: 'overlay', isTinted: layers.some(isTinted) };
  }
  const declared = [...doc.querySelectorAll('[aria-modal=true]')].findLast(isModalIndeed);
  return declared && { element: declared, kind: 'declared' };
}

/** @type {(doc: Document) => Cover | undefined} */
export function coverOf(doc) {
  const found = doc.body && doc.defaultView ? findCover(doc) : undefined;
  const cover = found?.element.isConnected ? { ...found, fronts: [] } : undefined;
  latest.set(doc, cover);
  return cover;
}

/** @type {WeakSet<Element>} */
const wereInFront = new WeakSet();

/** @type {(element: Element | null) => number} The highest z-index of an element and its ancestors. */
const heightOf = (element) => (element ? Math.max(+getComputedStyle(element).zIndex || 0, heightOf(parentOf(element))) : 0);

/** @type {(cover: Cover, element: Element) => boolean} */
function liesOnTop({ element: overlay, kind }, element) {
  if (kind === 'native' || holds(element, overlay) || !invoke(element, 'checkVisibility')) return false;
  const stack = kind === 'overlay' ? stackOver(element, overlay) : undefined;
  if (stack?.[0]?.localName?.startsWith?.('webmcpd-')) return wereInFront.has(element);
  if (stack?.includes(overlay)) return stack.slice(0, stack.indexOf(overlay)).includes(element);
  // A dialog's lists and calendars are often put at the end of the page.
  const height = +getComputedStyle(element).zIndex;
  return height > 0 && height >= heightOf(overlay);
}

/**
 * Reports whether an element, whose parent is behind the cover, is not.
 * @param {Cover} cover
 * @param {Element} element
 * @param {boolean} mayBeRaised it or its parent is positioned
 */
export function isInFront(cover, element, mayBeRaised) {
  const isFront = element === cover.element || (mayBeRaised && liesOnTop(cover, element));
  if (isFront) cover.fronts.push(element);
  wereInFront[isFront ? 'add' : 'delete'](element);
  return isFront;
}

/**
 * Returns the dialog on a cover whose fronts have all been found. An overlay that only closes a menu has none.
 * @param {Cover} cover
 * @returns {Element | undefined}
 */
export function dialogOn({ element, kind, isTinted, fronts }) {
  if (kind !== 'overlay') return element;
  const dialog = fronts.flatMap((front) => (invoke(front, 'matches', DIALOG) ? front : [...invoke(front, 'querySelectorAll', DIALOG)])).findLast(isShown);
  if (dialog || !isTinted) return dialog;
  const lengthOf = (/** @type {any} */ front) => front.innerText?.length ?? 0;
  const { innerWidth, innerHeight } = /** @type {Window} */ (element.ownerDocument.defaultView);
  const [middle] = stackAt(element.ownerDocument, innerWidth / 2, innerHeight / 2);
  const boxes = fronts.filter(lengthOf).sort((a, b) => lengthOf(b) - lengthOf(a));
  return boxes.find((box) => holds(box, middle)) ?? boxes[0];
}
