// Keeps the console's recording for the tab. The engine writes it, and makes the tool of it: see synth/recorder.go.
import { askAtOnce } from '../engine.js';
import { session } from '../host.js';

/**
 * @typedef {object} Param
 * @property {string} id
 * @property {string} name
 * @property {string} label
 * @property {string} type
 * @property {string} value
 * @property {boolean} [isMasked]
 * @property {string[]} [enum]
 * @property {string} mode
 * @property {string[]} modes
 */

/** @typedef {{id: number, verb: string, words: string, row?: string, value?: string}} Line */
/** @typedef {{name: string, description: string, params?: Param[], lines?: Line[], notes?: string[], yaml: string, problem?: string}} Draft */
/** @typedef {{name?: string, description?: string, removed: number[], params: Record<string, {name?: string, mode?: string, value?: string}>}} Edits */

/**
 * @typedef {object} State
 * @property {boolean} isOn
 * @property {Edits} edits
 * @property {object} [recording]
 * @property {Draft} [draft]
 * @property {boolean} [hasGap] a gesture did not reach the engine
 * @property {boolean} [byPage] the page itself has begun a navigation
 */

/** @type {(() => void)[]} Each is called when a gesture has been recorded. */
export const listeners = [];

/** @type {() => State | null} */
export const current = () => session('recording');

/** @param {Partial<State>} change */
export function update(change) {
  session('recording', { ...current(), ...change });
}

export function discard() {
  try {
    sessionStorage.removeItem('webmcpd:recording');
  } catch {
    // Without storage nothing was kept.
  }
}

/**
 * Shows the engine a gesture. The page waits meanwhile, since the gesture may change it or leave it.
 * @param {{kind: string} & Record<string, unknown>} gesture
 * @returns {Reply | undefined}
 */
export function tell(gesture) {
  const state = current();
  if (!state) return undefined;
  const needsPage = gesture.kind !== 'edit' && gesture.kind !== 'try';
  const masked = () => ({ gesture: { ...gesture, recording: state.recording, edits: state.edits, document: performance.timeOrigin } });
  const reply = askAtOnce({ step: 'record', masked }, needsPage ? 'whole' : 'address');
  if (reply?.recorded) update({ recording: reply.recorded.recording, draft: reply.recorded.draft });
  else if (needsPage) update({ hasGap: true });
  if (needsPage) listeners.forEach((listener) => listener());
  return reply;
}
