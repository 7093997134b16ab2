// The list of widgets. Snapshots, fills and approvals all learn from it how a control is shown, read and set.

import { tickBox } from './boxes.js';
import { flatpickr, jqueryDatePicker } from './dates.js';
import { isShown, within } from './dom.js';
import { editor } from './editors.js';
import { fileInput } from './files.js';
import { picker } from './pickers.js';
import { nativeSelect } from './selects.js';
import { twoLists } from './twolists.js';

/** @typedef {{value: string, text: string}} Pick An option of a select, by what it is. */
/** @typedef {string | boolean | Pick[] | import('./files.js').Upload[]} Value */
/** @typedef {{element: Element, text: string, aliases?: string[], chosen?: boolean}} Item An option or a chip. */

/**
 * What a widget offers and holds. synth/page/widget.go explains each member.
 * @typedef {object} List
 * @property {Item[]} [items]
 * @property {boolean} [takesSeveral]
 * @property {boolean} [takesText]
 * @property {boolean} [isOpenEnded]
 * @property {boolean} [isOrdered]
 */

/**
 * @typedef {object} Widget
 * @property {(value: any) => unknown} write Throws an Error that says in an agent's terms why it cannot.
 * @property {Element | null} [standIn] What a person uses in place of a hidden or read-only control.
 * @property {Element} [carrier] The hidden control that sends its value.
 * @property {Element} [caption] The part of it that names it.
 * @property {boolean} [isUnusable] It cannot be set where it is now, as in a closed tab.
 * @property {() => List | undefined} [list]
 * @property {() => {name: string, size: number, start: string}[]} [files] Those that an agent has attached.
 * @property {() => string} [read] The text that would be sent, if that is not the control's own.
 * @property {() => string[]} [aliases] Other ways to write that text, such as an ISO date.
 * @property {() => () => unknown} [remember] Returns what puts the present value back, if writing its text does not.
 */

/** @type {((element: any) => Widget | undefined)[]} The first that knows an element has it. */
const WIDGETS = [tickBox, fileInput, twoLists, nativeSelect, editor, flatpickr, jqueryDatePicker, picker, ariaSlider];

/** @type {(element: any) => Widget | undefined} */
function ariaSlider(element) {
  if (!element.matches('[aria-valuenow]:not(input)')) return;
  return { write: async (text) => (await import('./slider.js')).slide(element, text) };
}

/** @type {(element: any) => Widget | undefined} */
export function widgetOf(element) {
  if (element.localName === 'input' && element.type === 'hidden') return;
  for (const find of WIDGETS) {
    const widget = find(element);
    if (widget) return widget;
  }
}

/**
 * Returns what stands in for a control, or null for a decoy. In a closed tab the stand-in is hidden too.
 * @param {Element} control
 * @param {Widget | undefined} widget
 */
export function standInOf(control, widget) {
  const standIn = widget?.standIn;
  return standIn && (isShown(standIn) || !control.parentElement?.checkVisibility()) ? standIn : null;
}

/** @type {(element: any) => string} */
function readPlain(element) {
  const control = element.localName === 'input' ? element : within(element, 'input:not([type=hidden]),textarea,select');
  if (control) return control.value;
  return element.getAttribute('aria-valuenow') ?? element.innerText?.trim() ?? '';
}

/** @type {(element: any, widget?: Widget) => string} Returns the text that a submission would carry now. */
export const readField = (element, widget = widgetOf(element)) => widget?.read?.() ?? readPlain(element);
