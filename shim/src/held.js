// Has the engine, and then the person, decide the requests that an action set off.
import { isApproved } from './approval.js';
import { askAtOnce } from './engine.js';
import { unhooked } from './guard/hooks.js';
import { isRead, release, settle } from './guard/scene.js';
import { carriedBy, park } from './guard/unapproved.js';
import { goesAhead, tell } from './outcome.js';
import { numberOf } from './snapshot.js';

/** @typedef {import('./act.js').Action} Action */
/** @typedef {import('./guard/scene.js').Scene} Scene */

const LARGEST_BODY = 1e6;

/** @type {(request: Omit<Outgoing, 'send'>) => boolean} */
export const isBackgroundRead = (request) => isRead(request.method) && request.kind === 'fetch';

/**
 * Sets a request aside until the action's values are approved. One that has nothing to wait for is dropped.
 * @param {Action} action
 * @param {Outgoing} request
 */
export async function shelve(action, request) {
  if (request.kind === 'form' || request.kind === 'navigation') return;
  const carried = carriedBy(request, await request.body);
  if (carried.length || (action.values.length && !action.act)) park(request, carried.length ? carried : action.values);
  else request.drop?.();
}

/**
 * Decides held requests until the page is quiet.
 * @param {Action} action
 * @param {Scene} scene
 * @param {(request: Outgoing) => boolean} isDue
 * @param {boolean} waitsForTimers
 * @returns {Promise<import('./engine.js').Answer | undefined>} the call's last answer, if the engine ended it
 */
export async function decideHeld(action, scene, isDue, waitsForTimers) {
  while (goesAhead(action.outcome.decision)) {
    await settle(scene, isDue, waitsForTimers);
    // The suggestions that a search box asked for do not matter once the search itself goes.
    const request = (action.act?.search && scene.held.find((held) => held.leaves)) || scene.held.find(isDue);
    if (!request || (scene.departure && action.act?.search)) break;
    scene.held.splice(scene.held.indexOf(request), 1);
    if (request.url === action.act?.url && request.method === 'GET') {
      release(scene, request);
    } else {
      const answer = await decide(action, scene, request);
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
export function passesUnasked({ call: { tool, args }, act, scene }, plan, request) {
  const isApprovedAct = !!act?.prompt && scene?.mode === 'hold' && scene.isOpen;
  const masked = describe(request, typeof request.body === 'string' ? request.body : null, isApprovedAct);
  const call = { step: 'request', tool: tool.name, args, plan, registered: tool.execute && tool, masked };
  const reply = unhooked(() => askAtOnce(call, isBackgroundRead(request) ? 'address' : 'whole'));
  return reply?.act?.how === 'release' && !reply.act.prompt;
}

/**
 * @param {Action} action
 * @param {Scene} scene
 * @param {Outgoing} request
 */
async function decide(action, scene, request) {
  const body = await request.body, wasOpen = scene.isOpen;
  const masked = describe(request, body, wasOpen && !!action.act?.prompt);
  const answer = await action.call.ask('request', { masked }, isBackgroundRead(request) ? 'address' : 'whole').catch((error) => {
    request.drop?.();
    throw error;
  });
  const { act } = answer;
  // While the person decides, what the page sends is not the action's doing.
  scene.isOpen &&= !act?.prompt;
  const mayGo = act && await isApproved(action, answer);
  scene.isOpen = wasOpen;
  if (mayGo && act.how === 'release') {
    if (act.search) action.act = act;
    action.call.acted ||= !!act.prompt || !isRead(request.method);
    release(scene, request);
  } else if (act?.how === 'park' || answer.prepared) {
    await shelve(action, request);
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
  const scene = /** @type {Scene} */ ({ outcome: action.outcome, reads: 0, writes: 0, busyUntil: 0 });
  try {
    const { act } = await decide(action, scene, request);
    action.outcome.navigation = scene.departure?.url;
    if (act?.prompt) await tell(action, 'report', 'address');
  } catch {
    // The request has been dropped, and nobody is waiting to be told.
  }
  scene.departure?.send();
}
