// Has the engine, and then the person, decide the requests that an action set off.
import { isApproved } from './approval.js';
import { askAtOnce } from './engine.js';
import { compareWithSaved, noteHarmlessRead } from './guard/background.js';
import { acceptRisk, discard, isHolding, mayCarryDeclined } from './guard/declined.js';
import { isBackgroundRead, isPageLoad, isRead, LARGEST_BODY, unhooked } from './guard/hooks.js';
import { noteAgentsClick } from './guard/person.js';
import { setPending } from './guard/state.js';
import { copyStorage, forgetStorage, restoreStorage } from './guard/storage.js';
import { approve, carriedBy, park } from './guard/unapproved.js';
import { goesAhead } from './outcome.js';
import { numberOf } from './snapshot.js';

/** @typedef {import('./action.js').Action} Action */
/** @typedef {import('./guard/capture.js').Capture} Capture */

/** A page that keeps on asking does not keep a gesture from ending. */
const MOST_IN_GESTURE = 20;
/** A body with one value at most, which cannot be the page's whole state. */
const ONE_VALUE = /^[^&,\n]{0,200}$/;

/** Set once a click has taken values out of a dialog's fields into the page's memory, until the next approval. */
let hasLocalChange = false;
/** Set once any control has run unasked and may have changed that memory. */
let hasRunControl = false;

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
    if (request.url === action.act?.url && request.method === 'GET' && !action.act.guarded) {
      capture.release(request);
    } else {
      const answer = await decide(action, capture, request);
      if (answer.result) return answer;
    }
  }
}

/**
 * In the middle of a gesture, releases the held requests that need no question and waits for their answers.
 * Reports whether there were any. The others stay held until the gesture has ended.
 * @param {Action} action
 */
export async function catchUp(action) {
  const capture = /** @type {Capture} */ (action.capture);
  /** @type {Outgoing[]} */
  const tried = [];
  const isDue = (/** @type {Outgoing} */ request) => !request.leaves && !tried.includes(request) && tried.length < MOST_IN_GESTURE;
  let hasLoaded = false;
  for (;;) {
    await capture.settle(isDue, false);
    const request = capture.held.find(isDue);
    if (!request) return hasLoaded;
    tried.push(request);
    if (!passesUnasked({ ...action, approval: undefined }, { ...request, body: await request.body })) continue;
    capture.held.splice(capture.held.indexOf(request), 1);
    await decide(action, capture, request);
    hasLoaded = true;
  }
}

/** @type {(action: Action, request: Omit<Outgoing, 'send'>, body: string | null) => (mask: (text: string) => string) => object} */
export function describe({ approval, cause }, request, body) {
  const { kind, method, url, form, submitter, element } = request;
  // An agent that tries the same again is asked about in the usual way.
  const afterDecline = kind !== 'confirm' && mayCarryDeclined(request) && (isHolding() || cause === 'person');
  const { before = '', unchanged } = kind === 'fetch' && body ? compareWithSaved(request, body) : {};
  return (mask) => ({
    request: {
      kind, method, url: mask(url), body: mask((body ?? '').slice(0, LARGEST_BODY)), partial: (body ?? '').length > LARGEST_BODY,
      carries: carriedBy(request, body).length > 0, before: before.length < LARGEST_BODY ? mask(before) : '', unchanged,
      form: form && numberOf(form), submitter: submitter ? numberOf(submitter) : 0, unseen: element && !element.isConnected,
      approved: !!approval && !afterDecline, remembered: approval === 'remembered', afterDecline, untraced: cause === 'unknown',
    },
  });
}

/**
 * Reports whether a request may go with no further question, for when nobody can be asked.
 * @param {Action} action
 * @param {Omit<Outgoing, 'send'>} request
 */
export function passesUnasked(action, request) {
  const { call: { tool, args }, plan, capture } = action;
  const isWatched = capture?.mode !== 'drop' && capture?.is('watching');
  const body = typeof request.body === 'string' ? request.body : null;
  const masked = describe(isWatched ? action : { ...action, approval: undefined }, request, body);
  const call = { step: 'request', tool: tool.name, args, plan, registered: tool.execute && tool, masked };
  const reply = unhooked(() => askAtOnce(call, isBackgroundRead(request) ? 'address' : 'whole'));
  return reply?.act?.how === 'release' && !reply.act.prompt;
}

/** @type {(request: Omit<Outgoing, 'send'>) => string} Times differ from one click to the next. */
const identityOf = ({ method, url, body }) => `${method} ${url} ${body}`.replace(/\d{9,}/g, '');

/**
 * Decides a request that cannot wait. If it needs a question it fails, and approving it repeats the click, which must send the same.
 * @param {Action} action
 * @param {Omit<Outgoing, 'send'>} request
 */
export function decideAtOnce(action, request) {
  const { approval, capture, repeat, awaited } = action;
  const isOther = awaited !== undefined && awaited !== identityOf(request);
  const passes = passesUnasked(isOther ? { ...action, approval: undefined } : action, request);
  if (!isOther) action.awaited = undefined;
  if (passes || !capture?.is('watching')) return passes;
  if (repeat && !approval && capture.mode === 'hold') {
    const send = () => {
      action.outcome.blocked = false;
      action.awaited = identityOf(request);
      repeat();
    };
    capture.held.push({ ...request, isHarmless: true, send });
  } else if (!isRead(request.method)) {
    action.stopped = { request, body: typeof request.body === 'string' ? request.body : null };
  }
  return false;
}

/**
 * Answers a site's first confirm(), so that the person is asked once. It is yes if they have approved. If not, it is no,
 * and the question goes to our panel: approving there repeats the click.
 * @param {Action} action
 * @param {string} question
 * @returns {boolean | undefined} nothing if the browser is to ask
 */
export function answerConfirm(action, question) {
  const { approval, capture, repeat } = action;
  if (action.hasConfirmed || approval === 'remembered') return undefined;
  /** @type {Omit<Outgoing, 'send'>} */
  const request = { kind: 'confirm', method: 'POST', url: location.href, body: question };
  if (approval) {
    action.hasConfirmed = true;
    return passesUnasked(action, request) || undefined;
  }
  if (!repeat || capture?.mode !== 'hold') return undefined;
  capture.held.push({ ...request, isHarmless: true, send: repeat });
  return false;
}

/**
 * @param {Action} action
 * @param {Capture} capture
 * @param {Outgoing} request
 */
export async function decide(action, capture, request) {
  const body = await request.body;
  const masked = describe(action, request, body);
  const answer = await action.call.ask('request', { masked }, isBackgroundRead(request) ? 'address' : 'whole').catch((error) => {
    request.drop?.();
    throw error;
  });
  const { act } = answer;
  action.plan = answer.plan ?? action.plan;
  if (act?.prompt) capture.enter('asking');
  const mayGo = act && await isApproved(action, answer);
  capture.enter('watching');
  if (mayGo && act.how === 'release') {
    if (act.search) action.act = act;
    request.isHarmless ||= act.harmless;
    noteReleased(action, request, body, !!act.prompt);
    capture.release(request);
  } else if (act?.how === 'park' || answer.prepared) {
    await parkOrDrop(action, request);
  } else {
    if (!mayGo) action.stopped = { request, body, noReload: act?.noReload };
    request.drop?.();
  }
  return answer;
}

/** @type {(action: Action, request: Outgoing, body: string | null, wasAsked: boolean) => void} */
function noteReleased(action, request, body, wasAsked) {
  if (request.isHarmless && !action.approval && isBackgroundRead(request)) noteHarmlessRead(request.url);
  if (request.isHarmless) return;
  action.call.acted ||= wasAsked || !isRead(request.method);
  if (!action.approval) return;
  const carried = carriedBy(request, body);
  approve((control) => carried.some((value) => value.control === control));
  if (wasAsked) acceptRisk(request);
  // A later request of this action may yet be declined.
  copyStorage();
}

/**
 * Rids the page of what an action did there before its write was stopped, and returns what the agent should know of that.
 * @param {Action} action
 * @param {boolean} [isUndone] its fields have been put back
 */
export function discardDeclined({ stopped, capture, outcome: { decision }, act, cause, values, hasChangedPage }, isUndone) {
  if (goesAhead(decision) && !stopped || decision === 'unloaded') return '';
  const hasRun = stopped && stopped.request.kind !== 'confirm' && (act || cause || !isUndone);
  if (!hasRun && !hasLocalChange) {
    if (values.length) restoreStorage();
    return '';
  }
  const request = hasRun ? stopped.request : undefined;
  const isLink = request && isRead(request.method) && isPageLoad(request.kind);
  const mayHoldIt = hasChangedPage || capture?.hasChangedPage || !ONE_VALUE.test(stopped?.body ?? '');
  const isInMemory = hasLocalChange || !isLink && !!mayHoldIt;
  hasLocalChange = false;
  return discard({ request, isInMemory, noReload: stopped?.noReload });
}

/**
 * Notes what an action that has ended leaves for later ones.
 * @param {Action} action
 */
export function noteEnded(action) {
  const { act, approval, before, outcome, capture, fieldsShown = [] } = action;
  const hasSent = outcome.statuses.length > 0 || !!capture?.departure;
  const awaitsDialog = approval && act?.approval && !act.confirms && !hasSent;
  action.endedAt = Date.now();
  setPending(awaitsDialog && before ? { approval: /** @type {object} */ (act.approval), time: action.endedAt, before } : undefined);
  noteAgentsClick(approval ? undefined : before?.element(act?.element));
  if (approval && goesAhead(outcome.decision)) {
    hasLocalChange = hasRunControl = false;
    forgetStorage();
  } else if (act?.guarded) {
    hasRunControl = true;
    hasLocalChange ||= fieldsShown.some((field) => !field.checkVisibility());
  } else if (action.commits && !goesAhead(outcome.decision)) {
    hasLocalChange ||= hasRunControl;
  }
}
