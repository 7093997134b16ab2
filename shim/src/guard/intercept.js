// The guard's entry: hooks a page's windows, and routes each request that its scripts make.
import { host } from '../host.js';
import { ancestry } from '../input/events.js';
import { marks, numberOf } from '../snapshot.js';
import { answerable, handToPerson, hookTimers, latest, owner, setLatest, watching } from './attribution.js';
import { isKnownRead, wasSentUnprompted } from './background.js';
import { expectRepeats, isReloading, mayCarryDeclined } from './declined.js';
import { hookDialogs } from './dialogs.js';
import { hookElements } from './elements.js';
import { isBackgroundRead, isPageLoad, isRead, setInterceptor } from './hooks.js';
import { hookNavigation, hookSubmissions } from './navigation.js';
import { carriesTyping, hasClosedList, isOnlyTyping, isPersonsUse, mayHaveClosedList, noteSaved, watchPerson } from './person.js';
import { hookScripts } from './scripts.js';
import { copyStorage, watchStorage } from './storage.js';
import { awaitsForm, carriedBy, hasValues, park } from './unapproved.js';
import { hookWorkers } from './workers.js';

/** @typedef {import('./capture.js').Capture} Capture */
/** @typedef {import('../snapshot.js').Snapshot} Snapshot */
/** @typedef {Omit<Outgoing, 'send'>} Unsent */

/** The documents and shadow roots that have their hooks, and the windows, each by a class of its own. */
const hooked = new WeakSet();
/** @type {Capture | undefined} The latest that held requests, whatever the person has done since. */
let lastHolding;

/**
 * Starts a capture on the page as a snapshot showed it.
 * @param {Capture} capture
 * @param {Snapshot} snapshot
 */
export function startCapture(capture, snapshot) {
  const { documents, forms, count, hidden } = snapshot;
  setInterceptor({ wants, take, sendAtOnce, passesAtOnce });
  for (const doc of documents) {
    hookDocument(doc);
    capture.observe(doc);
  }
  // A submit event does not leave its shadow root.
  for (const form of forms) {
    const root = Node.prototype.getRootNode.call(form);
    if (!hooked.has(root)) hookSubmissions(root.ownerDocument?.defaultView, root);
    hooked.add(root);
  }
  marks.before = { count, hidden, edited: capture.edited };
  marks.isFinalAnswer = (element, now) => capture.hasLeftNothing() && isNewSince(snapshot, now, element);
  setLatest(capture);
  if (capture.mode !== 'hold') return;
  lastHolding = capture;
  copyStorage();
  expectRepeats();
}

/** @type {(before: Snapshot, now: Snapshot, element: Element) => boolean} What was only rendered again is not new. */
function isNewSince({ count, hidden, page }, now, element) {
  if (ancestry(element).some((part) => hidden.has(part) && !now.hidden.has(part))) return true;
  if (numberOf(element) <= count) return false;
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode.nodeValue ?? '';
    if (text.trim() && !page.strings.includes(text)) return true;
  }
  return false;
}

/** @param {Document | null} doc */
function hookDocument(doc) {
  const view = /** @type {any} */ (doc?.defaultView);
  if (!doc || !view || hooked.has(doc)) return;
  hooked.add(doc);
  host.watch(doc);
  // An empty frame loads as it is inserted. One with an address keeps the window that it had while it was empty.
  const hookFrames = () => doc.querySelectorAll('iframe').forEach((frame) => hookDocument(frame.contentDocument));
  doc.addEventListener('load', (/** @type {any} */ event) => hookDocument(event.target.contentDocument ?? null), true);
  let frames = view.length;
  new MutationObserver(() => {
    if (view.length !== frames) hookFrames();
    frames = view.length;
  }).observe(doc, { subtree: true, childList: true });
  if (hooked.has(view.Node)) return;
  hooked.add(view.Node);
  for (const hook of [hookScripts, hookNavigation, hookElements, hookWorkers, hookTimers, hookDialogs, watchPerson, watchStorage]) hook(view);
}

/** An approved action's navigation may come while its result is being fetched, and would cut that off. */
const reportingApproved = () => (latest?.mode === 'pass' && latest.is('reporting') ? latest : undefined);

/** @type {(method: string, kind: Outgoing['kind']) => boolean} */
const mayCarryValues = (method, kind) => !isRead(method) || kind === 'form';

/** @type {import('./hooks.js').Interceptor['wants']} */
function wants(method, kind, url) {
  const isElsewhere = !url.startsWith(location.origin + '/');
  const isFetched = isBackgroundRead({ method, kind });
  if (isFetched && isElsewhere) return false;
  if (mayCarryDeclined({ method, url })) return true;
  if (isPersonsUse()) return wantsOfPerson(method, kind, isElsewhere);
  if (isFetched && (kind === 'image' || !watching()) && !hasValues() && isKnownRead(url)) return false;
  const capture = owner();
  if (watching() || capture && capture.mode !== 'pass') return true;
  if (reportingApproved() && isPageLoad(kind)) return true;
  return !capture && !!answerable || mayCarryValues(method, kind) && hasValues();
}

/** @type {(method: string, kind: Outgoing['kind'], isElsewhere: boolean) => boolean} */
function wantsOfPerson(method, kind, isElsewhere) {
  if (!mayCarryValues(method, kind)) return false;
  if (isOnlyTyping()) return hasValues();
  if (mayHaveClosedList() && !isPageLoad(kind)) return true;
  const isSave = !isElsewhere && !isRead(method) && (kind === 'fetch' || kind === 'form');
  if (isSave) {
    handToPerson();
    noteSaved();
  }
  return false;
}

/** @type {(request: Outgoing) => Promise<unknown>} */
async function take(request) {
  const approved = reportingApproved();
  if (approved && request.leaves) return approved.release(request);

  const isPersons = isPersonsUse();
  const capture = owner();
  const watcher = capture && watching();
  // The capture must not settle while the body is being read.
  if (capture) capture.pending.reads++;
  const body = await request.body;
  if (capture) capture.pending.reads--;
  if (isReloading() && !isRead(request.method)) return request.drop?.();
  if (request.isHarmless) return request.send();
  const carried = mayCarryValues(request.method, request.kind) ? carriedBy(request, body) : [];
  if (isPersons) return takeFromPerson(request, carried);
  if (!carried.length && wasSentUnprompted(request, body)) return request.send();

  if (capture?.mode === 'drop') {
    // Putting a value back may reload a dependent list, but must not act.
    const mayAct = isBackgroundRead(request) ? !capture.judges.passesUnasked(request) : watcher || carried.length > 0;
    if (mayAct) return request.drop?.();
  }
  const judge = capture?.mode === 'hold' ? capture : answerable;
  if (watcher?.mode === 'hold') watcher.held.push(request);
  else if (watcher && request.leaves) watcher.release(request);
  else if (carried.length && (watcher || !judge || awaitsForm(carried))) park(request, carried);
  else if (watcher) watcher.release(request);
  else if (capture?.mode === 'pass') request.send();
  else if (!capture && !carried.length && carriesTyping(body ?? '')) takeFromPerson(request, carried);
  else if (judge) judge.judges.decideLate(request, capture === judge ? 'action' : 'unknown');
  else if (mayCarryDeclined(request)) lastHolding?.judges.decideLate(request, 'unknown');
  else request.send();
}

/** @type {(request: Outgoing, carried: ReturnType<typeof carriedBy>) => Promise<unknown>} */
async function takeFromPerson(request, carried) {
  const savesAgentsChange = mayCarryDeclined(request) || await hasClosedList();
  if (savesAgentsChange && lastHolding) return lastHolding.judges.decideLate(request, 'person');
  return carried.length && isOnlyTyping() ? park(request, carried) : request.send();
}

/** @type {import('./hooks.js').Interceptor['sendAtOnce']} */
function sendAtOnce(request, send) {
  const capture = owner();
  const mayGo = capture?.mode === 'hold' ? capture.judges.decideAtOnce(request) : passesAtOnce(request);
  if (!mayGo) {
    if (capture) capture.outcome.blocked = true;
    return false;
  }
  const recordStatus = isRead(request.method) ? undefined : capture?.startWrite();
  const status = send();
  recordStatus?.(status);
  return true;
}

/** @type {(request: Unsent) => boolean} */
function passesAtOnce(request) {
  const capture = owner();
  const body = typeof request.body === 'string' ? request.body : null;
  if (capture?.mode === 'drop') return isRead(request.method) && capture.judges.passesUnasked(request);
  if (capture) return capture.mode === 'pass' || capture.judges.passesUnasked(request);
  if (mayCarryDeclined(request)) return !!lastHolding?.judges.passesUnasked(request);
  if (!isRead(request.method) && carriedBy(request, body).length) return false;
  return !answerable || isPersonsUse() || wasSentUnprompted(request, body) || answerable.judges.passesUnasked(request);
}
