// The approval panel: the one place where a person lets an agent act.
import { host as page } from '../host.js';
import controls from './controls.css.js';
import { createLayer, el, listen } from './layer.js';
import styles from './panel.css.js';
import { placeBeside } from './placement.js';
import { askingOf, bannerOf, detailsOf } from './prompt.js';

/** @typedef {'approved' | 'always' | 'declined' | 'timeout' | 'withdrawn'} Decision */

const ARMING_MS = 500;
const WAIT_MS = 120_000;
const TICK_MS = 200;
const KEY_EVENTS = 'keydown keypress keyup';
const INPUT_EVENTS =
  KEY_EVENTS + ' click dblclick contextmenu pointerdown pointerup pointermove mousedown mouseup mousemove touchstart touchmove touchend wheel focusin input';

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * Asks the person. One question is shown at a time.
 * @param {import('./prompt.js').Prompt} prompt
 * @param {AbortSignal} [signal] withdraws the question
 * @param {Element[]} [subject] what the panel should leave in sight
 * @returns {Promise<Decision>}
 */
export function askPerson(prompt, signal, subject = []) {
  /** @returns {Promise<Decision>} */
  const ask = () => new Promise((resolve) => (signal?.aborted ? resolve('withdrawn') : show(prompt, subject, signal, resolve)));
  return (queue = queue.then(ask, ask));
}

/**
 * @param {import('./prompt.js').Prompt} prompt
 * @param {Element[]} subject
 * @param {AbortSignal | undefined} withdrawal
 * @param {(decision: Decision) => void} resolve
 */
function show(prompt, subject, withdrawal, resolve) {
  const decline = el('button', { autofocus: true }, 'Decline');
  const approve = el('button', 'primary', 'Approve');
  const disconnect = page?.disconnect && el('button', 'disconnect', 'Disconnect agent');
  const remember = el('input', { type: 'checkbox' });
  const clock = el('span');
  const heading = askingOf(prompt);
  const body = el('div', { className: 'body', tabIndex: 0 }, heading, ...detailsOf(prompt));
  const always = prompt.rememberable && el('label', {}, remember, ' Allow requests like this one', prompt.like && el('small', { ariaHidden: 'true' }, prompt.like));
  // The first button is the form's default, so Decline comes before Disconnect.
  const form = el('form', { className: `card ${prompt.stake ?? ''}`, method: 'dialog' },
    el('header', {}, el('b', {}, bannerOf(prompt)), clock), body, el('footer', {}, always, decline, approve, disconnect));
  const dialog = el('dialog', { ariaLabel: heading.textContent, ariaDescribedByElements: [body] }, form);
  const { host, raise, remove, signal } = createLayer('panel', dialog, controls + styles);
  const deadline = performance.now() + WAIT_MS;

  let arming = 0;
  let keyIsDown = false;
  let pressIsFresh = false;
  let lastStalePress = 0;
  let clickCounts = false;

  /** @param {Decision} decision */
  const finish = (decision) => {
    clearInterval(ticker);
    clearTimeout(timeout);
    remove();
    if (keyIsDown) swallowHeldKey();
    resolve(decision);
  };

  // Input is stopped at the window, ahead of the site's shortcuts and focus traps. So it never
  // reaches our buttons either: they answer through their default action, the form's submit event.
  /** @param {KeyboardEvent} event */
  const intercept = (event) => {
    const { type, timeStamp } = event;
    if (event.target === host) event.stopImmediatePropagation();
    clickCounts = false;
    if (!event.isTrusted) return;
    if (/^key/.test(type)) keyIsDown = type !== 'keyup';
    if (/^(key|pointer)down/.test(type)) pressIsFresh = !approve.disabled && !event.repeat;
    if (/^key|pointerup/.test(type) && !pressIsFresh) lastStalePress = timeStamp;
    // A screen reader clicks without any press.
    if (type === 'click' && (pressIsFresh || timeStamp - lastStalePress > ARMING_MS)) {
      clickCounts = true;
      setTimeout(() => (clickCounts = false));
    }
    if (type === 'keydown' && event.key === 'Escape') {
      event.preventDefault();
      finish('declined');
    }
  };

  /** @param {SubmitEvent} event a submit event, or the dialog's cancel event */
  const answer = (event) => {
    event.preventDefault();
    if (event.submitter === disconnect) page.disconnect?.();
    if (event.submitter !== approve) finish('declined');
    else if (clickCounts) finish(remember.checked ? 'always' : 'approved');
  };

  const present = () => {
    approve.disabled = true;
    pressIsFresh = false;
    clearTimeout(arming);
    arming = setTimeout(() => (approve.disabled = false), ARMING_MS);
    // Each time, because document.open() erases listeners.
    listen(window, INPUT_EVENTS, intercept, signal);
    listen(dialog, 'submit cancel', answer, signal);
    raise();
    placeBeside(form, subject);
  };

  // The site may remove us or open a modal of its own, and no one event tells of every such case.
  const tick = () => {
    const { x, y, width, height } = form.getBoundingClientRect();
    const topmost = document.elementFromPoint(x + width / 2, y + height / 2) ?? host;
    clock.textContent = `Expires in ${Math.ceil((deadline - performance.now()) / 1000)} s`;
    if (!dialog.open || !host.isConnected || topmost !== host) present();
  };
  const ticker = setInterval(tick, TICK_MS);
  const timeout = setTimeout(() => finish('timeout'), WAIT_MS);

  listen(window, 'pagehide', () => finish('withdrawn'), signal);
  // The site's popover would cover us, yet be inert and so escape the test above.
  listen(window, 'toggle', (event) => event.target.matches?.(':popover-open') && present(), signal);
  if (withdrawal) listen(withdrawal, 'abort', () => finish('withdrawn'), signal);
  tick();
}

/** The key that answered is still down as focus returns: the rest of its press must not reach the site. */
function swallowHeldKey() {
  const press = new AbortController();
  listen(
    window,
    KEY_EVENTS,
    (/** @type {KeyboardEvent} */ event) => {
      if (!event.isTrusted) return;
      if (!event.repeat) press.abort();
      if (event.repeat || event.type === 'keyup') {
        event.preventDefault();
        event.stopImmediatePropagation();
      }
    },
    press.signal,
  );
}
