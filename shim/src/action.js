// Carries out the engine's plan: fill, read back, ask, act, and say what happened.
import { isApproved, showAllowances } from './approval.js';
import { readField } from './fields/read.js';
import { Memory } from './fields/undo.js';
import { network, waitForChange } from './fields/waiting.js';
import { writeField } from './fields/write.js';
import { attributeTo } from './guard/attribution.js';
import { Capture } from './guard/capture.js';
import { isReloading } from './guard/declined.js';
import { isBackgroundRead, later } from './guard/hooks.js';
import { startCapture } from './guard/intercept.js';
import { decline, noteValue, shownFields } from './guard/unapproved.js';
import { answerConfirm, catchUp, decideAtOnce, decideHeld, discardDeclined, noteEnded, parkOrDrop, passesUnasked } from './held.js';
import { open } from './history.js';
import { failure } from './host.js';
import { recording } from './lastaction.js';
import { isWithinReach, operate } from './input/operate.js';
import { decideLate, inTurn } from './late.js';
import { depart } from './leaving.js';
import { goesAhead, tell } from './outcome.js';
import { marks } from './snapshot.js';
import { noteStep } from './trail.js';
import { markPrepared } from './ui/marks.js';

/** @typedef {import('./engine.js').Answer} Answer */

/**
 * One call that changes the page, from its first reply to its result.
 * @typedef {object} Action
 * @property {import('./core.js').Call} call
 * @property {Outcome} outcome
 * @property {ReturnType<typeof noteValue>[]} values what it has set
 * @property {Memory} [memory] what was there before
 * @property {Capture} [capture]
 * @property {Act} [act] what it has clicked or run
 * @property {string} [address] where the page was
 * @property {Reply['plan']} [plan]
 * @property {string} [approval] the person's answer, once it is a yes
 * @property {Answer['snapshot']} [before] the page before its click
 * @property {Element[]} [fieldsShown] the fields that then showed an unapproved value
 * @property {() => void} [repeat] clicks again
 * @property {(() => boolean) | void} [isUnmoved] tells whether its drag has moved nothing
 * @property {string} [awaited] what the repeated click has approval to send
 * @property {boolean} [hasConfirmed] a confirm() has been answered for it
 * @property {boolean} [commits] its button sends whatever the page has gathered
 * @property {boolean} [hasChangedPage]
 * @property {{request: Omit<Outgoing, 'send'>, body: string | null, noReload?: boolean}} [stopped] the request that was not let through
 * @property {LateCause} [cause] set if it only decides a late request
 * @property {number} [endedAt]
 */

/**
 * Works apart from the call, which Chromium would end if the page answered by loading a frame.
 * @type {(call: import('./core.js').Call, answer: Answer) => Promise<Result>}
 */
export const carryOut = (call, answer) =>
  recording(call.tool.name, () => /** @type {Promise<Result>} */ (later(0, () => inTurn(() => follow(call, answer)))));

/** @type {typeof carryOut} */
async function follow(call, answer) {
  if (isReloading()) return failure('stale', 'The person declined an earlier change, and the page is being loaded again. Nothing was done.');
  showAllowances();
  /** @type {Action} */
  const action = { call, outcome: { statuses: [], alerts: [] }, values: [], address: location.href };
  noteStep(call, answer, true);
  try {
    while (answer.fill) answer = await fill(action, answer);
    while (!answer.result) answer = await perform(action, answer);
  } catch (error) {
    if (call.acted) depart(action.capture?.departure);
    else await undo(action, answer);
    throw error;
  } finally {
    endCapture(action);
    noteEnded(action);
  }
  if (answer.undo || action.stopped) {
    action.hasChangedPage = action.capture?.hasChangedPage;
    const isUndone = !!answer.undo && await undo(action, answer);
    const result = isUndone ? answer.result : answer.ifNotUndone ?? answer.result;
    const note = discardDeclined(action, isUndone);
    return note ? { ...result, message: `${result.message} ${note}` } : result;
  } else if (answer.result.status === 'navigating' || action.act?.cleared) {
    depart(action.capture?.departure);
  }
  const { prepared, snapshot } = answer;
  if (prepared?.form) await markPrepared(snapshot.element(prepared.form), snapshot.element(prepared.button), prepared.needs);
  return answer.result;
}

/** @type {(action: Action, answer: Answer, mode: import('./guard/capture.js').Mode) => Capture} */
function beginCapture(action, { snapshot, plan }, mode) {
  endCapture(action);
  action.plan = plan ?? action.plan;
  action.capture = new Capture(mode, action.outcome, {
    decideLate: (request, cause) => decideLate(action, request, cause),
    passesUnasked: (request) => passesUnasked(action, request),
    decideAtOnce: (request) => decideAtOnce(action, request),
    answerConfirm: (question) => answerConfirm(action, question),
  });
  startCapture(action.capture, snapshot);
  return action.capture;
}

/** @param {Action} action */
function endCapture(action) {
  action.capture?.enter('closed');
  marks.before = undefined;
  return Promise.all((action.capture?.held.splice(0) ?? []).map((request) => parkOrDrop(action, request)));
}

/** @type {(action: Action, answer: Answer, capture: Capture) => Promise<void>} */
async function writeFields(action, { plan, writes = [], snapshot }, capture) {
  const { call, values, outcome } = action;
  const memory = (action.memory ??= new Memory());
  memory.note(writes.map(({ element }) => snapshot.element(element)));
  outcome.skipped = [];
  outcome.still = !writes.length && !await waitForChange(snapshot.element(plan?.form) ?? document.body);
  for (const { element, value } of writes) {
    if (call.signal?.aborted || !capture.is('watching')) break;
    const control = snapshot.element(element), earlier = [...capture.held];
    if (!control.isConnected) {
      outcome.skipped.push(element);
      continue;
    }
    values.push(noteValue(control, value));
    memory.markWritten(control);
    attributeTo(capture);
    await writeField(control, value);
    // A form that one field sent is sent with the later fields too.
    for (const request of earlier) request.refresh?.();
  }
}

/**
 * Starts work without waiting for it, since it may itself wait for a request that is held.
 * @type {(capture: Capture, work: () => unknown) => Promise<void>}
 */
async function runInCapture(capture, work) {
  const { outcome } = capture;
  capture.pending.tasks++;
  outcome.error = 'It did not finish in time.';
  try {
    outcome.output = await work();
    outcome.error = undefined;
  } catch (/** @type {any} */ error) {
    outcome.error = String(error?.message ?? error);
  }
  capture.pending.tasks--;
}

/** @type {(action: Action, answer: Answer) => Promise<Answer>} */
async function fill(action, answer) {
  const { call: { signal }, outcome } = action;
  // The rounds of one fill share a capture, so that what the first set off stays held.
  const capture = action.capture ?? beginCapture(action, answer, 'hold');
  capture.enter('watching');
  network.isLoading = () => capture.pending.reads + capture.pending.writes > 0;
  network.isAsking = () => capture.is('asking');
  const isDue = (/** @type {Outgoing} */ request) => isBackgroundRead(request) || (network.isSearching && request.kind === 'fetch');
  // A choice may refill a later list after a delay.
  const mayRefill = (answer.writes ?? []).filter(({ value }) => Array.isArray(value)).length > 1;
  const writing = runInCapture(capture, () => writeFields(action, answer, capture));
  const ended = await decideHeld(action, capture, isDue, mayRefill).finally(() => writing);
  capture.enter('reporting');
  if (signal?.aborted) outcome.decision = 'aborted';
  if (ended || !goesAhead(outcome.decision) || outcome.refusal !== undefined) return ended ?? report(action);
  return tell(action, 'filled', 'whole', { holding: capture.held.length > 0 || !!outcome.blocked });
}

/** @type {(action: Action, answer: Answer) => Promise<Answer>} */
async function perform(action, answer) {
  const act = /** @type {Act} */ (answer.act);
  // What the fill set off belongs to its values, and goes with them.
  if (act.how !== 'nothing') await endCapture(action);
  // Nobody is asked about what cannot be clicked.
  const isReachable = await isWithinReach(act, answer.snapshot.element, action.outcome);
  const mayGo = isReachable && await isApproved(action, answer);
  if (!mayGo || act.how === 'drop') return report(action);
  if (act.how === 'fetch') return fetchAndReport(action, act.fetch ?? []);
  const capture = act.how === 'nothing' && action.capture ? action.capture : await trigger(action, answer, act);
  capture.enter('watching');
  const ended = await decideHeld(action, capture, () => true, true);
  if (action.act) capture.finishAct();
  else capture.enter('reporting');
  if (ended) return ended;
  return action.act?.search && capture.departure?.method === 'GET' ? fetchAndReport(action, [capture.departure.url]) : report(action);
}

/** @type {(action: Action, answer: Answer, act: Act) => Promise<Capture>} */
async function trigger(action, answer, act) {
  const { call } = action;
  const capture = beginCapture(action, answer, act.cleared ? 'pass' : 'hold');
  action.act = act;
  call.acted = !!(act.cleared || act.prompt);
  action.before = answer.snapshot;
  action.fieldsShown = shownFields();
  attributeTo(capture);
  if (act.how === 'open' || act.how === 'back') {
    open(act);
  } else if (act.how === 'run') {
    runInCapture(capture, () => call.tool.execute?.(call.args, { signal: call.signal ?? new AbortController().signal }));
  } else {
    action.repeat = () => {
      attributeTo(capture);
      capture.waitFor(useControl(action, answer, act));
    };
    await useControl(action, answer, act);
  }
  return capture;
}

/** @type {(action: Action, answer: Answer, act: Act) => Promise<void>} A value that keys or a drag leave in a field is the agent's, as a fill's is. */
async function useControl(action, { snapshot }, act) {
  const field = act.edits && snapshot.element(act.edits);
  if (field) (action.memory ??= new Memory()).note([field]);
  const valueOf = (/** @type {any} */ control) => (control.type === 'radio' ? control.checked : readField(control));
  const before = field && valueOf(field);
  action.isUnmoved = await operate(act, snapshot.element, action.outcome, () => catchUp(action));
  if (field && valueOf(field) !== before) action.values.push(noteValue(field, valueOf(field)));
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
  outcome.navigation = goesAhead(outcome.decision) ? action.capture?.departure?.url : undefined;
  outcome.moved = location.href !== action.address;
  if (action.isUnmoved) outcome.unmoved = action.isUnmoved();
  // A plain departure has nothing to read or redact.
  const hasContent = act?.how === 'run' || outcome.alerts.length > 0 || outcome.fetched;
  const isPlain = outcome.navigation && act && !hasContent;
  if (outcome.decision !== 'unloaded') return tell(action, 'report', isPlain ? 'address' : 'whole');
  tell(action, 'report', 'address').catch(() => {});
  return /** @type {Answer} */ ({ result: failure('declined', 'The page was left before anybody approved. Nothing was sent.') });
}

/** @type {(action: Action, answer: Answer) => Promise<boolean>} Puts values back, unless they may have been sent, and reports whether it did. */
async function undo(action, answer) {
  const { call, outcome, values, memory } = action;
  if (call.acted && outcome.refusal === undefined) return false;
  const capture = beginCapture(action, answer, 'drop');
  if (outcome.decision || values.length) decline(values);
  const isUndone = await memory?.restore(() => capture.settle(() => false, false)) ?? true;
  await capture.settle(() => false, false);
  endCapture(action);
  return isUndone;
}
