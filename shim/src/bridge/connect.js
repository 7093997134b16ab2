// The connect page: pairs this browser, then shows a token once or sends the person back to the client that asked.
import { configurations } from './clients.js';
import { currentConnection, endConnection, endOthers, forget, nextCheck, onConnectionChange, share } from './connection.js';
import { isEnded, send, sendWithRetry } from './link.js';
import { part, useOwnPage } from './page.js';

// A page that opens this one under the pointer must not get the second half of a double click.
const ARMING_TIME = 500;

/** @type {(text: string) => void} */
const say = (text) => void (part('status').textContent = text);

let watching = new AbortController();
/** The secret of the connection that was made on this page. */
let made = '';
let isConnecting = false;

function showOffer() {
  made = '';
  part('before').hidden = false;
  part('after').hidden = true;
  part('configuration')?.replaceChildren();
  part('clients')?.replaceChildren();
}

function arm() {
  part('connect').disabled = true;
  setTimeout(() => (part('connect').disabled = isConnecting || document.hidden), ARMING_TIME);
}

/** @param {string} token */
function showConfigurations(token) {
  for (const { client, where, text } of configurations(new URL('mcp', location.href), token)) {
    const choice = Object.assign(document.createElement('input'), { type: 'radio', name: 'client' });
    const label = document.createElement('label');
    choice.addEventListener('change', () => {
      part('configuration').textContent = text;
      part('where').textContent = where;
      part('copy').textContent = 'Copy';
    });
    label.append(choice, client);
    part('clients').append(label);
  }
  part('clients').querySelector('input').click();
}

async function copy() {
  getSelection()?.selectAllChildren(part('configuration'));
  // Plain HTTP has no clipboard API.
  const copied = await navigator.clipboard?.writeText(part('configuration').textContent).then(() => true, () => false);
  if (!copied && !document.execCommand('copy')) return say('The configuration is selected. Copy it with the keyboard.');
  getSelection()?.removeAllRanges();
  part('copy').textContent = 'Copied';
}

/** @param {string} address the client's, with the code */
function returnToClient(address) {
  // This tab is about to be the client's, so the agent needs another. An application's own scheme leaves the page in place.
  if (/^https?:/i.test(address)) open('resume', '_blank', 'noopener');
  location.replace(address);
}

async function connect() {
  isConnecting = part('connect').disabled = true;
  watching.abort();
  part('failure').textContent = '';
  say('');
  try {
    const authorization = part('connect').dataset.authorization;
    const { token, secret, expires, redirect } = await send(currentConnection()?.secret ?? 'none', 'pair', { authorization });
    share(secret);
    made = secret;
    if (token) showConfigurations(token);
    part('expiry').textContent = 'Lasts until ' + new Date(expires).toLocaleString(undefined, { weekday: 'long', hour: 'numeric', minute: '2-digit' }) + '.';
    part('before').hidden = true;
    part('after').hidden = false;
    part('done').focus();
    if (redirect) returnToClient(redirect);
  } catch (/** @type {any} */ error) {
    part('failure').textContent = error instanceof TypeError ? 'The server could not be reached. Try again.' : error.message;
  }
  isConnecting = false;
  arm();
  follow();
}

function disconnect() {
  endConnection();
  follow();
}

/** Shows how the browser's connection stands, for as long as it lasts. */
async function follow() {
  if (isConnecting) return;
  watching.abort();
  watching = new AbortController();
  const { signal } = watching;
  const connection = currentConnection();
  const isLive = !!connection && !connection.isEnding;
  if (!isLive || connection.secret !== made) showOffer();
  part('already').hidden = part('end-earlier').hidden = !isLive;
  if (!connection) return;
  if (connection.isEnding) {
    say('Disconnecting\u2026 This browser has stopped working for the agent, and is waiting for the server.');
    await endOthers();
  } else if (!(await watch(connection.secret, signal).catch(isEnded))) {
    return;
  }
  forget(connection.secret);
  if (signal.aborted) return;
  say('The agent is disconnected.');
  follow();
}

/**
 * Rejects when the connection ends. The page that made it goes to the site at the first call, unless another tab is there first.
 * @type {(secret: string, signal: AbortSignal) => Promise<void>}
 */
async function watch(secret, signal) {
  const poll = { page: Date.now(), ready: true, passive: secret !== made };
  for (;;) {
    /** @type {import('./link.js').Work} */
    const { role, asking } = await sendWithRetry(secret, 'poll', poll, signal);
    signal.throwIfAborted();
    if (role === 'wanted') return location.assign(part('open').href);
    if (role === 'driven') continue;
    if (role === 'spare') say(asking ? 'A question is waiting for you in the agent\u2019s tab.' : 'The agent works in another tab of this site.');
    else say(role === 'vacant' ? 'The agent\u2019s tab is closed.' : '');
    await nextCheck();
  }
}

function start() {
  useOwnPage();
  try {
    currentConnection();
  } catch {
    return say('Connecting needs this site to be allowed to store data in your browser.');
  }
  // Somebody who came from a page of the site most likely wants to work there.
  if (document.referrer.startsWith(location.origin + '/') && !document.referrer.includes('/_webmcpd/')) part('open').href = document.referrer;
  part('connect').addEventListener('click', (/** @type {Event} */ event) => event.isTrusted && connect());
  part('copy')?.addEventListener('click', copy);
  for (const id of ['end', 'end-earlier']) part(id).addEventListener('click', disconnect);
  // Back must not show the token again.
  addEventListener('pagehide', showOffer);
  addEventListener('pageshow', (event) => event.persisted && follow());
  document.addEventListener('visibilitychange', arm);
  onConnectionChange(follow);
  arm();
  follow();
}

start();
