// Carries out the engine's plan: fill, read back, ask, act, and say what happened.
import { isApproved } from './approval.js';
import { departure } from './core.js';
import { fire, press } from './fields/gestures.js';
import { rememberField, writeField } from './fields/write.js';
import { blame, later, openScene, settle } from './guard/scene.js';
import { decline, noteValue } from './guard/unapproved.js';
import { decideHeld, decideLate, isBackgroundRead, passesUnasked, shelve } from './held.js';
import { failure, host } from './host.js';
import { goesAhead, tell } from './outcome.js';
import { marks } from './snapshot.js';
import { markPrepared } from './ui/marks.js';

/** @typedef {import('./engine.js').Answer} Answer */

/**
 * One call that changes the page, from its first reply to its result.
 * @typedef {object} Action
 * @property {import('./core.js').Call} call
 * @property {Outcome} outcome
 * @property {(ReturnType<typeof noteValue> & {undo(): Promise<void>})[]} values what it has set
 * @property {ReturnType<typeof openScene>} [scene]
 * @property {Act} [act] what it has clicked or run
 * @property {string} [address] where the page was
 */

// A caller in the page needs a moment to take the result before the page goes.
const HEAD_START = 50;

/**
 * Works apart from the call, which Chromium would end if the page answered by loading a frame.
 * @type {(call: import('./core.js').Call, answer: Answer) => Promise<Result>}
 */
export const carryOut = (call, answer) => /** @type {Promise<Result>} */ (later(0, () => follow(call, answer)));

/** @type {typeof carryOut} */
async function follow(call, answer) {
  /** @type {Action} */
  const action = { call, outcome: { statuses: [], alerts: [] }, values: [], address: location.href };
  try {
    if (answer.fill) answer = await fill(action, answer);
    while (!answer.result) answer = await perform(action, answer);
  } catch (error) {
    if (call.acted) depart(action);
    else await undo(action, answer);
    throw error;
  } finally {
    endScene(action);
  }
  if (answer.undo) await undo(action, answer);
  else if (answer.result.status === 'navigating' || action.act?.cleared) depart(action);
  const { prepared, snapshot } = answer;
  if (prepared?.form) await markPrepared(snapshot.element(prepared.form), snapshot.element(prepared.button), prepared.needs);
  return answer.result;
}

/** @type {(action: Action, answer: Answer, mode: import('./guard/scene.js').Scene['mode']) => ReturnType<typeof openScene>} */
function beginScene(action, { snapshot, plan }, mode) {
  endScene(action);
  return (action.scene = openScene(snapshot, mode, action.outcome, {
    late: (request) => decideLate(action, request),
    passes: (request) => passesUnasked(action, plan, request),
  }));
}

/** @param {Action} action */
function endScene(action) {
  action.scene?.close();
  marks.before = undefined;
  return Promise.all((action.scene?.held.splice(0) ?? []).map((request) => shelve(action, request)));
}

/** @type {(action: Action, answer: Answer, scene: import('./guard/scene.js').Scene) => Promise<void>} */
async function writeFields({ call, values }, { plan, snapshot }, scene) {
  for (const { element, value } of plan?.steps ?? []) {
    if (call.signal?.aborted || !scene.isOpen) break;
    const control = snapshot.element(element), earlier = [...scene.held];
    values.push(Object.assign(noteValue(control, value), { undo: rememberField(control) }));
    blame(scene, 0);
    await writeField(control, value);
    // A form that one field sent is sent with the later fields too.
    for (const request of earlier) request.refresh?.();
  }
}

/**
 * Starts work without waiting for it, since it may itself wait for a request that is held.
 * @type {(scene: import('./guard/scene.js').Scene, work: () => unknown) => Promise<void>}
 */
async function runInScene(scene, work) {
  const { outcome } = scene;
  scene.running++;
  outcome.error = 'It did not finish in time.';
  try {
    outcome.output = await work();
    outcome.error = undefined;
  } catch (/** @type {any} */ error) {
    outcome.error = String(error?.message ?? error);
  }
  scene.running--;
}

/** @type {(action: Action, answer: Answer) => Promise<Answer>} */
async function fill(action, answer) {
  const { call: { signal }, outcome } = action;
  const scene = beginScene(action, answer, 'hold');
  const writing = runInScene(scene, () => writeFields(action, answer, scene));
  const ended = await decideHeld(action, scene, isBackgroundRead, false).finally(() => writing);
  scene.isOpen = false;
  if (signal?.aborted) outcome.decision = 'aborted';
  if (ended || !goesAhead(outcome.decision) || outcome.refusal !== undefined) return ended ?? report(action);
  return tell(action, 'filled', 'whole', { holding: scene.held.length > 0 || !!outcome.blocked });
}

/** @type {(action: Action, answer: Answer) => Promise<Answer>} */
async function perform(action, answer) {
  const act = /** @type {Act} */ (answer.act);
  // What the fill set off belongs to its values, and goes with them.
  if (act.how !== 'nothing') await endScene(action);
  if (!(await isApproved(action, answer)) || act.how === 'drop') return report(action);
  if (act.how === 'fetch') return fetchAndReport(action, act.fetch ?? []);
  const scene = act.how === 'nothing' && action.scene ? action.scene : trigger(action, answer, act);
  scene.isOpen = true;
  const ended = await decideHeld(action, scene, () => true, true);
  scene.isOpen = false;
  if (action.act) scene.closedAt = Date.now();
  if (ended) return ended;
  return action.act?.search && scene.departure?.method === 'GET' ? fetchAndReport(action, [scene.departure.url]) : report(action);
}

/** @type {(action: Action, answer: Answer, act: Act) => ReturnType<typeof openScene>} */
function trigger(action, answer, act) {
  const { call } = action;
  const scene = beginScene(action, answer, act.cleared ? 'pass' : 'hold'), target = answer.snapshot.element(act.element);
  action.act = act;
  call.acted = !!(act.cleared || act.prompt);
  blame(scene, 0);
  if (act.how === 'click') {
    click(target, act.url);
  } else if (act.how === 'run') {
    runInScene(scene, () => call.tool.execute?.(call.args, { signal: call.signal ?? new AbortController().signal }));
  } else if (target.localName === 'form') {
    HTMLFormElement.prototype.requestSubmit.call(target);
  } else {
    for (const type of ['keydown', 'keypress', 'keyup']) fire(target, type, 'KeyboardEvent', { key: 'Enter', code: 'Enter', keyCode: 13, which: 13 });
  }
  return scene;
}

/** @type {(target: any, url?: string) => void} */
function click(target, url) {
  const once = new AbortController();
  // An agent cannot follow a link into a new tab.
  if (target.target === '_blank' && url?.startsWith(location.origin + '/')) {
    target.ownerDocument.defaultView.addEventListener('click', (/** @type {Event} */ event) => {
      if (!event.defaultPrevented) location.assign(url);
      event.preventDefault();
    }, once);
  }
  // An image button sends where it was clicked, and made-up events are nowhere near it.
  if (target.type === 'image') target.click();
  else press(target);
  once.abort();
}

/** @type {(action: Action, urls: string[]) => Promise<Answer>} */
async function fetchAndReport(action, urls) {
  const { fetchForEngine } = await import('./fetching.js');
  const all = await Promise.all(urls.map(fetchForEngine));
  action.outcome.fetched = all.every((one) => !!one) ? all : [];
  return report(action);
}

/** @type {(action: Action) => Promise<Answer>} */
async function report(action) {
  const { outcome, act } = action;
  outcome.navigation = goesAhead(outcome.decision) ? action.scene?.departure?.url : undefined;
  outcome.moved = location.href !== action.address;
  // A plain departure has nothing to read or redact.
  const isPlain = outcome.navigation && act && act.how !== 'run' && !outcome.alerts.length && !outcome.fetched;
  if (outcome.decision !== 'unloaded') return tell(action, 'report', isPlain ? 'address' : 'whole');
  tell(action, 'report', 'address').catch(() => {});
  return /** @type {Answer} */ ({ result: failure('declined', 'The page was left before anybody approved. Nothing was sent.') });
}

/** @type {(action: Action, answer: Answer) => Promise<void>} Puts values back, unless they may have been sent. */
async function undo(action, answer) {
  const { call, outcome, values } = action;
  if (call.acted && outcome.refusal === undefined) return;
  const scene = beginScene(action, answer, 'drop');
  if (outcome.decision || values.length) decline(values);
  for (const value of [...values].reverse()) await value.undo().catch(() => {});
  await settle(scene, () => false, false);
  endScene(action);
}

/** @param {Action} action */
function depart({ scene }) {
  if (!scene?.departure) return;
  const leaving = scene.departure, stay = () => (departure.since = 0);
  departure.since = Date.now();
  host.departing?.(leaving.url, stay);
  later(HEAD_START, () => {
    // A router or a refused beforeunload keeps the page, and so does the back/forward cache.
    for (const type of ['navigateerror', 'navigatesuccess']) /** @type {any} */ (window).navigation?.addEventListener(type, stay, { once: true });
    addEventListener('pagehide', stay, { once: true });
    leaving.send();
  });
}
