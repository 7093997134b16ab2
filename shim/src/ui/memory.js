// What the drawer carries across a navigation. Never field values or page content.

const KEY = 'webmcpd:inspector';
const VERSION = 1;

/**
 * @typedef {object} Memory
 * @property {boolean} [open]
 * @property {{tool: string, status: string}} [call] the console's last call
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
