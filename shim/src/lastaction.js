// Keeps the record of the last action true where the engine cannot: for a call that fails or is lost, and for a prepared form.
import { session } from './host.js';

const LOST = 'The call is still running, or the page was left before it ended. Check whether it took effect.';

/** @type {(tool: string, status: string, note?: string) => void} The digests of earlier writes stay. */
const record = (tool, status, note) => session('last', { tool, status, note, time: Date.now(), sent: session('last')?.sent, isOurs: true });

/**
 * Runs a call that may change something. Until it has ended, the record says that it was lost.
 * @param {string} tool
 * @param {() => Promise<Result>} run
 * @returns {Promise<Result>}
 */
export async function recording(tool, run) {
  const earlier = session('last');
  record(tool, 'unknown', LOST);
  const result = await run();
  const engineHasRecorded = !session('last')?.isOurs;
  if (engineHasRecorded) return result;
  // A fill is no action of its own, so the one before it stands.
  if (result.isError) record(tool, result.status);
  else session('last', earlier);
  return result;
}

/** The person is sending the form that an agent prepared. The next page settles the outcome. */
export function recordSentByPerson() {
  const last = session('last');
  if (last?.status === 'prepared') session('last', { ...last, status: 'navigating', writes: true, byPerson: true, time: Date.now() });
}
