// Learns that a call's navigation has left the page in place. Only the proxy can tell: see proxy/mcp/departure.go.
import { session } from '../host.js';

const COOKIE = 'webmcpd-departure';
const LIFE_IN_SECONDS = 60;
const CHECK_INTERVAL = 50;

/** @type {Record<string, string | undefined>} */
const NOTES = {
  download: 'The site answered with a file to download, which goes to the person\u2019s browser. The page stays as it was.',
  empty: 'The site accepted the request and answered with no content. The page stays as it was.',
};

/** @type {(value: string, life: number) => void} */
const write = (value, life) => void (document.cookie = `${COOKIE}=${value}; Path=/; Max-Age=${life}; SameSite=Strict`);

/** @type {(nonce: number) => string | undefined} */
const read = (nonce) => document.cookie.match(`(?:^|; )${COOKIE}=${nonce}\\.(\\w+)`)?.[1];

/** @param {string} address */
function hashOf(address) {
  const target = address.replace(/^\w+:\/\/[^/]*|#.*/g, '').replace(/\?$/, '');
  let hash = 0x811c9dc5;
  for (let i = 0; i < target.length; i++) hash = Math.imul(hash ^ target.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}

/**
 * Must be called before the request is sent. Resolves to true if its answer was a download or empty,
 * and else to false once it is too late to learn.
 * @param {string} address
 * @returns {Promise<boolean>}
 */
export async function staysAfter(address) {
  if (!address.startsWith(location.origin + '/')) return false;
  const [nonce] = crypto.getRandomValues(new Uint32Array(1));
  const clear = () => read(nonce) && write('', 0);
  write(`${nonce}.${hashOf(address)}`, LIFE_IN_SECONDS);
  addEventListener('pagehide', clear);
  let answer;
  while ((answer = read(nonce)) && !NOTES[answer]) await new Promise((resolve) => setTimeout(resolve, CHECK_INTERVAL));
  removeEventListener('pagehide', clear);
  if (!answer) return false;
  clear();
  const last = session('last');
  if (last?.status === 'navigating') session('last', { ...last, status: 'done', note: NOTES[answer] });
  return true;
}
