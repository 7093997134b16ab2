// Has the engine, and then the person, decide the requests that an action set off.
import { isApproved } from './approval.js';
import { askAtOnce } from './engine.js';
import { Capture } from './guard/capture.js';
import { isBackgroundRead, isPageLoad, isRead, unhooked } from './guard/hooks.js';
import { carriedBy, park } from './guard/unapproved.js';
import { goesAhead, tell } from './outcome.js';
import { numberOf } from './snapshot.js';

/** @typedef {import('./act.js').Action} Action */

const LARGEST_BODY = 1e6;

/**
 * Sets a request aside until the action's values are approved. One that has nothing to wait for is dropped.
 * @param {Action} action
 * @param {Outgoing} request
 */
export async function parkOrDrop(action, request) {
  if (isPageLoad(request.kind)) return;
  const carried = carriedBy(request, await request.body);
  const isFillOnly = action.values.length > 0 && !action.act;
  if (carried.length) park(request, carried);
  else if (isFillOnly) park(request, action.values);
  else request.drop?.();
}

/**
 * Decides held requests until the page is quiet.
 * @param {Action} action
 * @param {Capture} capture
 * @param {(request: Outgoing) => boolean} isDue
 * @param {boolean} waitsForTimers
 * @returns {Promise<import('./engine.js').Answer | undefined>} the call's last answer, if the engine ended it
 */
export async function decideHeld(action, capture, isDue, waitsForTimers) {
  while (goesAhead(action.outcome.decision)) {
    await capture.settle(isDue, waitsForTimers);
    // The suggestions that a search box asked for do not matter once the search itself goes.
    const request = (action.act?.search && capture.held.find((held) => held.leaves)) || capture.held.find(isDue);
    if (!request || (capture.departure && action.act?.search)) break;
    capture.held.splice(capture.held.indexOf(request), 1);
    if (request.url === action.act?.url && request.method === 'GET') {
      capture.release(request);
    } else {
      const answer = await decide(action, capture, request);
      if (answer.result) return answer;
    }
  }
}

/** @type {(request: Omit<Outgoing, 'send'>, body: string | null, approved: boolean) => (mask: (text: string) => string) => object} */
function describe(request, body, approved) {
  const { kind, method, url, form, submitter } = request;
  return (mask) => ({
    request: {
      kind, method, url: mask(url), body: mask((body ?? '').slice(0, LARGEST_BODY)), carries: carriedBy(request, body).length > 0,
      form: form && numberOf(form), submitter: submitter ? numberOf(submitter) : 0, approved,
    },
  });
}

/**
 * Reports whether a request may go with no further question, for when nobody can be asked.
 * @param {Action} action
 * @param {Reply['plan']} plan
 * @param {Omit<Outgoing, 'send'>} request
 */
export function passesUnasked({ call: { tool, args }, act, capture }, plan, request) {
  const isApprovedAct = !!act?.prompt && capture?.mode === 'hold' && capture.is('watching');
  const masked = describe(request, typeof request.body === 'string' ? request.body : null, isApprovedAct);
  const call = { step: 'request', tool: tool.name, args, plan, registered: tool.execute && tool, masked };
  const reply = unhooked(() => askAtOnce(call, isBackgroundRead(request) ? 'address' : 'whole'));
  return reply?.act?.how === 'release' && !reply.act.prompt;
}

/**
 * @param {Action} action
 * @param {Capture} capture
 * @param {Outgoing} request
 */
async function decide(action, capture, request) {
  const body = await request.body;
  const masked = describe(request, body, !!action.act?.prompt);
  const answer = await action.call.ask('request', { masked }, isBackgroundRead(request) ? 'address' : 'whole').catch((error) => {
    request.drop?.();
    throw error;
  });
  const { act } = answer;
  if (act?.prompt) capture.enter('asking');
  const mayGo = act && await isApproved(action, answer);
  capture.enter('watching');
  if (mayGo && act.how === 'release') {
    if (act.search) action.act = act;
    action.call.acted ||= !!act.prompt || !isRead(request.method);
    capture.release(request);
  } else if (act?.how === 'park' || answer.prepared) {
    await parkOrDrop(action, request);
  } else {
    request.drop?.();
  }
  return answer;
}

/**
 * Decides a request that an action set off after its result had gone.
 * @param {Action} earlier
 * @param {Outgoing} request
 */
export async function decideLate(earlier, request) {
  /** @type {Action} */
  const action = { call: { ...earlier.call, signal: undefined, report() {} }, outcome: { statuses: [], alerts: [] }, values: [] };
  // It is never started, and only follows this one request.
  const capture = new Capture('hold', action.outcome, { decideLate() {}, passesUnasked: () => false });
  try {
    const { act } = await decide(action, capture, request);
    action.outcome.navigation = capture.departure?.url;
    if (act?.prompt) await tell(action, 'report', 'address');
  } catch {
    // The request has been dropped, and nobody is waiting to be told.
  }
  capture.departure?.send();
}
