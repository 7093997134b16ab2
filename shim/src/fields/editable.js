// Edits a contenteditable that has no known API. It takes text only, and only the words that differ are
// typed over, so the links and emphasis around them stay.

import { changesBetween } from './diff.js';
import { fire, settle, stroke, visit } from './gestures.js';

/** @typedef {import('./read.js').Editor} Editor */
/** @typedef {[Node, number]} Point */

/** @param {string} text */
const countInk = (text) => text.replace(/\s/g, '').length;

/**
 * Lists where each character other than white space is. Those are the same in the text and in the
 * tree, whereas line breaks and spaces come from layout.
 * @param {HTMLElement} box
 * @returns {Point[]}
 */
function inkOf(box) {
  /** @type {Point[]} */
  const points = [];
  const walker = box.ownerDocument.createTreeWalker(box, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode());) {
    if (!node.parentElement?.checkVisibility({ visibilityProperty: true })) continue;
    for (const { index } of (node.nodeValue ?? '').matchAll(/\S/g)) points.push([node, index]);
  }
  return points;
}

/**
 * Types over the selection. Returns whether the page's own editor did the editing.
 * @param {HTMLElement} box
 * @param {string} text
 */
async function typeOver(box, text) {
  const page = box.ownerDocument;
  // Editors with a model of their own follow the selection by an event that comes later.
  await settle();
  let isManaged = false;
  stroke(box, () => {
    isManaged = !fire(box, 'beforeinput', 'InputEvent', { inputType: text ? 'insertText' : 'deleteContentBackward', data: text });
    if (isManaged) return;
    if (!text) page.execCommand('delete');
    for (const part of text.match(/\n|[^\n]+/g) ?? []) {
      page.execCommand(part === '\n' ? 'insertLineBreak' : 'insertText', false, part);
    }
  });
  await settle();
  return isManaged;
}

/**
 * @param {Editor} editor
 * @param {string} text
 * @returns {Promise<boolean>} Whether the page's own editor did the editing.
 */
async function edit({ box, read }, text) {
  const selection = box.ownerDocument.getSelection();
  const present = read();
  let isManaged = false;
  // From the end, so that each change leaves the places of those still to come as they were.
  for (const { from, to, insert } of changesBetween(present, text).reverse()) {
    const ink = inkOf(box);
    const first = countInk(present.slice(0, from));
    const last = countInk(present.slice(0, to));
    /** @type {(point: Point | undefined) => Point | undefined} */
    const after = (point) => point && [point[0], point[1] + 1];
    const start = (/\S/.test(present[from] ?? '') ? ink[first] : after(ink[first - 1])) ?? [box, 0];
    const end = from === to ? start : (/\S/.test(present[to - 1]) ? after(ink[last - 1]) : ink[last]) ?? [box, box.childNodes.length];
    selection?.setBaseAndExtent(...start, ...end);
    isManaged = await typeOver(box, insert);
  }
  return isManaged;
}

/**
 * @param {Editor} editor
 * @param {string} text
 * @returns {Promise<void>}
 */
export async function writeEditable(editor, text) {
  if (!editor.box.checkVisibility()) throw new Error('The editor is hidden. Open its tab or section first.');
  await visit(editor.box, () => edit(editor, text.replace(/\r\n?/g, '\n')));
}

/**
 * Puts back earlier content with its markup.
 * @param {Editor} editor
 * @param {Node} original A deep copy of the element as it was.
 * @param {string} text What it read as then.
 * @returns {Promise<void>}
 */
export async function restoreEditable(editor, original, text) {
  const { box } = editor;
  if (box.isEqualNode(original)) return;
  await visit(box, async () => {
    // An editor that renders from a model breaks when its nodes are replaced.
    if (await edit(editor, text)) return;
    stroke(box, () => {
      box.replaceChildren(...original.cloneNode(true).childNodes);
      fire(box, 'input', 'InputEvent');
    });
  });
}
