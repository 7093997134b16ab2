// The person's own way back. It has no close button, and no target reaches it.
import { containInput } from '../ui/contain.js';
import controls from '../ui/controls.css.js';
import { createLayer, el } from '../ui/layer.js';
import styles from './control.css.js';

/** @type {import('../ui/layer.js').Layer | undefined} */
let layer;
/** @type {{close(): void} | undefined} */
let afterReset;
/** @type {HTMLElement | undefined} */
let failure;

export function sayUndoFailed() {
  failure?.replaceChildren('Undo needs a connection. Reset does not.');
}

/**
 * @param {boolean} isChanged
 * @param {(tool: 'revert_display' | 'reset_display') => void} press
 */
export function showControl(isChanged, press) {
  if (!isChanged) return void (layer = void layer?.remove());
  afterReset?.close();
  failure?.replaceChildren();
  if (!layer) {
    const undo = { label: 'Undo', run: () => press('revert_display') };
    const reset = async () => {
      const notices = await import('../ui/notice.js').catch(() => undefined);
      afterReset = notices?.showNotice({ id: 'display', text: 'The site has its own look again.', actions: [undo] });
      press('reset_display');
    };
    failure = el('p', { role: 'status' });
    const box = el('div', {}, el(
      'div', { className: 'card', role: 'region', ariaLabel: 'Display preferences' },
      failure,
      el('span', {}, 'Display', el('span', {}, ' changed')),
      el('button', { onclick: undo.run }, undo.label),
      el('button', { onclick: reset }, 'Reset'),
    ));
    containInput(box);
    layer = createLayer('display', box, controls + styles);
  }
  if (!layer.host.isConnected) layer.raise();
}
