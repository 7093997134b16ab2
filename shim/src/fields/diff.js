// Finds which passages of a text an agent changed.

/** @typedef {{from: number, to: number, insert: string}} Change Offsets are in the old text. */

// How many words ahead the texts may meet again. Past that, the rest is one change.
const LOOKAHEAD = 200;
// Words in a row that must agree, so that a stray "the" does not keep its old markup.
const ANCHOR = 2;

/**
 * Returns the nearest pair of positions from which both lists agree again.
 * @param {string[]} before
 * @param {string[]} after
 * @param {number} from
 * @param {number} at
 */
function meeting(before, after, from, at) {
  for (let skipped = 1; skipped <= LOOKAHEAD; skipped++) {
    for (let old = from; old <= from + skipped && old < before.length; old++) {
      const fresh = at + skipped - (old - from);
      const anchor = before.slice(old, old + ANCHOR * 2 - 1);
      if (/\S/.test(before[old]) && anchor.every((word, ahead) => word === after[fresh + ahead])) return [old, fresh];
    }
  }
  return [before.length, after.length];
}

/**
 * Lists the changes, in order, that turn one text into another. Each starts and ends between words.
 * @param {string} oldText
 * @param {string} newText
 * @returns {Change[]}
 */
export function changesBetween(oldText, newText) {
  const [before, after] = [oldText, newText].map((text) =>
    [...text.matchAll(/\s+|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{M}\p{N}]+|\S/gu)].map(([word]) => word));
  /** @type {Change[]} */
  const changes = [];
  for (let old = 0, fresh = 0, offset = 0; old < before.length || fresh < after.length;) {
    if (before[old] === after[fresh]) {
      offset += before[old++].length;
      fresh++;
      continue;
    }
    let [oldEnd, freshEnd] = meeting(before, after, old, fresh);
    while (oldEnd > old && freshEnd > fresh && before[oldEnd - 1] === after[freshEnd - 1]) {
      oldEnd--;
      freshEnd--;
    }
    const to = offset + before.slice(old, oldEnd).join('').length;
    changes.push({ from: offset, to, insert: after.slice(fresh, freshEnd).join('') });
    [old, fresh, offset] = [oldEnd, freshEnd, to];
  }
  return changes;
}
