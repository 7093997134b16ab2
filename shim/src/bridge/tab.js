// Keeps this tab in step with the browser's connection, and shows the person how it stands.
import { host, setHost } from '../host.js';
import { showNotice } from '../ui/notice.js';
import { Attachment } from './attachment.js';
import { currentConnection, endConnection, endOthers, forget, onConnectionChange } from './connection.js';
import { isEnded } from './link.js';

// Editors and widgets start at the load event, but an advertisement must not hold up a call.
const MAX_LOAD = 3000;

/** @type {Record<string, string>} */
const NOTICES = {
  driven: 'An agent is attached to this tab.',
  spare: 'An agent is attached to another tab of this site.',
  asking: 'An agent is attached to another tab, where a question is waiting for you.',
  vacant: 'An agent is connected, but its tab is closed.',
  unused: 'An agent is connected, and has no tab yet.',
  ending: 'Disconnecting\u2026 This browser has stopped working for the agent, and is waiting for the server.',
  ended: 'The agent is disconnected.',
};

/** @type {Attachment | undefined} */
let attachment;
/** @type {Promise<unknown>} */
let settled;
let shown = '';

/** @param {string} state a key of NOTICES */
function show(state) {
  if (state === shown) return;
  shown = state;
  const actions = [];
  if (attachment && state !== 'driven') actions.push({ label: 'Use this tab', run: () => follow('chosen') });
  if (attachment) actions.push({ label: 'Disconnect', run: disconnect });
  showNotice({ id: 'bridge', text: NOTICES[state], actions, lasting: state !== 'ended' });
}

function disconnect() {
  endConnection();
  follow('watching');
}

/**
 * Starts afresh from what the browser has stored.
 * @param {import('./attachment.js').Arrival} arrival
 */
async function follow(arrival) {
  const connection = currentConnection();
  attachment?.stop();
  attachment = host.disconnect = undefined;
  if (!connection) {
    if (shown) show('ended');
    return;
  }
  if (connection.isEnding) {
    show('ending');
    await endOthers();
    if (!attachment) follow('watching');
    return;
  }
  endOthers(connection.secret);
  const started = new Attachment(connection.secret, settled, (work) => show(work.role === 'spare' && work.asking ? 'asking' : work.role));
  attachment = started;
  host.disconnect = disconnect;
  try {
    await started.run(arrival);
  } catch (error) {
    if (!isEnded(error)) return;
    forget(connection.secret);
    if (attachment === started) follow('watching');
  }
}

function followOtherTabs() {
  const connection = currentConnection();
  if (connection?.isEnding || connection?.secret !== attachment?.secret) follow('watching');
}

/**
 * @param {Host} given
 * @param {Promise<unknown>} parsed
 * @param {boolean} [isLate] the page was open before the person connected
 */
export function resume(given, parsed, isLate) {
  if (window.top !== window || settled !== undefined) return;
  setHost(given);
  settled = parsed.then(() => document.readyState === 'complete' || new Promise((resolve) => {
    addEventListener('load', () => setTimeout(resolve));
    setTimeout(resolve, MAX_LOAD);
  }));
  host.listeners.push(() => attachment?.noteChanges());
  host.departing = (stays) => attachment?.jobs.noteDeparture(stays);
  onConnectionChange(followOtherTabs);
  addEventListener('pagehide', () => attachment?.leave());
  addEventListener('pageshow', (event) => event.persisted && follow('opened'));
  // Speculation rules may load a page that nobody has opened.
  if (/** @type {any} */ (document).prerendering) document.addEventListener('prerenderingchange', () => follow('opened'));
  else follow(isLate ? 'watching' : 'opened');
}
