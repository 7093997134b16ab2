// What every hook shares: the net that decides, and the way past it.

/**
 * @typedef {object} Net
 * @property {(method: string, kind: Outgoing['kind'], url: string) => boolean} wants
 * @property {(request: Outgoing) => void} take
 * @property {(request: Omit<Outgoing, 'send'>, send: () => number) => boolean} sendAtOnce sends a request that cannot wait, if it may go.
 *   `send` gives the HTTP status.
 */

/** @type {Net} */
export let net;
let isSending = false;

/** @param {Net} given */
export function setNet(given) {
  net = given;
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

/** @type {Net['wants']} */
export const wants = (method, kind, url) => !isSending && net.wants(method, kind, url);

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
