// Carries a task across a page load, and keeps its outcome for last_action. For an MCP client the relay does the carrying.
//
// What is left to do is stored once and taken once, and only by the page that the task's own navigation led to.
// So a reload, Back or a copy of the tab can end a task, and can never run a step again.
import { failure, host, session, setHost } from '../host.js';
import { callers } from '../reader.js';

/** @typedef {import('./call.js').Run} Run */

/**
 * @typedef {object} Stored
 * @property {string} name
 * @property {Result} ifLost its result, should this be the last that is heard of it
 * @property {Handover} [handover]
 */

/**
 * @typedef {object} Handover
 * @property {Run} progress
 * @property {object} args
 * @property {number} time
 * @property {string} [entry] the history entry that is being left
 * @property {boolean} isReload the task's own navigation leads to the same address
 */

// All in milliseconds.
const ARRIVAL_WINDOW = 3000;
const LONGEST_LOAD = 10000;
const STAY_CHECK = 100;

/** @type {any} */
const { navigation } = window;
/** @type {Promise<Result> | undefined} */
let resumed;

/** @type {() => Promise<unknown>} */
export const whenLoaded = () => new Promise((resolve) => {
  if (document.readyState === 'complete') resolve(undefined);
  addEventListener('load', resolve);
  setTimeout(resolve, LONGEST_LOAD);
});

/** @type {(task: import('./call.js').Task, done: Result[], remaining: number) => void} Notes a step that is about to run. */
export function noteStep({ name, labels }, done, remaining) {
  const sent = labels.filter((_, at) => done[at]?.sent);
  const account = sent.length ? `Already sent: ${sent.join(', ')}.` : 'No earlier step had sent anything.';
  const step = labels[labels.length - remaining - 1];
  const ifLost = failure('unknown', `Stopped at ${step}, because the page was left or loaded again. ${account} Check the page before going on by hand.`);
  session('task', { name, ifLost });
  session('outcome', { tool: name });
}

/** @type {(call: import('../core.js').Call, result: Result) => void} Notes how a task's steps on this page have ended. */
export function noteLeg({ tool: { name }, args, caller }, result) {
  /** @type {Run | undefined} */
  const progress = caller.progress;
  if (!progress?.task || !progress.remaining.length || caller.isRemote) return noteEnd(name, result);
  noteStep(progress.task, progress.done, progress.remaining.length);
  const isReload = result.url === location.pathname + location.search;
  const handover = { progress, args, isReload, time: Date.now(), entry: navigation?.currentEntry?.key };
  session('task', { ...session('task'), handover });
  goOnIfStaying(handover.time);
}

/** @type {(name: string, result: Result) => void} */
function noteEnd(name, { status, message, messages, text, value, results }) {
  forget();
  // The next page, or the person, settles these.
  const isOpen = status === 'navigating' || status === 'prepared';
  if (isOpen) session('last', { ...session('last'), tool: name });
  session('outcome', isOpen ? null : { tool: name, time: Date.now(), result: { status, message, messages, text, value, results } });
}

function forget() {
  try {
    sessionStorage.removeItem('webmcpd:task');
  } catch {
    // Without storage nothing was kept.
  }
}

/** @param {number} time A download, an empty answer or a script router leaves the page in place, and settles the last action. */
function goOnIfStaying(time) {
  const timer = setInterval(() => {
    const stored = session('task');
    const isWaiting = stored?.handover?.time === time;
    if (isWaiting && session('last')?.status === 'navigating') return;
    clearInterval(timer);
    if (isWaiting) goOn(stored);
  }, STAY_CHECK);
  addEventListener('pagehide', () => clearInterval(timer), { once: true });
}

/** @type {(stored: Stored) => Promise<Result>} */
function goOn({ name, ifLost, handover }) {
  session('task', { name, ifLost });
  const { signal } = new AbortController();
  callers.set(signal, { progress: handover?.progress });
  // With its own arguments, so that an agent that calls it again while the person decides gets the one answer.
  return host.execute({ name, description: '', module: 'steps' }, handover?.args, { signal });
}

/** @type {(handover: Handover) => boolean} */
function isItsArrival({ time, entry, isReload }) {
  const [{ type }] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  const isNewLoad = type === 'navigate' || (type === 'reload' && isReload);
  // A window that a page opens starts with a copy of its storage.
  const isSameTab = entry && navigation.activation ? navigation.activation.from?.key === entry : !window.opener || history.length > 1;
  return isNewLoad && isSameTab && Math.abs(performance.timeOrigin - time) < ARRIVAL_WINDOW;
}

/** @type {() => Promise<Result> | undefined} Returns the result of the task that this page has taken over, if any. */
export const resumedResult = () => resumed;

/**
 * Called by boot on a page that finds a task under way.
 * @param {Host} given
 * @param {unknown} [_loaded]
 * @param {boolean} [isFromAnotherTab]
 */
export function resume(given, _loaded, isFromAnotherTab) {
  setHost(given);
  /** @type {Stored | null} */
  const stored = session('task');
  if (isFromAnotherTab || resumed || !stored) return;
  const goesOn = stored.handover && isItsArrival(stored.handover);
  if (!goesOn) noteEnd(stored.name, stored.ifLost);
  resumed = goesOn ? goOn(stored) : Promise.resolve(stored.ifLost);
}

// A page that comes back from the browser's cache does not boot again.
addEventListener('pageshow', ({ persisted }) => {
  const stored = persisted && session('task');
  if (stored) noteEnd(stored.name, stored.ifLost);
});
