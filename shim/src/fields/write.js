// Sets one control as a person would. Drivers for widgets are imported when one is met.

import { fire, press, type, visit } from './gestures.js';
import { editorOf, flatpickrOf, readField, standInOf } from './read.js';

const RADIO = '[type=radio],[role=radio]';

/** @param {any} element */
const isTicked = (element) => element.checked ?? element.ariaChecked === 'true';

/** @typedef {{value: string, text: string}} Pick An option, by what it is. */
/** @typedef {string | boolean | Pick[]} Value */

/** @type {(option: HTMLOptionElement) => string} */
const textOf = (option) => option.label.replace(/\s+/g, ' ').trim();

/** @type {(select: HTMLSelectElement) => Pick[]} */
const chosenIn = (select) => [...select.selectedOptions].map((option) => ({ value: option.value, text: textOf(option) }));

/**
 * A list that was filled again may give the same words another value, or the same value to other words.
 * @param {HTMLSelectElement} select
 * @param {Pick} pick
 */
function findPick(select, pick) {
  const named = [...select.options].filter((option) => textOf(option) === pick.text);
  const option = named.find(({ value }) => value === pick.value) ?? (named.length === 1 ? named[0] : undefined);
  if (!option) throw new Error(`The list no longer offers "${pick.text}".`);
  return option;
}

/**
 * @param {any} element
 * @param {boolean} wanted
 */
async function tick(element, wanted) {
  if (isTicked(element) === wanted) return;
  if (!wanted && element.matches(RADIO)) throw new Error('Choose another radio button instead.');
  // iCheck cancels clicks on the input, and listens on a sheet that it lays over it.
  const target = element.matches(':has(+.iCheck-helper)') ? element.nextElementSibling : element;
  await visit(element, () => target.matches('input') ? target.click() : press(target));
}

/**
 * @param {HTMLSelectElement} select
 * @param {Pick[]} picks
 */
async function choose(select, picks) {
  const options = picks.map((pick) => findPick(select, pick));
  // Choosing the same again is no change to a person, and a change may submit the form.
  if (options.length === select.selectedOptions.length && options.every((option) => option.selected)) return;
  const setOptions = () => {
    select.selectedIndex = -1;
    // Some pages fill the list when it gets the focus.
    for (const pick of picks) findPick(select, pick).selected = true;
    fire(select, 'input');
    fire(select, 'change');
  };
  const widget = standInOf(select);
  if (widget) return (await import('./chooser.js')).chooseBehind(widget, select, options, setOptions);
  await visit(select, setOptions);
}

/**
 * Sets a field. The caller reads the value back; an Error says in an agent's terms why it cannot be set.
 * @param {any} element
 * @param {Value} value Text or an ARIA option's label; a tick; a select's options.
 * @returns {Promise<void>}
 */
export async function writeField(element, value) {
  if (typeof value === 'boolean') return tick(element, value);
  if (typeof value !== 'string') return choose(element, value);
  if (readField(element) === value) return;
  const editor = editorOf(element);
  if (editor) return (await import('./editors.js')).writeEditor(editor, value, element);
  if (flatpickrOf(element) || element.matches('.hasDatepicker')) return (await import('./dates.js')).pickDate(element, value);
  // A search box's suggestions lead elsewhere, so it only takes the text.
  const chooser = element.closest('[role=listbox],[role=combobox]:not([type=search],[role=search] input)');
  if (chooser) return (await import('./chooser.js')).chooseOption(chooser, value);
  if (element.matches('input,textarea')) {
    return visit(element, () => {
      type(element, value);
      fire(element, 'change');
    });
  }
  if (element.matches('[aria-valuenow]')) return (await import('./slider.js')).slide(element, value);
  throw new Error('This editor is not supported.');
}

/**
 * Returns what puts a field's present value back; for a radio button, its group's.
 * @param {any} element
 * @returns {() => Promise<void>}
 */
export function rememberField(element) {
  if (element.matches(RADIO)) {
    const ticked = [...(element.closest('[role=radiogroup]') ?? element.getRootNode()).querySelectorAll(RADIO)]
      .find((radio) => isTicked(radio) && radio.name === element.name && radio.form === element.form);
    return async () => {
      if (ticked || !element.checked) return tick(ticked ?? element, !!ticked);
      element.checked = false;
      fire(element, 'change');
    };
  }
  const text = readField(element);
  const editor = editorOf(element);
  if (editor && !editor.api) {
    const original = editor.box.cloneNode(true);
    return async () => (await import('./editable.js')).restoreEditable(editor, original, text);
  }
  const value = element.options ? chosenIn(element) : element.matches('[type=checkbox],[aria-checked]') ? isTicked(element) : text;
  return () => writeField(element, value);
}
