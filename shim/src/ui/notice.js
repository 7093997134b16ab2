// Small lasting notices that stack in a corner and never take the focus.
import { containInput } from './contain.js';
import controls from './controls.css.js';
import { createLayer, el } from './layer.js';
import styles from './notice.css.js';

/**
 * @typedef {object} Notice
 * @property {string} id a later notice with the same id replaces this one
 * @property {string | Node} text
 * @property {string} [title]
 * @property {boolean} [banner] sits at the top and cannot be dismissed
 * @property {{label: string, run(): void}[]} [actions]
 */

/** @type {Record<string, HTMLElement>} */
const cards = Object.create(null);

/** @type {{box: HTMLElement, layer: import('./layer.js').Layer} | undefined} */
let stack;

function createStack() {
  const box = el('div');
  containInput(box);
  return { box, layer: createLayer('notices', box, controls + styles) };
}

/**
 * Shows a notice until the person dismisses it or the caller closes it.
 * @param {Notice} notice
 * @returns {{close(): void}}
 */
export function showNotice({ id, text, title, banner, actions = [] }) {
  const { box, layer } = (stack ??= createStack());
  const close = () => {
    if (cards[id] !== card) return;
    delete cards[id];
    card.remove();
    if (box.firstChild) return;
    layer.remove();
    stack = undefined;
  };
  const card = el(
    'div',
    banner ? 'card banner' : 'card',
    el(
      'div',
      'content',
      // Screen readers announce an alert that arrives with its text; a status must exist beforehand.
      el('p', { role: 'alert' }, title && el('strong', {}, title), text),
      ...actions.map((action) => el('button', { onclick: () => action.run() }, action.label)),
    ),
    !banner && el('button', { className: 'dismiss', ariaLabel: 'Dismiss', onclick: close }, '\u00d7'),
  );

  if (cards[id]) cards[id].replaceWith(card);
  else box.append(card);
  cards[id] = card;
  // Above any modal that the site has opened since, but never above an open question.
  if (!layer.host.isConnected || !document.querySelector('webmcpd-panel')) layer.raise();
  return { close };
}
