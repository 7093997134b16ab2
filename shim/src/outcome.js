// Tells the engine what has happened so far.
import { host } from './host.js';
import { noteStep } from './trail.js';

/** @type {(decision?: string) => boolean} Reports whether nobody has said no. */
export const goesAhead = (decision = '') => /^(approved|always|remembered|)$/.test(decision);

/**
 * @param {import('./action.js').Action} action
 * @param {string} step
 * @param {'whole' | 'address'} extent
 * @param {object} [more]
 */
export async function tell({ call, outcome }, step, extent, more) {
  const { fetched, alerts, ...rest } = outcome;
  /** @param {(text: string) => string} mask */
  const masked = (mask) => ({
    outcome: {
      ...host.parse(host.stringify({ ...rest, alerts: alerts.slice(0, 5) }), (key, value) => (typeof value === 'string' && key !== 'decision' ? mask(value) : value)),
      fetched: fetched?.map((one) => ({ ...one, url: mask(one.url), body: btoa(mask(one.body)) })),
    },
  });
  const answer = await call.ask(step, { ...more, masked }, extent);
  noteStep(call, answer, false);
  return answer;
}
