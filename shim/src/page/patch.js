// Describes a snapshot by how it differs from an earlier one. synth/page/patch.go puts it together again.
import { host } from '../host.js';
import { reindex } from './tree.js';

/** @typedef {{tree: number[], strings: string[], states: Record<number, any>}} Content */

/**
 * @typedef {object} Base
 * @property {number[]} tree
 * @property {Map<number, number>} starts
 * @property {Map<string, number>} indexes
 * @property {number} stringCount
 * @property {Record<string, string>} states as JSON
 */

/** @type {(page: Content) => Base} */
export function baseOf({ tree, strings, states }) {
  const indexes = new host.builtins.Map(strings.map((text, index) => [text, index]));
  return {
    // A text may be in the table twice.
    ...reindex(tree, (index) => /** @type {number} */ (indexes.get(strings[index]))),
    indexes, stringCount: strings.length,
    states: Object.fromEntries(Object.entries(states).map(([number, state]) => [number, host.stringify(state)])),
  };
}

/** @type {(base: Base, tree: number[], starts: Map<number, number>) => number[]} */
function editsFor(base, tree, starts) {
  /** @type {number[][]} */
  const edits = [];
  let done = 0;
  for (const [number, at] of starts) {
    const from = base.starts.get(number);
    if (at < done || from === undefined) continue;
    let length = 0;
    while (at + length < tree.length && tree[at + length] === base.tree[from + length]) length++;
    if (length <= 4) continue;
    edits.push([at - done], tree.slice(done, at), [from, length]);
    done = at + length;
  }
  edits.push([tree.length - done], tree.slice(done), [0, 0]);
  return edits.flat();
}

/** @type {(base: Base, page: Content) => Content} */
export function patchFor(base, page) {
  /** @type {string[]} */
  const strings = [];
  const indexes = page.strings.map((text) => base.indexes.get(text) ?? base.stringCount + strings.push(text) - 1);
  const { tree, starts } = reindex(page.tree, (index) => indexes[index]);
  const changed = Object.keys({ ...base.states, ...page.states }).filter((number) => host.stringify(page.states[+number]) !== base.states[number]);
  return { tree: editsFor(base, tree, starts), strings, states: Object.fromEntries(changed.map((number) => [number, page.states[+number] ?? null])) };
}
