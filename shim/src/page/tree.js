// Walks the page, and the flat tree of a snapshot, whose format synth/page/snapshot.go gives.
import { host } from '../host.js';

// A form's fields can hide even this.
const parentNode = /** @type {any} */ (Object.getOwnPropertyDescriptor(Node.prototype, 'parentNode')).get;

/** @type {(element: Element) => Element | null} The element that one is drawn in. */
export function parentOf(element) {
  const parent = element.assignedSlot ?? parentNode.call(element);
  return parent?.nodeType === 11 ? parent.host : parent?.nodeType === 9 ? null : parent;
}

/**
 * Returns a tree that uses another table of strings, and the place at which each element starts in it.
 * @param {number[]} tree
 * @param {(index: number) => number} newIndex
 */
export function reindex(tree, newIndex) {
  const copy = tree.slice();
  /** @type {Map<number, number>} By element number. */
  const starts = new host.builtins.Map();
  for (let at = 0; at < tree.length; at++) {
    if (tree[at] < 0) copy[at] = -1 - newIndex(-1 - tree[at]);
    if (tree[at] <= 0) continue;
    starts.set(tree[at], at);
    copy[at + 1] = newIndex(tree[at + 1]);
    const end = at + 3 + 2 * tree[at + 3];
    for (let place = at + 4; place <= end; place++) copy[place] = newIndex(tree[place]);
    at = end;
  }
  return { tree: copy, starts };
}
