// Hides and moves the site's elements as the engine says, in a way that can be taken back exactly.
import { host, invoke } from '../host.js';

const HIDDEN = 'data-webmcpd-hidden';
const SHORTEST_WAIT = 150, LONGEST_WAIT = 30000;

/** @typedef {{element: number, how: 'before' | 'after' | 'slot', anchor: number}} Placement */
/** @typedef {{element: Element, how: Placement['how'], anchor: Element}} Move */
/** @typedef {Pick<import('../snapshot.js').Snapshot, 'element'>} Numbering */

/** @type {Element[]} */
let hidden = [];
/** @type {Move[]} */
let moves = [];
/** @type {(() => void)[]} What takes each change back, the latest last. */
let undos = [];
/** @type {MutationObserver | undefined} */
let observer;
/** @type {(() => unknown) | undefined} */
let onChange;
let wait = SHORTEST_WAIT, timer = 0;

/**
 * Where it can, the browser keeps the node's focus, playback and frames.
 * @param {Node} node
 * @param {Node} marker
 */
function putBefore(node, marker) {
  const { moveBefore, insertBefore } = /** @type {any} */ (Element.prototype);
  (moveBefore && node.isConnected && marker.isConnected ? moveBefore : insertBefore).call(marker.parentNode, node, marker);
}

/**
 * Marks a place with a node that shows nothing.
 * @param {ChildNode} beside
 * @param {'before' | 'after'} side
 * @param {string} [text]
 */
function mark(beside, side, text = '') {
  const marker = text ? new Text(text) : new Comment();
  (beside.nodeType === 1 ? Element : CharacterData).prototype[side].call(beside, marker);
  undos.push(() => marker.remove());
  return marker;
}

/**
 * @param {ChildNode} node
 * @param {Node} marker
 * @param {Node} [home]
 */
function relocate(node, marker, home = mark(node, 'before')) {
  putBefore(node, marker);
  const { parentNode } = node;
  // What the site has since removed or taken elsewhere stays as the site left it.
  undos.push(() => node.parentNode === parentNode && home.parentNode && putBefore(node, home));
}

/** @type {(node: Node | null) => boolean} */
const isBreak = (node) => node?.nodeName.toLowerCase() === 'br';
/** @type {(node: Node | null) => boolean} */
const endsLine = (node) => !node || isBreak(node) || (node.nodeType === 1 && !/^(inline|none)/.test(getComputedStyle(/** @type {Element} */ (node)).display));

/**
 * Returns an element with the loose words that go with it, such as "Price:", and the line break that sets them off.
 * @param {Element} element
 * @returns {{nodes: ChildNode[], lineBreak?: ChildNode | null, isInline: boolean}}
 */
function lineOf(element) {
  if (endsLine(element) || !element.checkVisibility()) return { nodes: [element], isInline: false };
  /** @param {'previousSibling' | 'nextSibling'} way */
  const reach = (way) => {
    const texts = [];
    let node = element[way];
    for (; node && node.nodeType !== 1; node = node[way]) if (node.nodeType === 3) texts.push(node);
    return { texts, end: node };
  };
  const lead = reach('previousSibling'), tail = reach('nextSibling');
  const nodes = [...lead.texts.reverse(), element, ...(endsLine(tail.end) ? tail.texts : [])];
  const isWholeLine = endsLine(lead.end) && endsLine(tail.end);
  return { nodes, isInline: true, lineBreak: isWholeLine ? [tail.end, lead.end].find(isBreak) : null };
}

function makeMoves() {
  const live = moves.filter(({ element, anchor }) => element.isConnected && anchor.isConnected);
  const slots = moves.filter(({ how }) => how === 'slot');
  /** @type {Map<Element, Node>} */
  const homes = new host.builtins.Map();
  // Items trade places, so with one of them gone the rest have to wait for a new layout.
  if (slots.length === live.filter(({ how }) => how === 'slot').length) {
    for (const { element } of slots) homes.set(element, mark(element, 'before'));
    for (const { element, anchor } of slots) relocate(element, /** @type {Node} */ (homes.get(anchor)), homes.get(element));
  }
  for (const { element, how, anchor } of live) {
    if (how === 'slot') continue;
    const { nodes, lineBreak, isInline } = lineOf(element), beside = lineOf(anchor).nodes;
    const marker = mark(beside[how === 'before' ? 0 : beside.length - 1], how);
    if (how === 'after' && isInline && !lineBreak) mark(marker, 'before', ' ');
    for (const node of how === 'before' ? [...nodes, lineBreak] : [lineBreak, ...nodes]) if (node) relocate(node, marker);
    if (how === 'before' && isInline && !lineBreak) mark(marker, 'before', ' ');
  }
}

/**
 * Runs a task while the page is in the site's own order. Nothing is painted in between.
 * @template T
 * @param {() => T} task
 * @returns {T}
 */
export function inOriginalOrder(task) {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  notice(observer?.takeRecords() ?? []);
  for (const undo of undos.reverse()) undo();
  undos = [];
  try {
    return task();
  } finally {
    makeMoves();
    if (focused !== document.activeElement) focused?.focus({ preventScroll: true });
    observer?.takeRecords();
  }
}

/**
 * @param {number[]} numbers the elements to hide
 * @param {Placement[]} placements
 * @param {Numbering} [snapshot]
 */
export function arrange(numbers, placements, snapshot) {
  inOriginalOrder(() => {
    // Scripts copy elements, marks and all.
    for (const element of [...hidden, ...document.querySelectorAll(`[${HIDDEN}]`)]) invoke(element, 'removeAttribute', HIDDEN);
    hidden = numbers.map((number) => snapshot?.element(number));
    for (const element of hidden) invoke(element, 'setAttribute', HIDDEN, '');
    moves = placements.map(({ element, how, anchor }) => ({ element: snapshot?.element(element), how, anchor: snapshot?.element(anchor) }));
  });
}

/**
 * Returns the numbers of the elements that would stay where they are on the screen, however they were moved.
 * @param {Placement[]} placements
 * @param {Numbering} snapshot
 */
export function placedAmong(placements, snapshot) {
  return placements.flatMap(({ element, anchor }) => {
    const [own, other] = [element, anchor].map((number) => getComputedStyle(snapshot.element(number)));
    const isPlaced = /^(absolute|fixed)$/.test(own.position) || own.order !== other.order ||
      !/^(auto|span)/.test(own.gridRowStart) || (!/^(auto|span)/.test(own.gridColumnStart) && own.gridColumnStart !== other.gridColumnStart);
    return isPlaced ? [element] : [];
  }).slice(0, 200);
}

/** @param {MutationRecord[]} records */
function notice(records) {
  const removed = new WeakSet();
  for (const { removedNodes } of records) for (const node of removedNodes) removed.add(node);
  // New content may need arranging, and a message may appear in what is hidden. A site's own sorting is left to stand.
  const matters = records.some(({ target, addedNodes }) =>
    invoke(/** @type {Element} */ (target.nodeType === 1 ? target : target.parentElement ?? document.head), 'closest', `[${HIDDEN}]`) ||
    [...addedNodes].some((node) => node.nodeType === 1 && !removed.has(node) && !/^(webmcpd-|script$)/i.test(node.nodeName)));
  if (matters) timer ||= setTimeout(report, wait);
}

function report() {
  // A page that never rests is read less and less often, until the person does something.
  wait = Math.min(wait * 2, LONGEST_WAIT);
  timer = 0;
  onChange?.();
}

function hurry() {
  wait = SHORTEST_WAIT;
  clearTimeout(timer);
  timer &&= setTimeout(report, wait);
}

/**
 * Calls the listener after the site has changed the page, in place of any earlier listener.
 * @param {(() => unknown) | undefined} listener
 */
export function watchContent(listener) {
  onChange = listener;
  if (!listener) return observer?.disconnect();
  observer ??= new MutationObserver(notice);
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributeFilter: ['class', 'style', 'hidden', 'role'] });
  for (const type of ['click', 'change', 'scrollend']) addEventListener(type, hurry, { capture: true, passive: true });
}
