// What the browser remembers of its one connection. The client's token is never here.
//
// localStorage names the connection for all tabs. Each tab keeps copies, since sites clear their storage.
// A secret is forgotten only once the relay has said that it opens nothing.
import { host } from '../host.js';
import { isEnded, sendWithRetry, sleep } from './link.js';

const KEY = 'webmcpd:bridge';
const CHECK_INTERVAL = 1500;

/**
 * @typedef {object} Connection
 * @property {string} secret
 * @property {boolean} [isEnding] the person has pressed Disconnect, and the relay has yet to confirm it
 */

/**
 * What is in sessionStorage.
 * @typedef {object} TabMemory
 * @property {string} [tab]
 * @property {boolean} [isOpen] set while a page is showing, so that a duplicate of the tab can tell that it is one
 * @property {boolean} [isWatching] the tab has only been following how things stand
 * @property {boolean} [claim] the person has opened this tab for the agent
 */

/** @type {Record<string, Connection>} All that this page has seen, by secret. */
const known = Object.create(null);
/** @type {Record<string, Promise<void>>} */
const revocations = Object.create(null);

/** @type {(storage: Storage) => (Connection & TabMemory) | null} */
function read(storage) {
  try {
    const stored = host.parse(storage.getItem(KEY) ?? 'null');
    return typeof stored?.secret === 'string' ? stored : null;
  } catch {
    return null;
  }
}

/** @type {(storage: Storage, value: Connection & TabMemory) => void} */
function write(storage, value) {
  try {
    storage.setItem(KEY, host.stringify(value));
  } catch {
    // The site has filled it. This page still knows the connection.
  }
}

/** @returns {Connection | undefined} */
export function currentConnection() {
  const stored = [read(localStorage), read(sessionStorage)].filter((one) => !!one);
  for (const { secret, isEnding } of stored) known[secret] = { secret, isEnding: isEnding || known[secret]?.isEnding };
  return stored.length ? known[stored[0].secret] : Object.values(known).pop();
}

/** @type {(secret: string) => TabMemory | undefined} Returns nothing unless this very tab has been given the connection. */
export function tabMemory(secret) {
  const own = read(sessionStorage);
  return own?.secret === secret ? own : undefined;
}

/** @type {(secret: string, memory: TabMemory) => void} */
export function rememberTab(secret, memory) {
  write(sessionStorage, { secret, ...memory });
  if (!read(localStorage)) write(localStorage, { secret });
}

/** @param {string} secret becomes the connection of all tabs */
export function share(secret) {
  write(localStorage, { secret });
  endOthers(secret);
  rememberTab(secret, {});
  // Another tab may be forgetting the earlier connection just now, and so remove this one. That is undone, once.
  const watch = new AbortController();
  addEventListener('storage', (event) => {
    if (event.key !== KEY || event.newValue !== null) return;
    watch.abort();
    if (event.oldValue === host.stringify({ secret })) write(localStorage, { secret });
  }, watch);
}

/** @param {string} secret */
export function forget(secret) {
  delete known[secret];
  for (const storage of [sessionStorage, localStorage]) {
    if (read(storage)?.secret === secret) storage.removeItem(KEY);
  }
}

/** @param {string} secret */
async function revoke(secret) {
  while (!(await sendWithRetry(secret, 'report', { end: true }).then(() => true, isEnded))) await sleep(CHECK_INTERVAL);
  forget(secret);
}

/** @param {string} [kept] the secret of the connection that goes on */
export function endOthers(kept) {
  currentConnection();
  const others = Object.keys(known).filter((secret) => secret !== kept);
  return Promise.all(others.map((secret) => (revocations[secret] ??= revoke(secret))));
}

/** Stops every tab at once. Resolves when the relay has confirmed it; until then, each page of the site keeps asking. */
export async function endConnection() {
  const connection = currentConnection();
  if (connection) {
    connection.isEnding = true;
    for (const storage of [sessionStorage, localStorage]) write(storage, connection);
  }
  await endOthers();
}

/** @param {() => void} listener is called when another tab connects or disconnects */
export function onConnectionChange(listener) {
  addEventListener('storage', (event) => event.key === KEY && listener());
}

/**
 * Resolves when a page that is not driven should ask again how things stand. It holds no request
 * open meanwhile, since a browser has only six connections to a site on HTTP/1.1.
 */
export async function nextCheck() {
  await sleep(CHECK_INTERVAL);
  if (document.hidden) await new Promise((resolve) => document.addEventListener('visibilitychange', resolve, { once: true }));
}
