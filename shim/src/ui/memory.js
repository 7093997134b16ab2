// What the drawer carries across a navigation. Never field values, and no page content but a search's results, until the next page has shown them.

const KEY = 'webmcpd:inspector';
const VERSION = 1;

/**
 * @typedef {object} Memory
 * @property {boolean} [open]
 * @property {string} [tab] the one that is chosen
 * @property {{tool: string, status: string, tab: string, search?: object}} [call] the drawer's call that is leaving the page
 * @property {import('./drawer.js').Activity[]} [activity] the calls of earlier pages, without their messages
 */

/** @returns {Memory} */
export function recall() {
  try {
    const stored = JSON.parse(sessionStorage.getItem(KEY) ?? '{}');
    return stored.version === VERSION ? stored : {};
  } catch {
    return {};
  }
}

/** @param {Memory} change */
export function remember(change) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ ...recall(), ...change, version: VERSION }));
  } catch {
    // Storage is blocked or full: the drawer starts afresh on each page.
  }
}
