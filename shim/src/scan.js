// What `scan --browser` and `check --browser` ask of a page. No visitor loads this.
import { host } from './host.js';
import { takeSnapshot } from './snapshot.js';

const QUIET_MS = 500, POLL_MS = 100;

/** @type {(ms: number) => Promise<void>} */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Reports whether the page is parsed, and gains no element for a while. */
export async function isQuiet() {
  let hasGrown = !host || document.readyState === 'loading';
  const observer = new MutationObserver((records) => {
    hasGrown ||= records.some(({ addedNodes }) => [...addedNodes].some((node) => node.nodeType === 1));
  });
  observer.observe(document, { childList: true, subtree: true });
  await pause(QUIET_MS);
  observer.disconnect();
  return !hasGrown;
}

export const describe = () => host.stringify(takeSnapshot('whole').page);

/**
 * Calls a tool, and gives its result as JSON. Nobody is there to answer a question, so one ends the wait.
 * @param {string} tool
 * @param {object} args
 */
export async function call(tool, args) {
  const pending = host.executeTool(tool, args);
  while (!document.querySelector('webmcpd-panel')) {
    const result = await Promise.race([pending, pause(POLL_MS)]);
    if (result) return host.stringify(result);
  }
  return host.stringify({ status: 'asks' });
}
