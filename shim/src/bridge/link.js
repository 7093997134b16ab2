// The browser's line to the relay.
import { host } from '../host.js';

const HEADER = 'Webmcpd-Tab';
// Browsers refuse to keep more than 64 KB alive past a page's end, in all.
const MAX_KEEPALIVE_BYTES = 20000;
const MAX_POLL = 40000;
const MAX_PAUSE = 2000;

/** @typedef {{id: string, tool?: string, args?: object, stop?: string, used?: number, progress?: import('../reader.js').Run}} Job */
/** @typedef {'driven' | 'wanted' | 'spare' | 'vacant' | 'unused'} Role */
/** @typedef {{role: Role, asking: boolean, siteTools: boolean, jobs: Job[]}} Work */

/** An answer that trying again will not change. */
export class Refusal extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.isEnded = status === 410;
  }
}

/** @type {(error: unknown) => boolean} */
export const isEnded = (error) => error instanceof Refusal && error.isEnded;

/** @type {(milliseconds: number) => Promise<void>} */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * @param {string} secret
 * @param {'pair' | 'poll' | 'report'} path
 * @param {object} message
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function send(secret, path, message, signal) {
  const body = host.stringify(message);
  const timeout = AbortSignal.timeout(MAX_POLL);
  const response = await host.builtins.fetch(new host.builtins.URL('../../' + path, import.meta.url), {
    method: 'POST',
    body,
    signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    keepalive: path === 'report' && body.length < MAX_KEEPALIVE_BYTES,
    headers: { 'Content-Type': 'application/json', [HEADER]: secret },
  });
  const text = await response.text();
  const { ok, status } = response;
  // A service worker or a front proxy may answer in the relay's place.
  if (!response.headers.has(HEADER)) throw new Error(`The server answered ${status}.`);
  if (ok) return host.parse(text);
  throw status < 500 && status !== 429 ? new Refusal(text, status) : new Error(text);
}

/**
 * Sends until there is an answer, which the relay is made to allow. Throws only a Refusal, or when signal aborts.
 * @param {string} secret
 * @param {'poll' | 'report'} path
 * @param {object} message
 * @param {AbortSignal} [signal]
 */
export async function sendWithRetry(secret, path, message, signal) {
  for (let pause = 100; ; pause = Math.min(pause * 2, MAX_PAUSE)) {
    try {
      // A report is still worth having once its page has gone.
      return await send(secret, path, message, path === 'poll' ? signal : undefined);
    } catch (error) {
      if (error instanceof Refusal || signal?.aborted) throw error;
      await sleep(pause);
    }
  }
}
