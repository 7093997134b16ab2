// Decides the requests that come when no call is watching. They may still be an agent's doing, however late.
import { ask } from './engine.js';
import { noteHarmlessRead } from './guard/background.js';
import { Capture } from './guard/capture.js';
import { isReloading, isRetry } from './guard/declined.js';
import { isBackgroundRead, isPageLoad } from './guard/hooks.js';
import { decide, describe, discardDeclined, parkOrDrop } from './held.js';
import { depart } from './leaving.js';
import { goesAhead, tell } from './outcome.js';

/** @typedef {import('./action.js').Action} Action */

/** How long after an approved action a request of unknown cause still goes with it, in milliseconds. */
const FOLLOW_UP_TIME = 10000;

/** @type {Promise<unknown>} */
let turns = Promise.resolve();
/** @type {Promise<unknown>} Requests are sorted one at a time, so that those which pass keep their order. */
let sorting = Promise.resolve();

/**
 * Runs actions and late questions one after another, so that an agent cannot move on from under a question.
 * @template T
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
export function inTurn(work) {
  const done = turns.then(work);
  turns = done.catch(() => {});
  return done;
}

/**
 * @param {Action} earlier the action that set it off, or else the latest
 * @param {Outgoing} request
 * @param {LateCause} cause
 */
export function decideLate(earlier, request, cause) {
  const arrival = Date.now();
  const makeAction = () => lateAction(earlier, cause, arrival);
  sorting = sorting.then(async () => {
    const isSettled = await settleUnasked(makeAction(), request);
    if (!isSettled) inTurn(() => askAbout(earlier, makeAction(), request)).catch(() => request.drop?.());
  }).catch(() => request.drop?.());
}

/** @type {(earlier: Action, cause: LateCause, arrival: number) => Action} Its plan is its own, since the earlier call may still be running. */
function lateAction(earlier, cause, arrival) {
  const { tool, args } = earlier.call;
  const isFollowUp = cause === 'action' || cause === 'unknown' && arrival - (earlier.endedAt ?? arrival) < FOLLOW_UP_TIME;
  /** @type {Action} */
  const action = {
    outcome: { statuses: [], alerts: [] }, values: [], plan: earlier.plan, cause, approval: isFollowUp ? earlier.approval : undefined,
    call: {
      tool, args, caller: earlier.call.caller, mayWait: false, report() {},
      ask: (step, more, extent) => ask({ step, tool: tool.name, args, plan: action.plan, registered: tool.execute && tool, ...more }, extent),
    },
  };
  return action;
}

/** @type {(action: Action, request: Outgoing) => Promise<boolean>} Most need no question, and so need not wait for a turn. */
async function settleUnasked(action, request) {
  if (isPageLoad(request.kind)) return false;
  const masked = describe(action, request, await request.body);
  const { act } = await action.call.ask('request', { masked }, 'address');
  if (act?.prompt) return false;
  if (act?.harmless && isBackgroundRead(request)) noteHarmlessRead(request.url);
  if (act?.how === 'release') request.send();
  else if (act?.how === 'park') await parkOrDrop(action, request);
  else request.drop?.();
  return true;
}

/** @type {(earlier: Action, action: Action, request: Outgoing) => Promise<void>} */
async function askAbout(earlier, action, request) {
  const isDeclined = action.cause === 'action' ? !goesAhead(earlier.outcome.decision) : action.cause === 'unknown' && isRetry(request);
  if (isDeclined || isReloading()) return request.drop?.();
  // It is never started, and only follows this one request.
  const capture = new Capture('hold', action.outcome, /** @type {Capture} */ (earlier.capture).judges);
  capture.hasChangedPage = true;
  action.capture = capture;
  const { act } = await decide(action, capture, request);
  action.outcome.navigation = capture.departure?.url;
  if (act?.prompt) {
    // The answer stands for the rest of what that action sends.
    Object.assign(earlier, { approval: action.approval, plan: action.plan, endedAt: Date.now() });
    earlier.outcome.decision = action.outcome.decision;
    await tell(action, 'report', 'address').catch(() => {});
    discardDeclined(action);
  }
  depart(capture.departure);
}
