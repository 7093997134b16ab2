// Recognises lists that are not all in the page: virtual ones, which render the rows in view, and endless ones.
import { host, invoke } from '../host.js';
import { parentOf } from './tree.js';

const SIZING = /height|padding|transform|translate|top/;
const NO_LIST = /^(html|head|body|form|tr|select|optgroup|datalist|pre|code|svg|g)$/;
const INDEXES = ['aria-rowindex', 'aria-posinset', 'data-index', 'data-item-index'];
const MOST_REMEMBERED = 5000;
const MOST_LISTS = 20;

/**
 * @typedef {object} Row
 * @property {Element} element
 * @property {number} key its index if it declares one, and otherwise its top
 * @property {number} top from the top of the list, also where that is scrolled out of view
 * @property {number} bottom
 */

/**
 * A row as an earlier snapshot had it.
 * @typedef {Pick<import('../snapshot.js').Page, 'tree' | 'strings' | 'states'> & {top: number}} KeptRow
 */

/**
 * @typedef {object} List
 * @property {Element} container the parent of the rows
 * @property {Element} scroller
 * @property {Element} frame what is as high as all the rows together
 * @property {boolean} isVirtual
 * @property {Map<number, {numbers: number[], text: string, top: number}>} seen by key
 * @property {number} [scrolled] where it stood at the last snapshot
 * @property {number} [endedAt] its height when scrolling brought nothing more
 * @property {boolean} [hasGrown] scrolling has brought more
 * @property {{rows: Map<number, KeptRow>, isAll: boolean}} [gathered] what the last scroll through it saw
 */

/** @type {List[]} */
export let lists = [];

/** @type {WeakMap<Element, number>} */
const keys = new WeakMap();

/** @param {Element} container */
function scrollerOf(container) {
  const { body, scrollingElement } = container.ownerDocument;
  for (let around = /** @type {Element | null} */ (container); around && around !== scrollingElement; around = parentOf(around)) {
    const isPages = around === body && getComputedStyle(body.ownerDocument.documentElement).overflowY === 'visible';
    if (!isPages && around.scrollHeight > around.clientHeight + 20 && /auto|scroll/.test(getComputedStyle(around).overflowY)) return around;
  }
  return scrollingElement;
}

/** @type {(element: Element, scroller: Element) => number} Where an element's content begins on screen. */
function topOf(element, scroller) {
  const isPage = element === element.ownerDocument.scrollingElement;
  return (isPage ? 0 : element.getBoundingClientRect().top) - (element === scroller ? scroller.scrollTop : 0);
}

/** @param {List} list Where the list begins in what is scrolled. */
export const startOf = ({ frame, scroller }) => topOf(frame, scroller) - topOf(scroller, scroller);

/** @type {(list: Pick<List, 'container' | 'frame' | 'scroller'>) => Row[]} The rows now in the page, from the top. */
export function rowsOf({ container, frame, scroller }) {
  const start = topOf(frame, scroller);
  return [...container.children].flatMap((element, i) => {
    const { top, bottom, height } = invoke(element, 'getBoundingClientRect');
    const index = INDEXES.map((name) => invoke(element, 'getAttribute', name)).find(Boolean);
    const isSpacer = !index && !element.textContent?.trim();
    const isHeader = i === 0 && getComputedStyle(element).position === 'sticky';
    if (!height || isSpacer || isHeader) return [];
    return { element, key: index ? +index : Math.round(top - start), top: top - start, bottom: bottom - start };
  }).sort((a, b) => a.top - b.top);
}

/** @param {Element} container The number of rows that the page declares, or 0. */
export function declaredTotal(container) {
  const grid = container.closest('[aria-rowcount]');
  if (!grid) return Math.max(Number(container.querySelector(':scope>[aria-setsize]')?.getAttribute('aria-setsize')), 0) || 0;
  const headers = [...grid.querySelectorAll('[role=columnheader],thead th')].map((cell) => cell.closest('[role=row],tr')?.getAttribute('aria-rowindex'));
  return Math.max(Number(grid.getAttribute('aria-rowcount')) - new host.builtins.Set(headers).size, 0) || 0;
}

/** @param {Element} container Scripts make room for the rows that they leave out with inline styles. */
function isSizedByScript(container) {
  const { parentElement: parent, firstElementChild, lastElementChild, nextElementSibling } = container;
  return [container, parent, parent?.parentElement, firstElementChild, lastElementChild, nextElementSibling]
    .some((element) => element && SIZING.test(invoke(element, 'getAttribute', 'style')));
}

/** @type {(container: Element, scroller: Element) => Element} */
function frameOf(container, scroller) {
  const length = container.textContent?.length ?? 0;
  let frame = container;
  for (let around = parentOf(frame); around && frame !== scroller && around.localName !== 'body'; around = parentOf(frame)) {
    const holdsLittleElse = (around.textContent?.length ?? 0) < length * 1.2 + 100;
    if (!holdsLittleElse) break;
    frame = around;
  }
  return frame;
}

/** @type {(rows: Row[]) => number} */
const coveredBy = (rows) => rows[rows.length - 1].bottom - rows[0].top;

/** @type {(list: List, rows: Row[]) => boolean} */
function hasRoomForMore({ frame, scroller }, rows) {
  const covered = Math.min(coveredBy(rows), 2 * rows.reduce((sum, row) => sum + row.bottom - row.top, 0));
  const fillsView = covered > scroller.clientHeight / 2;
  return fillsView && frame.scrollHeight - covered > Math.max(scroller.clientHeight / 2, 4 * covered / rows.length);
}

/** @type {(container: Element) => boolean} Reports a feed, or a mark at the list's end that the page watches for. */
function promisesMore(container) {
  const ends = [container.lastElementChild, container.nextElementSibling, container.parentElement?.nextElementSibling];
  const isMark = (/** @type {Element | null | undefined} */ end) =>
    !!end && (invoke(end, 'matches', '[hx-trigger*=revealed],[hx-trigger*=intersect]') || (host.listening.scroll.has(end) && !host.listening.scroll.has(container.children[1])));
  return container.matches('[role=feed],[aria-rowcount="-1"] *,:has(>[aria-setsize="-1"])') || ends.some(isMark);
}

/** @param {Element} scroller A page with a pager has no need to load more. */
function isWatched(scroller) {
  const doc = scroller.ownerDocument;
  const listeners = scroller === doc.scrollingElement ? [doc, /** @type {Window} */ (doc.defaultView)] : [scroller];
  return listeners.some((listener) => host.listening.scroll.has(listener)) && !doc.querySelector('a[rel~=next],.pagination a,.pager a');
}

/** @type {(list: List, rows: Row[]) => boolean} */
function mayLoadMore(list, rows) {
  const { scroller: { scrollHeight, clientHeight } } = list;
  const endsPage = scrollHeight - startOf(list) - rows[rows.length - 1].bottom < clientHeight;
  const fillsPage = rows.length >= 8 && coveredBy(rows) > 0.8 * clientHeight && scrollHeight > clientHeight;
  return promisesMore(list.container) || (endsPage && fillsPage && isWatched(list.scroller));
}

/** @param {Element} container */
function holdsRows(container) {
  const { children, childElementCount: count } = container;
  const { localName } = children[count >> 1];
  const isUniform = [children[1], children[count >> 2], children[count - 2]].every((row) => row.localName === localName);
  return isUniform && localName !== 'p' && container.role !== 'row' && container.getBoundingClientRect().height > 60;
}

/**
 * Returns the list whose rows an element holds, and those rows, if some may be missing.
 * @param {Element} container
 * @param {string} tag
 * @returns {{list: List, rows: Row[]} | undefined}
 */
export function listAt(container, tag) {
  if (NO_LIST.test(tag) || container.childElementCount < 4) return;
  const isSized = isSizedByScript(container), isDeclared = INDEXES.some((name) => invoke(container.children[1], 'hasAttribute', name));
  const mayBeList = isSized || isDeclared || container.childElementCount >= 8;
  if (!mayBeList || container.childElementCount > MOST_REMEMBERED || !holdsRows(container)) return;
  const scroller = scrollerOf(container);
  if (!scroller || container.closest('[contenteditable],[role=code],[role=listbox],[role=menu],nav')) return;
  if (!isSized && !isDeclared && !promisesMore(container) && !isWatched(scroller)) return;
  const known = lists.find((list) => list.container === container);
  const list = Object.assign(known ?? { container, seen: new host.builtins.Map(), isVirtual: false }, { scroller, frame: frameOf(container, scroller) });
  const rows = rowsOf(list);
  if (rows.length < 3) return;
  list.isVirtual = isSized && hasRoomForMore(list, rows);
  if (!list.isVirtual && !mayLoadMore(list, rows) && declaredTotal(container) <= rows.length) return;
  if (!known) lists = [...lists.filter((other) => other.container.isConnected), list].slice(-MOST_LISTS);
  return { list, rows };
}

/**
 * Returns what the engine is told of a list, as attributes that no markup can have. synth/reading/missing.go words it.
 * @param {List} list
 * @param {Row[]} rows
 * @param {List['gathered']} gathered
 * @returns {string[][]}
 */
export function listAttributes(list, rows, gathered) {
  const count = gathered?.rows.size || rows.length, declared = declaredTotal(list.container);
  const hasEnded = list.endedAt === list.frame.scrollHeight;
  if (declared ? declared <= count : gathered?.isAll || hasEnded) return [];
  const estimate = list.isVirtual ? Math.round(list.frame.scrollHeight * rows.length / coveredBy(rows)) : 0;
  const isCertain = declared || list.isVirtual || list.hasGrown || promisesMore(list.container);
  return [
    ['list rows', '' + count],
    [declared ? 'list total' : 'list estimate', '' + (declared || (estimate > count ? estimate : 0))],
    ['list missing', isCertain ? 'yes' : 'maybe'],
    ['list scrolls', '' + !hasEnded],
  ];
}

/**
 * Ties numbers to a virtual list's rows rather than to its elements, which it reuses and replaces.
 * @param {List} list
 * @param {Row[]} rows
 * @param {(row: Element) => Element[]} partsOf
 * @param {{numbers: WeakMap<Element, number>, numberOf: (element: Element) => number}} numbering
 */
export function renumber(list, rows, partsOf, { numbers, numberOf }) {
  const { seen, scroller } = list;
  const textOf = (/** @type {Element} */ row) => partsOf(row).map((part) => part.textContent).join();
  const hasMoved = (/** @type {Row} */ { element, key }) =>
    list.scrolled === scroller.scrollTop && keys.get(element) !== key && seen.get(keys.get(element) ?? NaN)?.text === textOf(element);
  const moved = rows.filter(hasMoved);
  if (moved.length || seen.size > MOST_REMEMBERED) seen.clear();
  for (const row of rows.filter(({ key }, i) => key !== rows[i - 1]?.key)) {
    const { element, key, top } = row, text = textOf(element), earlier = seen.get(key);
    const inside = partsOf(element).flatMap((part) => [part, ...part.querySelectorAll('*')]);
    const isBack = earlier?.text === text && earlier.numbers.length === inside.length;
    const isReused = keys.has(element) && keys.get(element) !== key && !moved.includes(row);
    if (isBack) inside.forEach((part, i) => numbers.set(part, earlier.numbers[i]));
    else if (isReused) inside.forEach((part) => numbers.delete(part));
    keys.set(element, key);
    seen.set(key, { numbers: inside.map(numberOf), text, top });
  }
  list.scrolled = scroller.scrollTop;
}

/**
 * Finds the rows that a call's refs stand in, if they have scrolled out of the page.
 * @param {Record<string, unknown>} args
 * @param {string} prefix of this document's refs
 */
export function rowsAway(args, prefix) {
  const wanted = Object.values(args).filter((value) => typeof value === 'string' && value.startsWith(prefix)).map((ref) => +String(ref).slice(prefix.length));
  return lists.filter((list) => list.container.isConnected && wanted.length).flatMap((list) => {
    const [key, row] = [...list.seen].find(([, { numbers }]) => wanted.some((number) => numbers.includes(number))) ?? [];
    return row && !rowsOf(list).some((shown) => shown.key === key) ? { list, key, top: row.top } : [];
  });
}
