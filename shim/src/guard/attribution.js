// Tells whose doing a request is: an agent's action, the person's, or the page's own.
import { LONGEST_WAIT } from './capture.js';
import { nextTask, wrap } from './hooks.js';
import { takeOver } from './unapproved.js';

/** @typedef {import('./capture.js').Capture} Capture */

/** How long after an action a request is still taken for its doing, in milliseconds. */
const GRACE_PERIOD = 400;
/** How long a person's own click or Enter accounts for requests. */
const PERSON_TIME = 1000;
/** Deeper chains of timers are clocks and pollers, which would otherwise be the agent's for ever. */
const DEEPEST_TIMER = 2;
const CLICKABLE = 'button,a,select,label,[type=submit],[type=button],[type=image],[type=checkbox],[type=radio],[onclick],' +
  '[role=button],[role=menuitem],[role=option],[role=switch],[role=tab]';
const INERT_KEYS = /^(Tab|Escape|Shift|Control|Alt|Meta)$/;

/** @type {Capture | undefined} */
export let latest;
/** @type {{capture: Capture, depth: number} | undefined} Set while a task runs that an action started. */
let cause;
let personActedAt = 0;

/** @param {Capture} capture */
export function setLatest(capture) {
  latest = capture;
}

/** Returns the capture that is watching now, if any. */
export const watching = () => (latest?.is('watching') ? latest : undefined);

export const personJustActed = () => Date.now() - personActedAt <= PERSON_TIME;

/** Returns the capture to which a request that starts now belongs. */
export function owner() {
  if (watching()) return latest;
  const earlier = cause?.capture ?? justFinished();
  return earlier?.mode === 'pass' ? undefined : earlier;
}

function justFinished() {
  if (!latest || personActedAt >= latest.actedUntil) return undefined;
  return Date.now() - latest.actedUntil < GRACE_PERIOD ? latest : undefined;
}

/**
 * Puts whatever the page does for the rest of this task down to a capture.
 * @param {Capture} capture
 * @param {number} depth how many timers lie between the action and this task
 */
export async function attributeTo(capture, depth = 0) {
  const mine = { capture, depth };
  cause = mine;
  await nextTask();
  if (cause === mine) cause = undefined;
}

/** @param {any} view */
export function hookTimers(view) {
  wrap(view, 'setTimeout', (setTimer, self, [callback, delay, ...rest]) => {
    const capture = cause?.capture ?? watching();
    const depth = cause?.depth ?? 0;
    if (!capture || depth > DEEPEST_TIMER || typeof callback !== 'function') return setTimer.call(self, callback, delay, ...rest);
    if (cause && delay <= LONGEST_WAIT / 2) capture.expectActivity(Number(delay));
    const attributed = (/** @type {any[]} */ ...args) => {
      attributeTo(capture, depth + 1);
      return callback.apply(view, args);
    };
    return setTimer.call(self, attributed, delay, ...rest);
  });
}

/** @param {any} view */
export function watchPerson(view) {
  view.addEventListener('pointerdown', onPersonInput, true);
  view.addEventListener('keydown', onPersonInput, true);
}

/** @param {any} event */
function onPersonInput(event) {
  if (!event.isTrusted || INERT_KEYS.test(event.key)) return;
  const [target] = event.composedPath();
  const control = target.closest?.(CLICKABLE + ',input,textarea,[contenteditable]');
  if (!control) return;
  // Typing in one form is no consent to the autosave of another.
  if (event.key === 'Enter' || control.matches(CLICKABLE)) personActedAt = Date.now();
  takeOver(control);
}
