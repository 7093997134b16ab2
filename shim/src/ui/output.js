// Where the drawer shows a call and its result, also when the call has led to another page.
import { host } from '../host.js';
import { el } from './layer.js';
import { recall, remember } from './memory.js';
import { resultHeading, showResult } from './result.js';

/** @typedef {import('./result.js').Follow} Follow */

/**
 * @typedef {object} Output
 * @property {HTMLElement} element
 * @property {(name: string, call: () => Promise<any>, follow?: Follow, cause?: HTMLElement) => Promise<any>} show resolves to the result, unless a later call has taken its place
 * @property {(follow?: Follow, lookAround?: (cause: HTMLElement) => void) => Promise<void>} resume shows where the last page's call led
 */

/** @type {Follow} */
const NOWHERE = { ref() {}, next() {} };

/** @type {(result: any) => boolean} A search leaves the page, and its results are already the next page's words. */
const isSearch = (result) => result?.status === 'navigating' && !result.remaining && (result.results || result.text);

/**
 * @param {string} tab the drawer's tab that it is on
 * @returns {Output}
 */
export function createOutput(tab) {
  const outcome = el('div', { className: 'stack', role: 'status' });
  const details = el('div', 'stack');
  const element = el('section', { className: 'output stack', ariaLabel: 'Result', tabIndex: 0, hidden: true }, outcome, details);
  let latestCall = 0;

  /** @type {Output['show']} */
  async function show(name, call, follow = NOWHERE, cause = undefined) {
    const turn = ++latestCall;
    /** @param {any} result */
    const report = (result) => {
      const status = result?.status ?? 'done';
      const isOpen = status === 'running' || status === 'navigating';
      if (!cause) remember({ call: isOpen ? { tool: name, status, tab, search: isSearch(result) ? result : undefined } : undefined });
      const message = typeof result?.message === 'string' && el('p', { dir: 'auto' }, result.message);
      outcome.replaceChildren(el('div', 'stack', cause, resultHeading(name, status), message));
    };
    element.hidden = false;
    report({ status: 'running' });
    details.replaceChildren();

    const result = await call().catch((error) => ({ status: 'unknown', message: String(error) }));
    if (turn !== latestCall) return undefined;
    report(result);
    details.replaceChildren(...showResult(result, follow));
    element.scrollTop = 0;
    element.scrollIntoView({ block: 'nearest' });
    return result;
  }

  /** @type {Output['resume']} */
  async function resume(follow, lookAround) {
    const { call } = recall();
    if (!call || call.tab !== tab) return;
    remember({ call: undefined });
    const cause = el('div', 'earlier line', resultHeading(call.tool, call.status), el('small', {}, 'on the last page'));
    if (call.search) return show(call.tool, async () => call.search, follow, el('small', {}, 'Called on the last page.'));
    const task = host && await import('../steps/resume.js');
    task?.resume(host);
    const resumed = task?.resumedResult();
    if (resumed) return show(call.tool, () => resumed, follow);
    if (lookAround) return lookAround(cause);
    return show(call.tool, lastOutcome, follow);
  }

  return { element, show, resume };
}

/** Returns how the last action ended, and what the site says of it. */
async function lastOutcome() {
  const { last_action: last, messages } = /** @type {any} */ (await host.executeTool('get_page_context'));
  return { status: last?.status ?? 'unknown', message: last?.note, ...(messages?.length && { messages }) };
}
