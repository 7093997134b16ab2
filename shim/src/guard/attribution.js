// Tells whose doing a request is: an agent's action, the person's, or the page's own.
import { LONGEST_WAIT } from './capture.js';
import { nextTask, wrap } from './hooks.js';

/** @typedef {import('./capture.js').Capture} Capture */

/**
 * What set off the task that is running: an action's capture or, without one, the person.
 * @typedef {object} Cause
 * @property {Capture} [capture]
 * @property {number} depth how many timers lie between it and this task
 * @property {number} time
 */

/** How long after an action a request is still taken for its doing, in milliseconds. */
const GRACE_PERIOD = 400;
/** Chains of timers that are both deeper and older are clocks and pollers, which would otherwise have a cause for ever. */
const DEEPEST_TIMER = 2;
const OLDEST_CHAIN = 10000;

/** @type {Capture | undefined} */
export let latest;
/** @type {Capture | undefined} The latest action's, from the first that held requests until the person has saved something. It answers for those of unknown cause. */
export let answerable;
/** @type {Cause | undefined} */
let cause;
let latestStart = 0;
let personActedAt = 0;

/** @param {Capture} capture */
export function setLatest(capture) {
  latest = capture;
  latestStart = Date.now();
  if (capture.mode === 'hold' || answerable && capture.mode === 'pass') answerable = capture;
}

/** The person has saved the page as it stands, so what it sends from now on is theirs. */
export function handToPerson() {
  answerable = undefined;
}

/** Returns the capture that is watching now, if any. */
export const watching = () => (latest?.is('watching') ? latest : undefined);

export const isPersonsTask = () => !!cause && !cause.capture;

/** @type {(time: number) => boolean} Reports whether no agent has begun to act since then. */
export const isSinceLastAction = (time) => time > latestStart;

/** Returns the capture to which a request that starts now can be traced. */
export function owner() {
  if (isPersonsTask()) return undefined;
  return watching() ?? cause?.capture ?? justFinished();
}

function justFinished() {
  if (!latest || personActedAt >= latest.actedUntil) return undefined;
  return Date.now() - latest.actedUntil < GRACE_PERIOD ? latest : undefined;
}

/**
 * Puts whatever the page does for the rest of this task down to a capture.
 * @param {Capture} capture
 */
export const attributeTo = (capture) => setCause({ capture, depth: 0, time: Date.now() });

export function attributeToPerson() {
  personActedAt = Date.now();
  setCause({ depth: 0, time: personActedAt });
}

/** @param {Cause} given */
async function setCause(given) {
  cause = given;
  await nextTask();
  if (cause === given) cause = undefined;
}

/** @param {any} view */
export function hookTimers(view) {
  for (const name of ['setTimeout', 'setInterval', 'requestAnimationFrame']) {
    wrap(view, name, (setTimer, self, [callback, ...rest]) => {
      const [delay] = rest;
      // A clock that happens to tick during an action is followed only as far as a debounce would go.
      const from = cause ?? (name === 'setTimeout' && watching() ? { capture: latest, depth: 0, time: 0 } : undefined);
      if (!from || typeof callback !== 'function') return setTimer.call(self, callback, ...rest);
      const isShortWait = name === 'setTimeout' && from.depth <= DEEPEST_TIMER && delay <= LONGEST_WAIT / 2;
      if (cause && isShortWait) from.capture?.expectActivity(Number(delay));
      if (name !== 'requestAnimationFrame') from.capture?.noteTimer(Number(delay) || 0);
      let { depth } = from;
      const attributed = (/** @type {any[]} */ ...args) => {
        if (isStillCause(from, depth)) setCause({ ...from, depth: ++depth });
        return callback.apply(view, args);
      };
      return setTimer.call(self, attributed, ...rest);
    });
  }
}

/** @type {(from: Cause, depth: number) => boolean} */
function isStillCause({ capture, time }, depth) {
  const isLong = depth > DEEPEST_TIMER;
  // A loop that the person started must not carry off what an agent has done since.
  if (!capture && isLong && !isSinceLastAction(time)) return false;
  return !isLong || Date.now() - time < OLDEST_CHAIN;
}
