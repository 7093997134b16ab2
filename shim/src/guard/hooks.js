// What every part of the guard shares: the interceptor, the way past it, and small helpers.

/**
 * @typedef {object} Interceptor
 * @property {(method: string, kind: Outgoing['kind'], url: string) => boolean} wants
 * @property {(request: Outgoing) => void} take
 * @property {(request: Omit<Outgoing, 'send'>, send: () => number) => boolean} sendAtOnce sends a request that cannot wait, if it may go.
 *   `send` gives the HTTP status.
 * @property {(request: Omit<Outgoing, 'send'>) => boolean} passesAtOnce tells whether a request may go with no question
 */

/** How many characters of a body the engine is shown. */
export const LARGEST_BODY = 1e6;

/** @type {Interceptor} */
export let interceptor;
let isSending = false;

/** @param {Interceptor} given */
export function setInterceptor(given) {
  interceptor = given;
}

/**
 * @template T
 * @param {() => T} send
 */
export function unhooked(send) {
  isSending = true;
  try {
    return send();
  } finally {
    isSending = false;
  }
}

/** @type {Interceptor['wants']} */
export const wants = (method, kind, url) => !isSending && interceptor.wants(method, kind, url);

/** @param {Iterable<[string, any]>} entries */
export const encode = (entries) => String(new URLSearchParams([...entries].map(([name, value]) => [name, value.name ?? value])));

/**
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function, self: any, args: any[]) => any} replacement
 */
export function wrap(owner, name, replacement) {
  owner[name] = new Proxy(owner[name], { apply: replacement });
}

/** @type {(view: any, tag: string) => any} Works in XHTML too. */
export const create = (view, tag) => view.document.createElementNS('http://www.w3.org/1999/xhtml', tag);

/** @type {(url: any, view: any) => string} */
export const absolute = (url, view) => Object.assign(create(view, 'a'), { href: url }).href;

/** @type {(method: string) => boolean} */
export const isRead = (method) => /^(GET|HEAD|OPTIONS)$/.test(method);

/** @type {(request: Pick<Outgoing, 'method' | 'kind'>) => boolean} */
export const isBackgroundRead = ({ method, kind }) => isRead(method) && (kind === 'fetch' || kind === 'image');

/** @type {(kind: Outgoing['kind']) => boolean} */
export const isPageLoad = (kind) => kind === 'form' || kind === 'navigation';

/**
 * Runs work after a delay, apart from the page's timers and from the call in progress:
 * Chromium ends a call as soon as it can trace a frame's navigation back to it.
 * @template T
 * @param {number} delay
 * @param {() => T} [work]
 * @returns {Promise<Awaited<T> | undefined>}
 */
export const later = (delay, work) =>
  new Promise((resolve) => AbortSignal.timeout(delay).addEventListener('abort', () => resolve(/** @type {any} */ (work?.()))));

export const nextTask = () => new Promise((resolve) => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = resolve;
  port2.postMessage(0);
});
