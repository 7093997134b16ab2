// The connect page: pairs this tab, shows the client's configuration once, and waits for the first call.
import { configurations } from './clients.js';
import { Link } from './link.js';

/** @type {(id: string) => any} */
const part = (id) => document.getElementById(id);
/** @type {(text: string) => void} */
const say = (text) => void (part('status').textContent = text);

let waiting = new AbortController();
/** @type {Link} */
let link;

function showOffer() {
  waiting.abort();
  part('before').hidden = false;
  part('after').hidden = true;
  part('configuration')?.replaceChildren();
  part('clients')?.replaceChildren();
  part('already').hidden = part('end-earlier').hidden = !link.memory;
  part('connect').disabled = false;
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

async function disconnect() {
  const revoked = link.revoke();
  showOffer();
  say('Disconnecting\u2026');
  await revoked;
  if (!link.memory) say('The agent is disconnected.');
}

async function connect() {
  part('connect').disabled = true;
  say('');
  if (link.memory) link.revoke();
  try {
    const { token, secret, expires } = await link.send('pair', {});
    link.remember({ secret });
    link.share();
    if (token) showConfigurations(token);
    part('expiry').textContent = 'Lasts until ' + new Date(expires).toLocaleString(undefined, { weekday: 'long', hour: 'numeric', minute: '2-digit' }) + '.';
  } catch (/** @type {any} */ error) {
    showOffer();
    return say(error instanceof TypeError ? 'The server could not be reached. Try again.' : error.message);
  }
  part('before').hidden = true;
  part('after').hidden = false;
  part('done').focus();
  awaitFirstCall();
}

async function awaitFirstCall() {
  const { signal } = (waiting = new AbortController()), poll = { page: Date.now(), ready: true };
  try {
    /** @type {import('./link.js').Work['role']} */
    let role = 'driven';
    while (role === 'driven') role = (await link.sendWithRetry('poll', poll, signal)).role;
    if (role === 'wanted') location.assign(part('open').href);
    else say('You have opened the site in another tab, so the agent works there.');
  } catch {
    if (signal.aborted) return;
    link.forget();
    showOffer();
    say('The connection has ended.');
  }
}

function start() {
  try {
    link = new Link({ stringify: JSON.stringify, parse: JSON.parse, builtins: { URL, fetch: fetch.bind(window) } });
  } catch {
    return say('Connecting needs this site to be allowed to store data in your browser.');
  }
  // Somebody who came from a page of the site most likely wants to work there.
  if (document.referrer.startsWith(location.origin + '/') && !document.referrer.includes('/_webmcpd/')) part('open').href = document.referrer;
  part('connect').addEventListener('click', connect);
  part('copy')?.addEventListener('click', copy);
  for (const id of ['end', 'end-earlier']) part(id).addEventListener('click', disconnect);
  // Back must not show the token again.
  addEventListener('pagehide', showOffer);
  showOffer();
}

start();
