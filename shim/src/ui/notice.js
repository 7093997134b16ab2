// Small notices that stack at an edge and never take the focus.
import { session } from '../host.js';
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
 * @property {boolean} [lasting] can be minimised but not dismissed, and keeps off the site's buttons and fields
 * @property {{label: string, run(): void}[]} [actions]
 */

const PLACES = ['start', 'center', 'top'];
const CONTROLS = 'button,input,select,textarea,[role=button],a[class*=btn],a[class*=button]';
const CHECK_INTERVAL = 700;
const SAMPLE_SPACING = 24;

/** @type {Record<string, HTMLElement>} */
const cards = Object.create(null);

/** @type {{box: HTMLElement, layer: import('./layer.js').Layer} | undefined} */
let stack;

function createStack() {
  const box = el('div');
  containInput(box);
  const layer = createLayer('notices', box, controls + styles);
  // It must not move from under the pointer.
  const timer = setInterval(() => box.querySelector('.lasting:hover') || keepInReach(), CHECK_INTERVAL);
  layer.signal.addEventListener('abort', () => clearInterval(timer));
  return { box, layer };
}

/** @param {Element} card */
function coversControl(card) {
  const { left, right, top, bottom } = card.getBoundingClientRect();
  for (let x = left + 4; x < right; x += SAMPLE_SPACING) {
    for (let y = top + 4; y < bottom; y += SAMPLE_SPACING * 0.75) {
      if (document.elementsFromPoint(x, y).some((element) => Element.prototype.matches.call(element, CONTROLS))) return true;
    }
  }
  return false;
}

/** Keeps a lasting notice where it can be pressed, and where it hides nothing that can. */
function keepInReach() {
  const card = stack?.box.querySelector('.lasting');
  if (!stack || !card || document.hidden) return;
  if (document.querySelector('webmcpd-panel')) return;
  const { box, layer } = stack;
  // A site's modal dialog makes all that is outside it inert.
  const parent = [...document.querySelectorAll('dialog:modal')].pop() ?? document.documentElement;
  if (layer.host.parentNode !== parent) {
    parent.append(layer.host);
    box.showPopover();
  }
  if (!coversControl(card)) return;
  const present = box.dataset.place ?? PLACES[0];
  for (const place of PLACES) {
    box.dataset.place = place;
    if (!coversControl(card)) return;
  }
  box.dataset.place = present;
}

/**
 * Returns the button that folds a notice into a dot. It stays so on later pages, until it has something else to say.
 * @type {(card: HTMLElement, id: string) => HTMLElement}
 */
function minimiser(card, id) {
  const text = card.querySelector('p')?.textContent ?? '';
  const button = el('button', 'dismiss');
  /** @param {boolean} isMinimised */
  const fold = (isMinimised) => {
    session('minimised:' + id, isMinimised ? text : '');
    card.classList.toggle('minimised', isMinimised);
    button.textContent = isMinimised ? '' : '\u2013';
    button.title = button.ariaLabel = isMinimised ? text : 'Minimise';
    button.ariaExpanded = String(!isMinimised);
  };
  button.onclick = () => {
    fold(!card.classList.contains('minimised'));
    keepInReach();
  };
  fold(session('minimised:' + id) === text);
  return button;
}

/**
 * Shows a notice until the person dismisses it or the caller closes it.
 * @param {Notice} notice
 * @returns {{close(): void}}
 */
export function showNotice({ id, text, title, banner, lasting, actions = [] }) {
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
  );
  card.classList.toggle('lasting', !!lasting);
  if (lasting) card.append(minimiser(card, id));
  else if (!banner) card.append(el('button', { className: 'dismiss', ariaLabel: 'Dismiss', onclick: close }, '\u00d7'));

  if (cards[id]) cards[id].replaceWith(card);
  else box.append(card);
  cards[id] = card;
  // Above any modal that the site has opened since, but never above an open question.
  if (!layer.host.isConnected || !document.querySelector('webmcpd-panel')) layer.raise();
  keepInReach();
  return { close };
}
