// Everything from which a person picks: comboboxes, listboxes, suggestion lists, chips and home-made dropdowns.
// Each is described in the same terms, so that chooser.js can drive them all.

import { host } from '../host.js';
import { hintsAtChips, readChips, splitList } from './chips.js';
import { carrierOf, fold, hintsOf, isShown, squeeze } from './dom.js';
import { closedDropdownOf, dropdownOf } from './dropdowns.js';
import { ariaOptionsIn, entriesIn, labelsOf, namesOf, textOf } from './items.js';

/** @typedef {import('./read.js').Item} Item */

/**
 * @typedef {object} Picker
 * @property {any} control The element that is the field.
 * @property {Element} trigger What a person clicks to open it.
 * @property {HTMLInputElement} [input] Where a person types, if that needs no opening.
 * @property {Element} [menu] Its list, if that lies inside it.
 * @property {any} [carrier] The hidden control that sends its value.
 * @property {Element} [caption] The part that names it.
 * @property {boolean} takesSeveral
 * @property {boolean} isOpenEnded It may have options that the page does not hold yet.
 * @property {boolean} [suggests] Typing may bring up a list.
 * @property {() => Element[]} options Those that are known to be its own.
 * @property {() => Item[]} chosen
 */

const TEXT_INPUT = 'input:is(:not([type]),[type=text],[type=email],[type=search])';
// Its suggestions lead elsewhere, so it only takes the text.
const SITE_SEARCH = '[type=search][name],[role=search] input,[name=q],[name=s],[name=query],[name=search]';
const SUGGESTS = /autocomplete|typeahead|suggest/i;

/** @type {(element: Element) => Element[]} */
function listsOf(element) {
  const root = /** @type {Document} */ (element.getRootNode());
  const ids = (element.getAttribute('aria-controls') ?? element.getAttribute('aria-owns'))?.split(/\s+/) ?? [];
  return [element, ...ids.flatMap((id) => root.getElementById(id) ?? [])];
}

/** @type {(element: Element) => Element[]} */
export const optionsOf = (element) => [...new host.builtins.Set(listsOf(element).flatMap(ariaOptionsIn))].filter((option) => option.ariaDisabled !== 'true');

/** @type {(element: Element) => boolean} */
const isMultiple = (element) => listsOf(element).some((list) => list.ariaMultiSelectable === 'true');

/** @type {(options: Element[], test: (option: Element) => boolean) => Item[]} */
function itemsWhere(options, test) {
  const labels = labelsOf(options);
  return options.map((element, at) => ({ element, text: labels[at] })).filter(({ element }) => test(element));
}

/** @type {(option: Element) => boolean} */
const isSelected = (option) => option.ariaSelected === 'true' || option.ariaChecked === 'true';

/** @type {(list: Element) => Picker | undefined} */
function listbox(list) {
  if (!list.matches('[role=listbox]')) return;
  return {
    control: list, trigger: list, menu: list, takesSeveral: isMultiple(list), isOpenEnded: false,
    options: () => optionsOf(list),
    chosen: () => itemsWhere(optionsOf(list), isSelected),
  };
}

/** @type {(box: any) => Picker | undefined} A combobox that takes no typing: it shows its choice, and opens a list. */
function selectOnly(box) {
  const isInput = box.localName === 'input';
  const takesTyping = isInput ? !box.readOnly && box.ariaReadOnly !== 'true' : box.querySelector('input:not([type=hidden])');
  if (!box.matches('[role=combobox],[aria-haspopup=listbox]') || takesTyping) return;
  const carrier = carrierOf(box);
  const beside = isInput ? readChips(box) : { chips: [], isSingle: true };
  const takesSeveral = isMultiple(box) || /multiple/i.test(hintsOf(box)) || (beside.chips.length > 0 && !beside.isSingle);
  function chosen() {
    const shown = isInput ? squeeze(box.value) : textOf(box).replace(/\u200b/g, '');
    const options = optionsOf(box);
    // In a list that takes one option, "selected" may only mean that the keyboard is on it.
    const isShownChoice = (/** @type {Element} */ option) => namesOf(option).some((name) => fold(name) === fold(shown));
    const listed = itemsWhere(options, isMultiple(box) ? isSelected : isShownChoice);
    if (listed.length || (options.length && isMultiple(box))) return listed;
    if (isInput && !shown) return readChips(box).chips;
    const isEmpty = !shown || shown === box.ariaLabel || box.matches('[data-placeholder]') || carrier?.value === '';
    if (isEmpty) return [];
    const parts = box.childElementCount ? [...box.querySelectorAll('[class*=chip-root i]')].map(textOf) : [];
    const texts = takesSeveral ? (parts.length ? parts : splitList(shown)) : [shown];
    return texts.map((text) => ({ element: box, text }));
  }
  return { control: box, trigger: box, carrier, takesSeveral, isOpenEnded: !optionsOf(box).length, options: () => optionsOf(box), chosen };
}

/** @type {(input: any) => Element | undefined} A list that waits after a form's box. A search box, which has no label, suggests places to go. */
function listAfter(input) {
  const list = input.nextElementSibling;
  if (!list?.matches('div,ul') || !SUGGESTS.test(hintsOf(list))) return;
  return input.labels.length || list.nextElementSibling?.matches('input[type=hidden]') ? list : undefined;
}

/** @type {(input: any) => Picker | undefined} A text box that suggests options, turns text into chips, or both. */
function typeAhead(input) {
  if (!input.matches(TEXT_INPUT) || input.matches('[readonly],[aria-readonly=true],' + SITE_SEARCH)) return;
  const combobox = input.closest('[role=combobox]');
  const list = combobox ? undefined : listAfter(input);
  const suggests = !!combobox || /list|both/.test(input.ariaAutoComplete ?? '') || SUGGESTS.test(input.className) || !!list;
  const around = [input.parentElement, input.parentElement?.parentElement, input.previousElementSibling];
  const mayMakeChips = !input.name && (suggests || !/search|filter/i.test(input.placeholder + hintsOf(input)));
  const asksForEnter = mayMakeChips && /\benter$|(press|hit) (enter|return)/i.test(input.placeholder);
  // A plain box for a tag's name, or for tags with commas between them, is called "tag" too.
  const isChipBox = () => hintsAtChips(input) && (suggests || asksForEnter || !!carrierOf(input) || readChips(input).chips.length > 0);
  const isHinted = mayMakeChips && (around.some((part) => hintsAtChips(part) && !part.matches('form')) || isChipBox());
  if (!suggests && !isHinted && !asksForEnter) return;
  const carrier = carrierOf(input);
  if (!suggests && !isHinted && !carrier) return;
  const { chips, isSingle } = readChips(input);
  const owner = combobox ?? input;
  const makesChips = isHinted || (asksForEnter && !!carrier) || isMultiple(owner);
  function chosen() {
    const taken = readChips(input).chips;
    if (taken.length) return taken;
    const typed = makesChips ? splitList(input.value) : [squeeze(input.value)].filter(Boolean);
    // Text that has not become a chip is not sent by the hidden control.
    const texts = makesChips && carrier ? splitList(carrier.value) : typed;
    return texts.map((text) => ({ element: input, text }));
  }
  return {
    control: input, trigger: input, input, carrier, suggests, isOpenEnded: true, chosen,
    takesSeveral: chips.length ? !isSingle : makesChips,
    options: () => (list ? entriesIn(list) : optionsOf(owner)),
  };
}

/** @type {(element: any) => Picker | undefined} */
export const pickerOf = (element) => typeAhead(element) ?? listbox(element) ?? dropdownOf(element) ?? selectOnly(element) ?? closedDropdownOf(element);

/** @type {(picker: Picker) => import('./read.js').List} */
function listOf({ input, options, chosen, takesSeveral, isOpenEnded }) {
  const taken = chosen().map((item) => ({ ...item, chosen: true }));
  // What a text box suggests depends on what was typed last.
  const offered = input ? [] : itemsWhere(options(), () => true);
  const items = offered.map((item) => taken.find(({ element }) => element === item.element) ?? item);
  return { items: [...new host.builtins.Set([...items, ...taken])], takesSeveral, isOpenEnded, takesText: !!input };
}

/** @type {(element: any) => import('./read.js').Widget | undefined} */
export function picker(element) {
  const found = pickerOf(element);
  if (!found) return;
  /** @param {string[]} labels */
  const choose = async (labels) => (await import('./chooser.js')).choose(pickerOf(element) ?? found, labels);
  const texts = () => found.chosen().map(({ text }) => text);
  // Libraries shrink or fade the input while its choice is shown beside it.
  const isOwnInput = element.matches('input[role=combobox]:not(select+* *)') && element.tabIndex >= 0;
  const isFaded = isOwnInput && element.checkVisibility() && !isShown(element);
  return {
    standIn: isFaded ? element.closest(':has(> * + *)') : null,
    carrier: found.carrier,
    caption: found.caption,
    read: () => texts().join(', '),
    list: () => listOf(found),
    write: (value) => choose(typeof value === 'string' ? [value].filter(Boolean) : value.map((/** @type {Item} */ { text }) => text)),
    remember() {
      const before = texts();
      return () => choose(before);
    },
  };
}
