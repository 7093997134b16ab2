// Sets one control as a person would. Drivers for widgets are imported when one is met.

import { fire, press, settle, type, visit } from './gestures.js';
import { editorOf, flatpickrOf, readField, standInOf } from './read.js';

/** @param {any} element */
const isTicked = (element) => element.checked ?? element.getAttribute('aria-checked') === 'true';

/** @param {HTMLSelectElement} select */
const chosenIn = (select) => [...select.selectedOptions].map((option) => option.index);

/** @param {Element} element */
const isRadio = (element) => element.matches('[type=radio],[role=radio]');

/**
 * @param {any} element
 * @param {boolean} wanted
 */
async function tick(element, wanted) {
  if (isTicked(element) === wanted) return;
  if (!wanted && isRadio(element)) throw new Error('A radio button cannot be unticked. Choose another one of its group.');
  await visit(element, () => (element.localName === 'input' ? element.click() : press(element)));
}

/**
 * @param {HTMLSelectElement} select
 * @param {number[]} indexes
 */
async function choose(select, indexes) {
  // Choosing the same again is no change to a person, and a change may submit the form.
  if ('' + chosenIn(select).sort() === '' + [...indexes].sort()) return;
  const setOptions = () => {
    select.selectedIndex = -1;
    for (const index of indexes) select.options[index].selected = true;
    fire(select, 'input');
    fire(select, 'change');
  };
  const widget = standInOf(select);
  if (widget) return (await import('./chooser.js')).chooseBehind(widget, select, indexes, setOptions);
  await visit(select, setOptions);
}

/**
 * Sets a field. The caller reads the value back; an Error says in an agent's terms why it cannot be set.
 * @param {any} element
 * @param {string | boolean | number[]} value Text or an ARIA option's label; a tick; a select's option indexes.
 * @returns {Promise<void>}
 */
export async function writeField(element, value) {
  if (typeof value === 'boolean') return tick(element, value);
  if (typeof value !== 'string') return choose(element, value);
  if (readField(element) === value) return;
  const editor = editorOf(element);
  if (editor) return (await import('./editors.js')).writeEditor(editor, value);
  if (flatpickrOf(element) || element.matches('.hasDatepicker')) return (await import('./dates.js')).pickDate(element, value);
  if (element.matches('[role=listbox],[role=combobox]:not([type=search],[role=search] input)')) {
    return (await import('./chooser.js')).chooseOption(element, value);
  }
  if (element.matches('input,textarea')) {
    return visit(element, () => {
      type(element, value);
      fire(element, 'change');
    });
  }
  if (element.matches('[aria-valuenow]')) return (await import('./slider.js')).slide(element, value);
  throw new Error('This kind of editor is not supported. Ask the person to fill it in.');
}

/**
 * Returns what puts a field's present value back; for a radio button, its group's.
 * @param {any} element
 * @returns {() => Promise<void>}
 */
export function rememberField(element) {
  if (isRadio(element)) {
    const isNative = element.type === 'radio';
    const scope = (!isNative && element.closest('[role=radiogroup]')) || element.getRootNode();
    const ticked = [...scope.querySelectorAll(isNative ? '[type=radio]' : '[role=radio]')]
      .find((radio) => isTicked(radio) && (!isNative || (radio.name === element.name && radio.form === element.form)));
    return async () => {
      if (ticked || !isNative) return tick(ticked ?? element, !!ticked);
      element.checked = false;
      fire(element, 'change');
      await settle();
    };
  }
  const value = element.localName === 'select' ? chosenIn(element)
    : element.matches('[type=checkbox],[role=checkbox],[role=switch]') ? isTicked(element) : readField(element);
  const editor = editorOf(element);
  const original = editor?.kind === 'editable' && editor.box.cloneNode(true);
  return async () => original
    ? (await import('./editable.js')).restoreEditable(editor, original, value)
    : writeField(element, value);
}
