// Carries a message to the engine. A page that the server still has is sent as its changes alone.
import { host, session } from './host.js';
import { baseOf, patchFor } from './page/patch.js';

const CALL_HEADER = 'Webmcpd-Call';
const KEPT_HEADER = 'Webmcpd-Kept';
const PROTOCOL_HEADER = 'Webmcpd-Protocol';
// The same as in proxy/api/call.go.
const PROTOCOL = '2';
const MALFORMED = 400;
const NOT_KEPT = 409;
const TIMEOUT = 60000;
const RETRY_DELAYS = [300, 1000, 3000];
const RETRY_FOR_AFTER_ACTING = 60000;
// Anything shorter fits in one packet.
const COMPRESS_FROM = 1000;
// The server keeps a page for two minutes.
const KEPT_FOR = 110000;

/** @typedef {{step?: string, partial: boolean, page: any, request?: {approved?: boolean}}} Message */

/** @type {{id: string, until: number, base: import('./page/patch.js').Base} | undefined} */
let kept;

/** @type {(message: Message) => URL} What follows an approval has limits of its own, which new calls cannot use up. */
function endpoint({ step, request }) {
  const isFinishing = step === 'report' || request?.approved;
  return new host.builtins.URL(isFinishing ? '../call?report' : '../call', import.meta.url);
}

/**
 * Returns the pause before the next try, if there is to be one.
 * An agent can start a call again, but nobody can repeat a page's request or an outcome.
 * @type {(message: Message, attempt: number, started: number) => number | undefined}
 */
function retryDelay({ step }, attempt, started) {
  const mustArrive = step === 'request' || step === 'report';
  if (!mustArrive) return RETRY_DELAYS[attempt];
  return Date.now() - started < RETRY_FOR_AFTER_ACTING ? RETRY_DELAYS[Math.min(attempt, RETRY_DELAYS.length - 1)] : undefined;
}

/** @param {string} nonce */
const headersFor = (nonce) => ({
  'Content-Type': 'application/json', [CALL_HEADER]: nonce, [PROTOCOL_HEADER]: PROTOCOL,
  ...(host.inspect().api === 'fallback' && { 'Webmcpd-Fallback': '1' }),
});

/** @param {Message} message */
const hasWholePage = ({ step, partial }) => !partial && step !== 'tools';

/** @type {(page: import('./page/patch.js').Content) => number} */
const sizeOf = ({ tree, strings }) => strings.reduce((size, text) => size + text.length, 2 * tree.length);

/** @type {(message: Message) => Message | undefined} Returns the message with a patch for its page, if that is much shorter. */
function shortened(message) {
  if (!kept || kept.until < Date.now() || !hasWholePage(message)) return;
  const patch = patchFor(kept.base, message.page);
  return 3 * sizeOf(patch) < sizeOf(message.page) ? { ...message, page: { ...message.page, ...patch, base: kept.id } } : undefined;
}

/** @type {(message: Message & {keep?: boolean, forget?: string}) => Promise<Response>} */
async function send(message) {
  const text = host.stringify(message), nonce = '' + Math.random();
  // A page that is being left has no time to compress its last report.
  const isPacked = text.length > COMPRESS_FROM && !message.partial;
  const body = isPacked ? await new Response(new Blob([text]).stream().pipeThrough(new CompressionStream('gzip'))).arrayBuffer() : text;
  const started = Date.now();
  for (let attempt = 0; ; attempt++) {
    const response = await host.builtins.fetch(endpoint(message), {
      method: 'POST', body, signal: AbortSignal.timeout(TIMEOUT), keepalive: text.length < 20000,
      headers: { ...headersFor(nonce), ...(isPacked && { 'Content-Encoding': 'gzip' }) },
    }).catch(() => null);
    // A service worker or a front proxy may answer in the engine's place.
    if (response?.headers.get(CALL_HEADER) !== nonce) throw new Error('The tool service could not be reached.');
    const wasRead = response.ok || response.status === MALFORMED;
    if (wasRead && response.headers.get(PROTOCOL_HEADER) !== PROTOCOL) {
      throw Object.assign(new Error('webmcpd has been replaced since this page was loaded. Load the page again.'), { isOtherProtocol: true });
    }
    const isBusy = response.status === 429 || response.status === 503;
    const delay = retryDelay(message, attempt, started);
    if (!isBusy || !delay) return response;
    await new Promise((resolve) => setTimeout(resolve, delay * (0.5 + Math.random())));
  }
}

/** @param {Message} message */
async function sendWhole(message) {
  if (!hasWholePage(message)) return send(message);
  const response = await send({ ...message, keep: true, forget: session('kept') ?? undefined });
  const id = response.headers.get(KEPT_HEADER);
  kept = id ? { id, until: Date.now() + KEPT_FOR, base: baseOf(message.page) } : undefined;
  session('kept', id);
  return response;
}

/**
 * Throws an Error, worded for an agent, if the engine gives no reply.
 * @param {Message} message
 * @returns {Promise<Reply>}
 */
export async function post(message) {
  const short = shortened(message);
  let response = short && await send(short);
  if (!response || response.status === NOT_KEPT) response = await sendWhole(message);
  if (!response.ok) throw new Error(`The tool service says: ${(await response.text()).trim().replace(/\.$/, '')}.`);
  return host.parse(await response.text());
}

/**
 * Blocks the page until the reply.
 * @param {Message} message
 * @returns {Reply | undefined}
 */
export function postAtOnce(message) {
  for (const one of [shortened(message), message]) {
    if (!one) continue;
    const request = new XMLHttpRequest(), nonce = '' + Math.random();
    request.open('POST', endpoint(one), false);
    for (const [name, value] of Object.entries(headersFor(nonce))) request.setRequestHeader(name, value);
    request.send(host.stringify(one));
    if (request.getResponseHeader(CALL_HEADER) !== nonce) return;
    if (request.status !== NOT_KEPT) return host.parse(request.responseText);
  }
}
