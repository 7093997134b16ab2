// Edits a contenteditable that has no known API. It takes text only, and only the words that differ are
// typed over, so the links and emphasis around them stay.

import { changesBetween } from './diff.js';
import { fire, settle, stroke, type, visit } from './gestures.js';
import { waitFor } from './waiting.js';

/** @typedef {{box: HTMLElement, read: () => string}} Editor */
/** @typedef {[Node, number]} Point */

// Editors that draw from a model of their own, and drop or trip over nodes that they did not make.
const HAS_MODEL = '.ProseMirror,.ql-editor,[data-lexical-editor],[data-slate-editor],.public-DraftEditor-content';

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
 * Pastes over the selection, which is how an editor with a model takes several lines at once.
 * @param {HTMLElement} box
 * @param {string} text
 */
function paste(box, text) {
  const clipboardData = new DataTransfer();
  // Each pasted line becomes a paragraph, and paragraphs read as having a blank line between them.
  clipboardData.setData('text/plain', box.querySelector('p') ? text.replace(/\n\n/g, '\n') : text);
  return !fire(box, 'paste', 'ClipboardEvent', { clipboardData });
}

/**
 * Puts lines in place of the selection. The browser's commands would lay the page out again for each one.
 * @param {HTMLElement} box
 * @param {string} text
 */
function insertLines(box, text) {
  const page = box.ownerDocument;
  // A stand-in character lets the browser remove the selection and choose the place, as it does for typing.
  page.execCommand('insertText', false, '_');
  const { focusNode, focusOffset } = page.getSelection() ?? {};
  if (!focusNode || !focusOffset || !box.contains(focusNode)) return;
  const keepsSpaces = /^(pre|pre-wrap|break-spaces)$/.test(getComputedStyle(box).whiteSpace);
  const lines = page.createDocumentFragment();
  for (const part of (keepsSpaces ? text : text.replace(/(?<=\n) | (?= |\n)/g, '\xa0')).match(/\n|[^\n]+/g) ?? []) {
    lines.append(part === '\n' ? page.createElement('br') : part);
  }
  const range = page.createRange();
  range.setStart(focusNode, focusOffset - 1);
  range.setEnd(focusNode, focusOffset);
  range.deleteContents();
  range.insertNode(lines);
  // A block's last break makes no line of its own.
  const next = range.endContainer.childNodes[range.endOffset];
  if (text.endsWith('\n') && !next?.textContent && !next?.nextSibling) range.endContainer.appendChild(page.createElement('br'));
  range.endContainer.normalize();
  fire(box, 'input', 'InputEvent', { inputType: 'insertText', data: text });
}

/**
 * @param {HTMLElement} box
 * @param {string} text
 */
async function typeOver(box, text) {
  const page = box.ownerDocument;
  // Editors follow the selection by an event that comes later.
  await settle();
  stroke(box, () => {
    if (text.includes('\n') && box.matches(HAS_MODEL) && paste(box, text)) return;
    if (!fire(box, 'beforeinput', 'InputEvent', { inputType: text ? 'insertText' : 'deleteContentBackward', data: text })) return;
    if (!/\n| {2}/.test(text)) page.execCommand(text ? 'insertText' : 'delete', false, text);
    else insertLines(box, text);
  });
  await settle();
}

/**
 * @param {Editor} editor
 * @param {string} text
 */
async function edit({ box, read }, text) {
  const selection = box.ownerDocument.getSelection();
  const present = read();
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
    await typeOver(box, insert);
  }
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
 * Replaces the text of an editor that takes keys in one place and keeps its text in another.
 * @param {any} keys
 * @param {HTMLTextAreaElement} source
 * @param {string} text
 */
export async function pasteOverAll(keys, source, text) {
  await visit(keys, async () => {
    await settle();
    const modifier = /Mac|iP/.test(navigator.platform) ? 'metaKey' : 'ctrlKey';
    const selectsAll = !fire(keys, 'keydown', 'KeyboardEvent', { key: 'a', code: 'KeyA', keyCode: 65, [modifier]: true });
    if (!selectsAll) {
      // It knows no selection, and only adds what is typed to its text.
      source.value = '';
      type(keys, text);
    } else if (text) {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', text);
      fire(keys, 'paste', 'ClipboardEvent', { clipboardData });
    } else {
      stroke(keys, undefined, 'Backspace', 8);
    }
    await waitFor(keys, () => source.value === text);
  });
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
  if (box.matches(HAS_MODEL)) return writeEditable(editor, text);
  await visit(box, () => {
    stroke(box, () => {
      box.replaceChildren(...original.cloneNode(true).childNodes);
      fire(box, 'input', 'InputEvent');
    });
  });
}
