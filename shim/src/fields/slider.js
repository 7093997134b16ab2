// Moves an ARIA slider or spin button with the keys that the role promises.

import { settle, stroke, visit } from './gestures.js';

const MAX_STROKES = 2000;

/** @type {[string, number][][]} Keys that lower and raise the value: large steps, then small ones. */
const KEYS = [[['PageDown', 34], ['PageUp', 33]], [['ArrowDown', 40], ['ArrowUp', 38]]];

/**
 * @param {HTMLElement} slider
 * @param {string} text The number to reach.
 * @returns {Promise<void>}
 */
export async function slide(slider, text) {
  /** @param {string} name */
  const number = (name) => parseFloat(slider.getAttribute('aria-value' + name) ?? '');
  const goal = text.trim() ? Number(text) : NaN;
  if (isNaN(goal)) throw new Error('Give a number.');
  if (goal < number('min')) throw new Error(`The lowest value is ${number('min')}.`);
  if (goal > number('max')) throw new Error(`The highest value is ${number('max')}.`);
  const direction = () => Math.sign(goal - number('now'));
  await visit(slider, async () => {
    for (const keys of KEYS) {
      const heading = direction();
      for (let strokes = 0; heading && direction() === heading && strokes < MAX_STROKES; strokes++) {
        const before = number('now');
        stroke(slider, undefined, ...keys[heading > 0 ? 1 : 0]);
        if (number('now') === before) await settle();
        if (number('now') === before) break;
      }
    }
  });
  if (direction()) throw new Error(`The control does not stop at that value. It came as near as ${number('now')}.`);
}
