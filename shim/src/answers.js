// Learns that a navigation has ended in a download or an empty answer. Only the proxy can tell: see proxy/api/departure.
import { collectFile } from './download.js';
import { later } from './guard/hooks.js';

const COOKIE = 'webmcpd-departure';
const LIFE_IN_SECONDS = 60;
const CHECK_INTERVAL = 25;

/** @type {(value: string, life: number) => void} */
const write = (value, life) => void (document.cookie = `${COOKIE}=${value}; Path=/; Max-Age=${life}; SameSite=Strict`);

/** @type {(nonce: number) => string[]} Returns the kind of answer and its detail. Until one has come, the kind is a number. */
const read = (nonce) => document.cookie.match(`(?:^|; )${COOKIE}=${nonce}\\.([\\w.]+)`)?.[1].split('.') ?? [];

/** @param {string} address */
function hashOf(address) {
  const target = address.replace(/^\w+:\/\/[^/]*|#.*/g, '').replace(/\?$/, '');
  let hash = 0x811c9dc5;
  for (let i = 0; i < target.length; i++) hash = Math.imul(hash ^ target.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}

/**
 * Must be called before the request is sent. Resolves to nothing once it is too late to learn the answer.
 * @param {string} address
 * @param {'' | 'window' | 'disk'} goesTo where the answer goes, if not to this tab
 * @param {string} [fileName] the name that the page gave a download
 * @param {AbortSignal} [signal]
 * @returns {Promise<{kind: string, status: number} | undefined>} of kind "download", "empty" or "status"
 */
export async function askProxy(address, goesTo, fileName, signal) {
  if (!address.startsWith(location.origin + '/')) return undefined;
  const [nonce] = crypto.getRandomValues(new Uint32Array(1));
  const clear = () => read(nonce).length && write('', 0);
  write(`${nonce}.${hashOf(address)}${goesTo && '.' + goesTo}`, LIFE_IN_SECONDS);
  addEventListener('pagehide', clear);
  while (/^\d/.test(read(nonce)[0]) && !signal?.aborted) await later(CHECK_INTERVAL);
  const [kind = '', detail] = read(nonce);
  removeEventListener('pagehide', clear);
  clear();
  if (kind === 'download') await collectFile(detail, fileName || address.replace(/[?#].*/, '').replace(/.*\//, ''));
  return /^[a-z]/.test(kind) ? { kind, status: kind === 'status' ? Number(detail) : 200 } : undefined;
}
