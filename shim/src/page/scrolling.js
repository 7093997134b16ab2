// Scrolls through a list as a person would, to see the rows that are not in the page.
import { host } from '../host.js';
import { takeSnapshot } from '../snapshot.js';
import { declaredTotal, lists, rowsOf, startOf } from './lists.js';

const MOST_ROWS = 2000;
const MOST_LOADS = 20;
// On a busy machine, a page may use up a wait before it has drawn anything.
const FEWEST_FRAMES = 6;
// All in milliseconds.
const LONGEST_SCROLL = 10000;
const FRAME = 16;
/** How long a list may take to ask for more rows, and to show them. */
const REACTION = 350, LOADING = 3000;

/** @typedef {import('./lists.js').List} List */
/** @typedef {import('./lists.js').Row} Row */

/** When the page last began a request. */
let requested = 0;

for (const [owner, name] of /** @type {[any, string][]} */ ([[window, 'fetch'], [XMLHttpRequest.prototype, 'send']])) {
  owner[name] = new Proxy(owner[name], {
    apply(send, self, args) {
      requested = performance.now();
      return Reflect.apply(send, self, args);
    },
  });
}

/** Resolves after a frame, once the page's observers have been told of it. */
const nextFrame = () => new Promise((resolve) => {
  requestAnimationFrame(() => setTimeout(resolve));
  setTimeout(resolve, document.hidden ? FRAME : REACTION);
});

/** @type {(list: List, top: number) => void} */
function scroll({ scroller }, top) {
  scroller.scrollTo({ top, behavior: 'instant' });
  // A tab in the background draws no frames, and so sends no such event.
  const isPage = scroller === scroller.ownerDocument.scrollingElement;
  if (document.hidden) (isPage ? scroller.ownerDocument : scroller).dispatchEvent(new host.builtins.Event('scroll', { bubbles: isPage }));
}

/** @param {Row} row */
const isPlaceholder = ({ element }) => element.matches('[aria-busy=true],[class*=skeleton],[class*=loading]:not([class*=loaded]),:has([class*=skeleton])');

/**
 * Waits until the rows pass a test and have stopped changing, and reports whether they did.
 * @param {List} list
 * @param {(rows: Row[]) => boolean} test
 * @param {boolean} isExpected more rows are known to exist
 */
async function waitForRows(list, test, isExpected) {
  const start = performance.now();
  let before;
  const isOverdue = () => performance.now() - start > (isExpected || requested > start - FRAME ? LOADING : REACTION);
  for (let frames = 0; frames < FEWEST_FRAMES || !isOverdue(); frames++) {
    await nextFrame();
    const rows = rowsOf(list), text = list.scroller.textContent;
    if (text === before && test(rows.filter((row) => !isPlaceholder(row)))) return true;
    before = text;
  }
  return false;
}

/**
 * Returns the last of the rows that follow one another from a place on. A grid keeps its focused row, however far away.
 * @param {Row[]} rows
 * @param {number} from
 */
function lastInRun(rows, from) {
  const run = rows.filter((row) => row.bottom > from && !isPlaceholder(row));
  return run.find((row, i) => !run[i + 1] || run[i + 1].top - row.bottom > 2 * (row.bottom - row.top));
}

/** @type {(list: List, top: number) => Promise<boolean>} */
function showRowAt(list, top) {
  scroll(list, startOf(list) + top - list.scroller.clientHeight / 2);
  return waitForRows(list, (rows) => rows.some((row) => row.top < top + 100 && row.bottom > top), true);
}

/** @param {List} list A page that was busy loading may have missed that its end was reached. */
async function returnToEnd(list) {
  const { scrollHeight, clientHeight } = list.scroller;
  scroll(list, scrollHeight - 3 * clientHeight);
  for (let frames = 0; frames < FEWEST_FRAMES; frames++) await nextFrame();
  scroll(list, scrollHeight);
}

/** @type {(row: Row, words: string[]) => boolean} */
function hasWords({ element }, words) {
  const parts = element.closest('[aria-rowcount]')?.querySelectorAll(`[aria-rowindex="${Number(element.ariaRowIndex)}"]`);
  const text = ` ${[element, ...parts ?? []].map((/** @type {any} */ part) => part.innerText).join(' ').toLowerCase().replace(/\s+/g, ' ')} `;
  return words.length > 0 && words.every((word) => text.includes(` ${word} `));
}

/** @type {(rows: Row[], kept: Map<number, import('./lists.js').KeptRow>) => void} */
function keepRows(rows, kept) {
  const { page: { tree, strings, states }, rowSpans } = takeSnapshot('whole');
  for (const { element, key, top } of rows.filter((row) => !isPlaceholder(row))) {
    const span = rowSpans.get(element);
    if (span) kept.set(key, { top, tree: tree.slice(...span), strings, states });
  }
}

/** @type {(list: List, until: string[], deadline: number, signal?: AbortSignal) => Promise<void>} */
async function gatherRows(list, until, deadline, signal) {
  const { scroller, container, isVirtual } = list, home = scroller.scrollTop;
  const gathered = { rows: new host.builtins.Map(), isAll: false }, atFirst = rowsOf(list).length;
  if (isVirtual) await showRowAt(list, 0);
  for (let from = 0, loads = 0; container.isConnected;) {
    const rows = rowsOf(list), last = lastInRun(rows, from);
    if (isVirtual) keepRows(rows, gathered.rows);
    const count = isVirtual ? gathered.rows.size : rows.length, total = declaredTotal(container);
    gathered.isAll = total > 0 && count >= total;
    const isOver = count >= MOST_ROWS || loads >= MOST_LOADS || performance.now() > deadline || signal?.aborted;
    if (!last || gathered.isAll || isOver || rows.some((row) => row.bottom > from && hasWords(row, until))) break;
    from = last.top;
    const height = list.frame.scrollHeight, isAtEnd = height - last.bottom < Math.max(3 * (last.bottom - last.top), 100) || !isVirtual;
    scroll(list, isAtEnd ? scroller.scrollHeight : startOf(list) + from);
    const isFurther = (/** @type {Row[]} */ now) => (lastInRun(now, from)?.top ?? 0) > last.top + 1;
    let hasMore = await waitForRows(list, isFurther, !isAtEnd);
    if (!hasMore && isAtEnd && list.hasGrown) {
      await returnToEnd(list);
      hasMore = await waitForRows(list, isFurther, false);
    }
    if (!hasMore) {
      gathered.isAll = isAtEnd || count <= atFirst;
      if (gathered.isAll && (!isVirtual || count <= atFirst)) list.endedAt = list.frame.scrollHeight;
      break;
    }
    if (isAtEnd && list.frame.scrollHeight > height) loads++;
    list.hasGrown ||= loads > 0;
  }
  list.gathered = gathered;
  if (isVirtual) await showRowAt(list, Math.max(home - startOf(list), 0) + scroller.clientHeight / 2);
  scroll(list, home);
}

/**
 * @param {Element[]} containers
 * @param {string[]} until the words of a row at which to stop
 * @param {boolean} goesOn the call reads on from a cursor, and needs the rows that it had before
 * @param {AbortSignal} [signal]
 */
export async function gather(containers, until, goesOn, signal) {
  const deadline = performance.now() + LONGEST_SCROLL;
  for (const list of lists) {
    if (!containers.includes(list.container)) list.gathered = undefined;
    else if (!goesOn || !list.gathered) await gatherRows(list, until, deadline, signal);
  }
}

/** @param {{list: List, top: number}[]} rows */
export async function bringBack(rows) {
  for (const { list, top } of rows) await showRowAt(list, top);
}
