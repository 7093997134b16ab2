// The second net. While an agent acts, a scene collects what the page sends, says and shows.
import { marks } from '../snapshot.js';
import { setNet, wrap } from './hooks.js';
import { hookNavigation, hookSubmissions } from './navigation.js';
import { hookScripts } from './scripts.js';
import { carriedBy, hasValues, park, takeOver } from './unapproved.js';

/** How long after an action a request is still taken for its doing, in milliseconds. */
const AFTERMATH = 400;
/** How long a person's own click or Enter accounts for requests. */
const PERSON_TIME = 1000;
const QUIET = 30, LONGEST_WAIT = 1200, LONGEST_READ = 5000, LONGEST_WRITE = 20000, LONGEST_RUN = 120000;
const CLICKABLE = 'button,a,select,label,[type=submit],[type=button],[type=image],[type=checkbox],[type=radio],[onclick],' +
  '[role=button],[role=menuitem],[role=option],[role=switch],[role=tab]';

/**
 * @typedef {object} Scene
 * @property {'hold' | 'pass' | 'drop'} mode what becomes of requests
 * @property {Outgoing[]} held
 * @property {Outgoing} [departure] the navigation that waits for the result to be delivered
 * @property {Outcome} outcome
 * @property {boolean} isOpen
 * @property {boolean} [isOver] the call has its result
 * @property {number} closedAt when its click stopped being watched
 * @property {number} busyUntil
 * @property {number} reads requests under way
 * @property {number} writes
 * @property {number} running fills and registered tools that have not finished
 * @property {(request: Outgoing) => void} late decides a request that comes when the scene is closed
 * @property {(request: Omit<Outgoing, 'send'>) => boolean} passes tells at once whether a request may go without a question
 */

/** @type {Scene | undefined} */
let scene;
/** @type {{scene: Scene, depth: number} | undefined} Set while a timer runs that an action started. */
let cause;
let personAt = 0;
const hooked = new WeakSet();

/** @param {string} method */
export const isRead = (method) => /^(GET|HEAD|OPTIONS)$/.test(method);

/**
 * Runs work after a delay, apart from the page's timers and from the call in progress:
 * Chromium ends a call as soon as it can trace a frame's navigation back to it.
 * @template T
 * @param {number} delay
 * @param {() => T} [work]
 * @returns {Promise<Awaited<T> | undefined>}
 */
export const later = (delay, work) =>
  new Promise((resolve) => AbortSignal.timeout(delay).addEventListener('abort', () => resolve(/** @type {any} */ (work?.()))));

/** Returns the scene to which a request that starts now belongs. */
function owner() {
  if (scene?.isOpen) return scene;
  const suspect = cause?.scene ?? (scene && Date.now() - scene.closedAt < AFTERMATH && personAt < scene.closedAt ? scene : undefined);
  return suspect?.mode === 'pass' ? undefined : suspect;
}

/** An approved action's navigation may come while its result is being fetched, and would cut that off. */
const isReporting = () => scene?.mode === 'pass' && !scene.isOpen && !scene.isOver;

/** @type {import('./hooks.js').Net} */
const net = {
  wants(method, kind, url) {
    if (isRead(method) && kind === 'fetch' && !url.startsWith(location.origin + '/')) return false;
    return !!owner() || (isReporting() && kind !== 'fetch' && kind !== 'beacon' && kind !== 'socket') || ((!isRead(method) || kind === 'form') && Date.now() - personAt > PERSON_TIME && hasValues());
  },

  async take(request) {
    if (isReporting() && request.leaves) return void (/** @type {Scene} */ (scene).departure = request);
    const from = owner(), wasOpen = from?.isOpen;
    if (from) from.reads++;
    const body = await request.body;
    if (from) from.reads--;
    const carried = isRead(request.method) && request.kind !== 'form' ? [] : carriedBy(request, body);
    const isFetch = isRead(request.method) && request.kind === 'fetch';
    // Putting a value back may reload a dependent list, but must not act.
    if (from?.mode === 'drop' && (isFetch ? !from.passes(request) : wasOpen || carried.length)) request.drop?.();
    else if (wasOpen && from.mode === 'hold') from.held.push(request);
    else if (carried.length && !(wasOpen && request.leaves)) park(request, carried);
    else if (wasOpen) release(from, request);
    else if (from?.mode === 'hold') from.late(request);
    else request.send();
  },

  sendAtOnce(request, send) {
    const from = owner(), isWrite = !isRead(request.method);
    const mayGo = from
      ? from.mode === 'pass' || ((from.mode === 'hold' || !isWrite) && from.passes(request))
      : !isWrite || !carriedBy(request, typeof request.body === 'string' ? request.body : null).length;
    if (from && !mayGo) from.outcome.blocked = true;
    if (!mayGo) return false;
    // It counts as unanswered if sending throws.
    const statuses = from && isWrite ? from.outcome.statuses : [], at = statuses.push(0) - 1;
    statuses[at] = send();
    return true;
  },
};

/**
 * Sends a request and follows it, or keeps it for last if it would take the page away.
 * @param {Scene} from
 * @param {Outgoing} request
 */
export async function release(from, request) {
  if (request.leaves) return void (from.departure = request);
  const count = isRead(request.method) ? 'reads' : 'writes';
  const { statuses } = from.outcome;
  const at = count === 'writes' && statuses.push(0) - 1;
  from[count]++;
  const status = await (request.kind === 'form' || request.kind === 'navigation' ? later(0, request.send) : request.send());
  if (at !== false) statuses[at] = status ?? 200;
  from[count]--;
  from.busyUntil = Math.max(from.busyUntil, Date.now() + QUIET);
}

/** @param {any} view */
function watchWindow(view) {
  setNet(net);
  hookScripts(view);
  hookNavigation(view);
  for (const type of ['pointerdown', 'keydown']) {
    view.addEventListener(type, (/** @type {any} */ event) => {
      const [target] = event.composedPath();
      if (!event.isTrusted || !target.closest || /^(Tab|Escape|Shift|Control|Alt|Meta)$/.test(event.key)) return;
      const control = target.closest(CLICKABLE + ',input,textarea,[contenteditable]');
      if (!control) return;
      // Typing in one form is no consent to the autosave of another.
      if (event.key === 'Enter' || control.matches(CLICKABLE)) personAt = Date.now();
      takeOver(control);
    }, true);
  }
  view.addEventListener('invalid', () => scene?.isOpen && (scene.outcome.rejected = true), true);
  wrap(view, 'alert', (alert, self, args) => (scene?.isOpen ? void scene.outcome.alerts.push(String(args[0] ?? '')) : alert.apply(self, args)));
  // The question goes to the person, as the site meant it to.
  for (const name of ['confirm', 'prompt']) {
    wrap(view, name, (question, self, args) => {
      const answer = question.apply(self, args);
      if ((answer ?? false) === false && scene?.isOpen) scene.outcome.refusal = String(args[0] ?? '');
      return answer;
    });
  }
  wrap(view, 'setTimeout', (setTimer, self, [callback, delay, ...rest]) => {
    const origin = cause ?? (scene?.isOpen && { scene, depth: 0 });
    // Deeper chains are clocks and pollers, which would otherwise stay suspect for ever.
    if (!origin || origin.depth > 2 || typeof callback !== 'function') return setTimer.call(self, callback, delay, ...rest);
    if (delay <= LONGEST_WAIT / 2 && cause) origin.scene.busyUntil = Math.max(origin.scene.busyUntil, Date.now() + +delay + QUIET);
    return setTimer.call(self, function (/** @type {any[]} */ ...args) {
      blame(origin.scene, origin.depth + 1);
      return callback.apply(view, args);
    }, delay, ...rest);
  });
}

const nextTask = () => new Promise((resolve) => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = resolve;
  port2.postMessage(0);
});

/**
 * Puts whatever the page does for the rest of this task down to a scene.
 * @param {Scene} from
 * @param {number} depth
 */
export function blame(from, depth) {
  const mine = (cause = { scene: from, depth });
  nextTask().then(() => cause === mine && (cause = undefined));
}

/**
 * Opens a scene on the page as a snapshot showed it.
 * @param {import('../snapshot.js').Snapshot} snapshot
 * @param {Scene['mode']} mode
 * @param {Outcome} outcome
 * @param {Pick<Scene, 'late' | 'passes'>} judges
 * @returns {Scene & {close(): void}}
 */
export function openScene({ documents, forms, count, hidden }, mode, outcome, judges) {
  /** @type {WeakSet<Node>} */
  const edited = new WeakSet();
  const observer = new MutationObserver((records) => {
    for (const { type, target, addedNodes, attributeName } of records) {
      if (type === 'characterData') edited.add(target.parentNode ?? target);
      else if (attributeName || [...addedNodes].some((node) => node.nodeType === 3 && node.nodeValue?.trim())) edited.add(target);
    }
    opened.busyUntil = Math.max(opened.busyUntil, Date.now() + QUIET);
  });
  for (const doc of documents) {
    if (!hooked.has(doc) && doc.defaultView) watchWindow(doc.defaultView);
    hooked.add(doc);
    observer.observe(doc, { subtree: true, childList: true, characterData: true, attributeFilter: ['open'] });
  }
  // A submit event does not leave its shadow root.
  for (const form of forms) {
    const root = Node.prototype.getRootNode.call(form);
    if (!hooked.has(root)) hookSubmissions(root.ownerDocument?.defaultView, root);
    hooked.add(root);
  }
  marks.before = { count, hidden, edited };
  /** @type {Scene & {close(): void}} */
  const opened = {
    mode, outcome, ...judges, held: [], isOpen: true, closedAt: 0, busyUntil: Date.now() + QUIET, reads: 0, writes: 0, running: 0,
    close() {
      opened.isOpen = false;
      opened.isOver = true;
      observer.disconnect();
    },
  };
  return (scene = opened);
}

/**
 * Waits until the page has finished reacting, or until a request needs deciding.
 * @param {Scene} from
 * @param {(request: Outgoing) => boolean} needsDeciding
 * @param {boolean} waitsForTimers
 */
export async function settle(from, needsDeciding, waitsForTimers) {
  const start = Date.now();
  await nextTask();
  while (!from.departure && !from.held.some(needsDeciding)) {
    const waited = Date.now() - start;
    const isBusy = (from.running && waited < LONGEST_RUN) || (from.writes && waited < LONGEST_WRITE) || (from.reads && waited < LONGEST_READ) ||
      (Date.now() < from.busyUntil && waited < (waitsForTimers ? LONGEST_WAIT : QUIET));
    if (!isBusy) return;
    await later(10);
  }
}
