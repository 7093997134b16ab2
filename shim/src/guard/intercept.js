// The guard's entry: hooks a page's windows, and routes each request that its scripts make.
import { marks } from '../snapshot.js';
import { hookTimers, latest, owner, personJustActed, setLatest, watching, watchPerson } from './attribution.js';
import { isBackgroundRead, isPageLoad, isRead, setInterceptor, wrap } from './hooks.js';
import { hookNavigation, hookSubmissions } from './navigation.js';
import { hookScripts } from './scripts.js';
import { carriedBy, hasValues, park } from './unapproved.js';

/** @typedef {import('./capture.js').Capture} Capture */

/** The documents and shadow roots that have their hooks. */
const hooked = new WeakSet();

/**
 * Starts a capture on the page as a snapshot showed it.
 * @param {Capture} capture
 * @param {import('../snapshot.js').Snapshot} snapshot
 */
export function startCapture(capture, { documents, forms, count, hidden }) {
  for (const doc of documents) {
    if (!hooked.has(doc) && doc.defaultView) hookWindow(doc.defaultView);
    hooked.add(doc);
    capture.observe(doc);
  }
  // A submit event does not leave its shadow root.
  for (const form of forms) {
    const root = Node.prototype.getRootNode.call(form);
    if (!hooked.has(root)) hookSubmissions(root.ownerDocument?.defaultView, root);
    hooked.add(root);
  }
  marks.before = { count, hidden, edited: capture.edited };
  setLatest(capture);
}

/** @param {any} view */
function hookWindow(view) {
  setInterceptor({ wants, take, sendAtOnce });
  hookScripts(view);
  hookNavigation(view);
  hookTimers(view);
  hookMessages(view);
  watchPerson(view);
}

/** @param {any} view */
function hookMessages(view) {
  view.addEventListener('invalid', () => {
    const capture = watching();
    if (capture) capture.outcome.rejected = true;
  }, true);
  wrap(view, 'alert', (alert, self, args) => {
    const capture = watching();
    if (capture) capture.outcome.alerts.push(String(args[0] ?? ''));
    else alert.apply(self, args);
  });
  // The question goes to the person, as the site meant it to.
  for (const name of ['confirm', 'prompt']) {
    wrap(view, name, (question, self, args) => {
      const answer = question.apply(self, args);
      const capture = watching();
      const isRefused = (answer ?? false) === false;
      if (capture && isRefused) capture.outcome.refusal = String(args[0] ?? '');
      return answer;
    });
  }
}

/** An approved action's navigation may come while its result is being fetched, and would cut that off. */
const reportingApproved = () => (latest?.mode === 'pass' && latest.is('reporting') ? latest : undefined);

/** @type {(method: string, kind: Outgoing['kind']) => boolean} */
const mayCarryValues = (method, kind) => !isRead(method) || kind === 'form';

/** @type {import('./hooks.js').Interceptor['wants']} */
function wants(method, kind, url) {
  const isElsewhere = !url.startsWith(location.origin + '/');
  if (isBackgroundRead({ method, kind }) && isElsewhere) return false;
  if (owner()) return true;
  if (reportingApproved() && isPageLoad(kind)) return true;
  return mayCarryValues(method, kind) && !personJustActed() && hasValues();
}

/** @type {import('./hooks.js').Interceptor['take']} */
async function take(request) {
  const approved = reportingApproved();
  if (approved && request.leaves) return approved.release(request);

  const capture = owner();
  const watcher = watching();
  // The capture must not settle while the body is being read.
  if (capture) capture.pending.reads++;
  const body = await request.body;
  if (capture) capture.pending.reads--;
  const carried = mayCarryValues(request.method, request.kind) ? carriedBy(request, body) : [];

  if (capture?.mode === 'drop') {
    // Putting a value back may reload a dependent list, but must not act.
    const mayAct = isBackgroundRead(request) ? !capture.judges.passesUnasked(request) : watcher || carried.length > 0;
    if (mayAct) return request.drop?.();
  }
  if (watcher?.mode === 'hold') watcher.held.push(request);
  else if (watcher && request.leaves) watcher.release(request);
  else if (carried.length) park(request, carried);
  else if (watcher) watcher.release(request);
  else if (capture?.mode === 'hold') capture.judges.decideLate(request);
  else request.send();
}

/** @type {import('./hooks.js').Interceptor['sendAtOnce']} */
function sendAtOnce(request, send) {
  const capture = owner();
  if (!mayGoAtOnce(request, capture)) {
    if (capture) capture.outcome.blocked = true;
    return false;
  }
  const recordStatus = isRead(request.method) ? undefined : capture?.startWrite();
  const status = send();
  recordStatus?.(status);
  return true;
}

/** @type {(request: Omit<Outgoing, 'send'>, capture?: Capture) => boolean} */
function mayGoAtOnce(request, capture) {
  switch (capture?.mode) {
    case 'pass':
      return true;
    case 'hold':
      return capture.judges.passesUnasked(request);
    case 'drop':
      return isRead(request.method) && capture.judges.passesUnasked(request);
    default:
      return isRead(request.method) || !carriedBy(request, typeof request.body === 'string' ? request.body : null).length;
  }
}
