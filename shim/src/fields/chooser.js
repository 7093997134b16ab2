// Drives any picker as a person does: open it, search if need be, click the option, and close it.

import { host } from '../host.js';
import { fold } from './dom.js';
import { fire, press, settle, stroke, type, visit } from './gestures.js';
import { findOption, labelsOf, removerOf, squash, textOf } from './items.js';
import { Popup } from './popup.js';
import { network, waitFor } from './waiting.js';

/** @typedef {import('./pickers.js').Picker} Picker */
/** @typedef {import('./read.js').Item} Item */

const SUGGESTIONS = 5;
const SHORT_WAIT_MS = 350;
const EMAIL_ADDRESS = /\S@\S+\.\S/;
const CLEAR_BUTTON = '[class*=clear i],[aria-label*=clear i],[data-value=""]';

/** @type {(item: Item, label: string) => boolean} A chip may say more than its label, as "Ada <ada@example.org>" does. */
const means = (item, label) => [item.text, ...item.aliases ?? []].some((name) => squash(name) === squash(label));

/** @type {(picker: Picker, label: string) => boolean} */
const holds = (picker, label) => picker.chosen().some((item) => means(item, label));

/** @type {(labels: string[], label: string) => Error} Names the options that share the most pairs of letters with the label. */
function noSuchOption(labels, label) {
  const pairs = [...fold(label)].map((letter, at, letters) => letter + (letters[at + 1] ?? ''));
  const scored = labels.map((text) => ({ text, shared: pairs.filter((pair) => fold(text).includes(pair)).length }));
  const nearest = scored.sort((a, b) => b.shared - a.shared).slice(0, SUGGESTIONS).map(({ text }) => `"${text}"`);
  return new Error(nearest.length ? `No such option as "${label}". The nearest are ${nearest.join(', ')}.` : `The list showed no option for "${label}".`);
}

/** @param {Popup} popup */
async function open(popup) {
  const { trigger } = popup.picker;
  const isReady = () => popup.options().length > 0 || popup.searchBox();
  if (!popup.isOpen()) press(trigger);
  await settle();
  if (await waitFor(trigger, isReady)) return;
  // Some open only by the keyboard.
  stroke(trigger, undefined, 'ArrowDown', 40);
  await waitFor(trigger, isReady, SHORT_WAIT_MS);
}

/**
 * Some pickers pass their value on only as they close. Escape comes last, since it may also close a dialog.
 * @param {Popup} popup
 */
async function close(popup) {
  const { control, trigger, menu } = popup.picker;
  const isClosed = () => !control.isConnected || !popup.isOpen();
  if (menu === control || await waitFor(control, isClosed, SHORT_WAIT_MS)) return;
  if (menu) {
    press(trigger);
    if (await waitFor(control, isClosed, SHORT_WAIT_MS)) return;
  }
  for (const target of new host.builtins.Set([popup.searchBox() ?? popup.options()[0] ?? trigger, trigger])) {
    stroke(target, undefined, 'Escape', 27);
    if (await waitFor(control, isClosed, SHORT_WAIT_MS)) return;
  }
}

/**
 * Types into the picker's search box, and waits for the option.
 * @param {Popup} popup
 * @param {string} label
 * @param {string} [typed]
 */
async function search(popup, label, typed = label) {
  const box = popup.searchBox();
  if (!box) return;
  box.focus({ preventScroll: true });
  type(box, typed);
  await settle();
  if (box === popup.picker.input && !popup.picker.suggests) return findOption(popup.options(), label);
  network.isSearching = true;
  const option = await waitFor(box, () => findOption(popup.options(), label));
  network.isSearching = false;
  // An offer to add what was typed comes last, since a real option may still have been loading.
  return option ?? popup.options().find((offer) => /^(create|add|new)\b/i.test(textOf(offer)) && textOf(offer).includes(label));
}

/**
 * Has a text box keep what was typed into it, as a chip or as it is. Reports whether it did.
 * @param {Popup} popup
 * @param {HTMLInputElement} input
 * @param {string} label
 */
async function commitText(popup, input, label) {
  const { picker } = popup;
  const enter = () => stroke(input, () => {}, 'Enter', 13);
  const comma = () => stroke(input, () => {}, ',', 188);
  const leave = () => visit(input, () => fire(input, 'change'));
  // While there are suggestions, Enter would take the first of them.
  const chipGestures = popup.options().length ? [leave, comma, enter] : [enter, comma, leave];
  for (const gesture of picker.takesSeveral ? chipGestures : [leave]) {
    if (input.value) await gesture();
    await settle();
  }
  // The engine judges whether a longer text is the site's completion of it.
  const mayBeCompleted = !picker.takesSeveral && fold(input.value).includes(fold(label));
  return mayBeCompleted || holds(picker, label);
}

/** @type {(popup: Popup, option: Element) => Promise<void>} */
async function pick({ picker }, option) {
  const state = () => picker.chosen().map(({ text }) => text).join();
  const before = state();
  option.scrollIntoView({ block: 'nearest' });
  // A list that opens under the pointer ignores a release until the pointer has moved.
  const { left, top, width, height } = option.getBoundingClientRect();
  fire(option, 'pointermove', 'PointerEvent', { pointerType: 'mouse', clientX: left + width - 1, clientY: top + height / 2 });
  // Its handler may be on the link or the label inside it.
  press(option.querySelector(':scope>:is(a,div):only-child') ?? option);
  await settle();
  await waitFor(picker.control, () => !picker.control.isConnected || state() !== before, picker.input ? 0 : SHORT_WAIT_MS);
}

/** @type {(carrier: any, input: HTMLInputElement) => boolean} Beside "payer", the site goes by "payer_id", which typing alone does not change. */
function sendsInPlaceOf(carrier, input) {
  if (!carrier || !input.name) return !!carrier;
  const record = carrier.name.replace(/[\W_]*id\W*$/i, '');
  return record !== carrier.name && record !== '' && input.name.includes(record);
}

/** @type {(popup: Popup, label: string) => Promise<void>} */
async function add(popup, label) {
  const { input, carrier } = popup.picker;
  const sentBefore = carrier?.value;
  if (!input) await open(popup);
  // A whole address needs no looking up.
  if (input && popup.picker.takesSeveral && EMAIL_ADDRESS.test(label)) {
    type(input, label);
    stroke(input, () => {}, 'Enter', 13);
    if (await waitFor(input, () => holds(popup.picker, label), SHORT_WAIT_MS)) return;
  }
  const find = () => findOption(popup.options(), label);
  let offered = labelsOf(popup.options());
  let option = (input ? undefined : find()) ?? await search(popup, label) ?? await popup.scrollTo(find);
  // A suggestion that is only a link would leave the page.
  if (input && option?.matches('a[href]:not([href^="#"]),:has(a[href]:not([href^="#"]))')) option = undefined;
  if (option) return pick(popup, option);
  if (popup.options().length) offered = labelsOf(popup.options());
  if (input) {
    const isKept = await commitText(popup, input, label);
    const isUnsent = carrier?.value === sentBefore && sendsInPlaceOf(carrier, input);
    if (isKept && !isUnsent) return;
  }
  // A search may know only the start of a name, and what it finds for that is worth telling.
  if (!offered.length && label.length > 3) {
    option = await search(popup, label, label.slice(0, 3));
    if (option) return pick(popup, option);
    offered = labelsOf(popup.options());
  }
  if (input && popup.picker.takesSeveral) type(input, '');
  throw noSuchOption(offered, label);
}

/** @type {(popup: Popup, item: Item) => Promise<void>} */
async function remove(popup, item) {
  const { picker } = popup;
  const { control, input, takesSeveral } = picker;
  const isGone = () => !control.isConnected || !picker.chosen().some(({ text }) => text === item.text);
  const remover = item.element === control || picker.menu ? undefined : removerOf(item.element);
  if (remover) {
    press(remover);
  } else if (input) {
    if (input.value) type(input, '');
    else stroke(input, undefined, 'Backspace', 8);
    fire(input, 'change');
  } else {
    await open(popup);
    // A second click lets go of an option, but only where several can be chosen.
    const target = takesSeveral ? findOption(popup.options(), item.text) : (picker.menu ?? control.parentElement).querySelector(CLEAR_BUTTON);
    if (target) press(target);
  }
  if (!await waitFor(control, isGone, SHORT_WAIT_MS)) throw new Error(`The page offers no way to take away "${item.text}".`);
}

/** @type {(popup: Popup, labels: string[]) => Promise<void>} Each removal may draw the others again. */
async function removeAllBut(popup, labels) {
  const unwanted = () => popup.picker.chosen().find((item) => !labels.some((label) => means(item, label)));
  for (let left = popup.picker.chosen().length; left > 0 && popup.picker.control.isConnected; left--) {
    const item = unwanted();
    if (item) await remove(popup, item);
  }
}

/** @type {(picker: Picker, labels: string[]) => void} A box that made no chips keeps only what was typed last, so it needs the whole list. */
function typeAsList({ input, carrier, chosen }, labels) {
  const madeNoChips = input?.value && !carrier && chosen().every(({ element }) => element === input);
  if (!madeNoChips || labels.length < 2) return;
  type(input, labels.join(', '));
  fire(input, 'change');
}

/**
 * Makes a picker hold exactly these options.
 * @param {Picker} picker
 * @param {string[]} labels
 * @returns {Promise<void>}
 */
export async function choose(picker, labels) {
  const isDone = picker.chosen().length === labels.length && labels.every((label) => holds(picker, label));
  if (isDone) return;
  const popup = new Popup(picker);
  try {
    await visit(picker.control, async () => {
      // A framework learns of the focus only once it has drawn again.
      await settle();
      if (picker.takesSeveral || !labels.length) await removeAllBut(popup, labels);
      for (const label of labels) {
        if (!holds(picker, label)) await add(popup, label);
      }
      typeAsList(picker, labels);
    });
  } finally {
    await close(popup);
  }
}
