// Knows who is calling, what they have been shown, and which places this tab has been offered.
import { session } from './host.js';

const MOST_MENU_LINES = 400;
const MOST_PLACES = 500;
// After this many milliseconds, an agent is shown the page and the site's menus again.
const VIEW_MEMORY = 600000;

/** @typedef {import('./steps/call.js').Run} Run */

/**
 * @typedef {object} Caller
 * @property {boolean} [isRemote] an MCP client
 * @property {number} [used] the size of the result with which its call left the page before
 * @property {Run} [progress] of a run that goes on across a page load
 * @property {Run} [run] set for one step of a run
 * @property {import('./core.js').Call} [parent] that run's call
 */

/** @typedef {{url: string, name?: string, asks?: boolean}} Place */

/** @type {WeakMap<AbortSignal, Caller>} The signal is all of a call that the page's scripts cannot make up. */
export const callers = new WeakMap();

/** @type {Record<string, {url: string, time: number} | undefined>} Each kind of caller's last view of this document. */
const lastViews = {};
let learnedAt = '';

/** @type {(caller: Caller) => string} */
const keyOf = (caller) => (caller.isRemote ? 'seen-remotely' : 'seen');

/** @type {(caller: Caller) => {since: number, menus: string[]}} */
function menusSeenBy(caller) {
  const seen = session(keyOf(caller));
  return Date.now() - seen?.since < VIEW_MEMORY ? seen : { since: Date.now(), menus: [] };
}

/** @type {(caller: Caller, mayWait: boolean) => object} Returns the members of synth.Call that describe the caller. */
export function describeCaller(caller, mayWait) {
  const { isRemote, used, run } = caller;
  const view = lastViews[keyOf(caller)];
  const hasSeenPage = view?.url === location.href && Date.now() - view.time < VIEW_MEMORY;
  const reader = { isRemote, used, mayWait, hasSeenPage, menus: menusSeenBy(caller).menus, task: session('outcome') };
  return { run, isNewAddress: learnedAt !== location.href, reader };
}

/** @type {(caller: Caller, reply: Reply) => void} */
export function remember(caller, { seen, places }) {
  if (places) {
    learnedAt = location.href;
    rememberPlaces(places);
  }
  if (!seen) return;
  lastViews[keyOf(caller)] = seen.page ? { url: location.href, time: Date.now() } : undefined;
  const { since, menus } = menusSeenBy(caller);
  const added = (seen.menus ?? []).filter((key) => !menus.includes(key));
  session(keyOf(caller), { since, menus: [...menus, ...added].slice(-MOST_MENU_LINES) });
}

/** @param {Place[]} added */
function rememberPlaces(added) {
  /** @type {Record<string, Place>} Each key begins with "/", so the order is that of insertion. */
  const byAddress = {};
  for (const place of [...(session('places') ?? []), ...added]) {
    const known = byAddress[place.url];
    delete byAddress[place.url];
    byAddress[place.url] = { ...known, ...place };
  }
  const all = Object.values(byAddress);
  // Links that cannot be found by name are forgotten first.
  const unnamed = all.filter((place) => !place.name && !place.asks).slice(0, Math.max(all.length - MOST_PLACES, 0));
  session('places', all.filter((place) => !unnamed.includes(place)).slice(-MOST_PLACES));
}
