// What the engine is told of the guard with every call. It loads before the guard does.
import { host } from '../host.js';

/** How long an approval waits for the site's own "Are you sure?", in milliseconds. */
const PENDING_TIME = 120000;

/**
 * An approved action that sent nothing, and the page as it was before.
 * @typedef {{approval: object, time: number, before: import('../snapshot.js').Snapshot}} Pending
 */

/** @type {Pending | undefined} */
export let pending;

/** @param {Pending} [given] */
export function setPending(given) {
  pending = given;
}

/** @param {import('../snapshot.js').Snapshot} snapshot */
export function guardState({ documents }) {
  const frames = documents.flatMap((doc) => [...doc.querySelectorAll('iframe')]);
  return {
    unguarded: !!host.past.isUnguarded || frames.some(canSendUnseen),
    pending: pending && Date.now() - pending.time < PENDING_TIME ? pending.approval : undefined,
  };
}

/**
 * A frame of another origin can be told to send, and neither the message nor the request can be held.
 * Players, maps and captchas do not write for the page.
 * @param {HTMLIFrameElement} frame
 */
function canSendUnseen(frame) {
  const runsScripts = !frame.hasAttribute('sandbox') || frame.sandbox.contains('allow-scripts');
  const isEmbedded = frame.allowFullscreen || /\b(embed|player|maps|\w*captcha|turnstile)\b/i.test(frame.src);
  return runsScripts && !frame.contentDocument && !isEmbedded;
}
