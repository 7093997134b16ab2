// Sees to it that a change which the person has declined never goes with a later write.
import { markLeaving, markStaying } from '../departure.js';
import { host } from '../host.js';
import { isRead, later, unhooked } from './hooks.js';
import { hasUnsavedInput } from './person.js';
import { canRestoreStorage, restoreStorage } from './storage.js';

// In milliseconds. A caller in the page needs a moment to take its result.
const HEAD_START = 50;
const LONGEST_UNLOAD = 3000;

const RELOADING = 'The page is being loaded again to undo the change, so its refs are no longer valid.';
const HOLDING = 'The page may still show the change, though it is not saved. The person will be asked before the page sends anything.';

/**
 * - clean: the page holds no declined change.
 * - holding: it may, so every write needs an answer, the person's own too.
 * - reloading: it is on its way out, and sends nothing more.
 * @type {'clean' | 'holding' | 'reloading'}
 */
let state = 'clean';
/** @type {Record<string, boolean>} Where declined writes were going. True while a repeat can only be the page's own retry. */
const declined = Object.create(null);
/** @type {{close(): void} | undefined} */
let notice;

/** @typedef {Pick<Outgoing, 'method' | 'url'>} Target */

/** @type {(request: Target) => string} */
const keyOf = ({ method, url }) => `${method} ${url.replace(/[?#].*/, '')}`;

export const isReloading = () => state === 'reloading';

/** @type {(request: Target) => boolean} */
export const mayCarryDeclined = (request) => !isRead(request.method) && (state !== 'clean' || keyOf(request) in declined);

/** @type {(request: Target) => boolean} */
export const isRetry = (request) => !!declined[keyOf(request)];

export const isHolding = () => state === 'holding';

/** An agent is acting again, so a write that was declined may be meant anew. */
export function expectRepeats() {
  for (const key in declined) declined[key] = false;
}

/** @param {Target} request one that the person has approved, knowing what it may carry */
export function acceptRisk(request) {
  delete declined[keyOf(request)];
  if (state === 'holding') state = 'clean';
  notice?.close();
}

/**
 * Rids the page of a declined change, and returns what the agent should know of that.
 * @param {object} change
 * @param {Target} [change.request] the write that was declined
 * @param {boolean} change.isInMemory the page may hold the change, whatever its storage says
 * @param {boolean} [change.noReload]
 */
export function discard({ request, isInMemory, noReload }) {
  const isRestorable = canRestoreStorage();
  const wasStored = restoreStorage();
  if (request && !isRead(request.method)) declined[keyOf(request)] = true;
  if (!wasStored && !isInMemory) return '';
  if (noReload || !isRestorable || hasUnsavedInput()) {
    hold();
    return HOLDING;
  }
  reload();
  return RELOADING;
}

async function hold() {
  state = 'holding';
  const { showNotice } = await import('../ui/notice.js');
  notice = showNotice({
    id: 'declined', title: 'The change that you declined may still be in this page',
    text: 'Loading the page again could lose your own work, so you will be asked before anything is saved.',
    actions: [{ label: 'Load the page again', run: reload }],
  });
}

function reload() {
  state = 'reloading';
  markLeaving();
  const stays = reloadOrStay();
  host.departing?.(stays);
}

/** @returns {Promise<boolean>} true, if the page is still here */
async function reloadOrStay() {
  await later(HEAD_START);
  const leaving = new AbortController();
  // The page would warn of the very change that is being thrown away.
  if (!host.past.wasUsed) addEventListener('beforeunload', (event) => event.stopImmediatePropagation(), { capture: true, signal: leaving.signal });
  // It may store its state as it goes.
  for (const type of ['visibilitychange', 'pagehide', 'unload']) addEventListener(type, restoreStorage, leaving);
  // Without this, a page that answered a POST would be loaded by sending that again.
  history.replaceState(history.state, '');
  unhooked(() => location.reload());
  await later(LONGEST_UNLOAD);
  markStaying();
  hold();
  return true;
}
