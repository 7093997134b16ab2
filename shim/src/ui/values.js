// Shows values in the approval panel: short ones as old and new, long ones as what changed in them.
import { changesBetween } from '../fields/diff.js';
import { el } from './layer.js';

/** @typedef {import('./prompt.js').Value} Value */
/** @typedef {import('./layer.js').Child} Child */

// How many characters stand on each side of a change in a long text.
const CONTEXT = 70;
const LONGEST_NARROW_LABEL = 32;
// Up to 10,000 characters, ending with a line if they can.
const BLOCK = /[^]{1,10000}(?:\n|$)|[^]{1,10000}/gu;

/**
 * Text that is not ours. It cannot reorder its neighbours, and a character that would reverse it shows instead.
 * @param {string} text
 */
export const foreign = (text) => el('bdi', {}, text.replace(/[\u202d\u202e]/g, '\ufffd'));

/** @type {(text?: string) => boolean} */
const isLong = (text = '') => text.length > 80 || text.includes('\n');

/** @type {(text: string) => string} Lays JSON out, so that a change in it has a line of its own. */
function readable(text) {
  try {
    // Long numbers would be rounded.
    return /^\s*[[{]/.test(text) && !/\d{16}/.test(text) ? JSON.stringify(JSON.parse(text), null, 2) : text;
  } catch {
    return text;
  }
}

/** @type {(text: string, keepsStart: boolean, keepsEnd: boolean) => string} */
function shortened(text, keepsStart, keepsEnd) {
  if (text.length <= 2 * CONTEXT + 10) return text;
  return (keepsStart ? text.slice(0, CONTEXT) : '') + ' \u2026 ' + (keepsEnd ? text.slice(-CONTEXT) : '');
}

/** @type {(oldText: string, newText: string) => Child[]} */
function difference(oldText, newText) {
  /** @type {Child[]} */
  const parts = [];
  let offset = 0;
  for (const { from, to, insert } of changesBetween(oldText, newText)) {
    parts.push(foreign(shortened(oldText.slice(offset, from), offset > 0, true)));
    parts.push(to > from && el('del', {}, foreign(oldText.slice(from, to))));
    parts.push(insert && el('ins', {}, foreign(insert)));
    offset = to;
  }
  return [...parts, foreign(shortened(oldText.slice(offset), true, false))];
}

/** @type {(text: string) => Child[]} The browser lays out only the blocks in sight, where a megabyte would take seconds. */
function inBlocks(text) {
  return (text.match(BLOCK) ?? []).map((block, at) => el('div', at ? 'later' : '', foreign(block)));
}

/** @type {(text: string, isSecret?: boolean) => Child} */
const plain = (text, isSecret) => (text ? foreign(isSecret ? '\u2022'.repeat(8) : text) : el('small', {}, 'empty'));

/** @type {(value: Value) => HTMLElement[]} */
function describeValue({ label, value, was, secret }) {
  if (secret || !(isLong(value) || isLong(was))) {
    const old = was && !secret && [el('del', {}, foreign(was)), ' \u2192 '];
    const layout = label.length > LONGEST_NARROW_LABEL ? 'wide' : '';
    return [el('dt', layout, foreign(label)), el('dd', layout, ...(old || []), el('span', 'now', plain(value, secret)))];
  }
  const content = was ? difference(readable(was), readable(value)) : inBlocks(readable(value));
  return [el('dt', 'wide', foreign(label)), el('dd', { className: 'long', tabIndex: 0 }, ...content)];
}

/** @type {(values: Value[]) => HTMLElement} */
export const listValues = (values) => el('dl', {}, ...values.flatMap(describeValue));
