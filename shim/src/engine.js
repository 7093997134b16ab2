// Sends one step of a call to the engine, with the page as it is now.
import { downloadFor, noteShown } from './download.js';
import { guardState } from './guard/state.js';
import { host, session } from './host.js';
import { focusedElement } from './input/events.js';
import { numberOf, takeSnapshot } from './snapshot.js';
import { post, postAtOnce } from './transport.js';

const MOST_PRINTS = 5000;

/** @type {Map<string, string>} What each ref stood for when the agent was given it. */
let prints;
let latestAsked = 0, latestListed = 0;

/** @typedef {Reply & {snapshot: import('./snapshot.js').Snapshot}} Answer */

/**
 * Throws an Error, worded for an agent, if the engine gives no reply.
 * @param {Record<string, any>} call members of synth.Call; functions among them are given the secret masker
 * @param {'whole' | 'forms' | 'address'} [extent]
 * @returns {Promise<Answer>}
 */
export async function ask(call, extent = 'whole') {
  const snapshot = takeSnapshot(extent, call.scrolled), turn = ++latestAsked;
  const known = Object.fromEntries((host.manifest?.tools ?? []).filter((tool) => tool.key).map((tool) => [tool.key, tool.name]));
  const { AgentReadyConfig } = /** @type {any} */ (window);
  prints ??= new host.builtins.Map();
  const reply = await post({
    ...call, ...call.masked?.(snapshot.mask), known, page: snapshot.page, partial: extent === 'address',
    print: prints.get(call.args?.ref), maxResults: Math.floor(AgentReadyConfig?.maxResults) || 0, last: session('last'),
    guard: guardState(snapshot),
    focus: numberOf(focusedElement()), ontoPrint: prints.get(call.args?.onto),
    download: downloadFor(call.args, snapshot.mask),
    arrival: { time: performance.timeOrigin, status: /** @type {any} */ (performance.getEntriesByType('navigation')[0])?.responseStatus },
  });

  noteShown(reply.result);
  if (reply.last) session('last', { ...reply.last, ...(call.step === 'report' && { time: Date.now() }) });
  for (const ref in reply.prints) {
    // An action's own report must not turn a ref that the agent holds into one for another row.
    if (call.step !== 'report' || !prints.has(ref) || reply.result?.status === 'filled') prints.set(ref, reply.prints[ref]);
    if (prints.size > MOST_PRINTS) prints.delete(prints.keys().next().value ?? '');
  }
  if (reply.manifest && turn > latestListed) {
    latestListed = turn;
    await host.setManifest(reply.manifest);
  }
  return { ...reply, snapshot };
}

/** @type {(answer: Answer) => boolean} The page may have been drawn again while the engine was planning, and a click on the old element does nothing. */
export function hasLostTarget({ act, snapshot }) {
  const usesElement = !!act && ['click', 'keys', 'enter'].includes(act.how);
  return usesElement && snapshot.element(act.element)?.isConnected === false;
}

/**
 * Asks about something that cannot wait, and blocks the page until the reply. Nothing of the reply is kept.
 * @param {Record<string, any>} call as for ask
 * @param {'whole' | 'address'} extent
 * @returns {Reply | undefined} nothing if the engine gives no reply
 */
export function askAtOnce(call, extent) {
  try {
    const { page, mask } = takeSnapshot(extent);
    return postAtOnce({ ...call, ...call.masked(mask), page, partial: extent === 'address' });
  } catch {
    return undefined;
  }
}
