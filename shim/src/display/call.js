// Runs an agent's call of a display tool.
import { exchange } from './state.js';

/**
 * @param {import('../core.js').Call} call
 * @returns {Promise<Result>}
 */
export async function run(call) {
  return /** @type {Result} */ (await exchange((display) => call.ask('start', { display })));
}
