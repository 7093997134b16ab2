// Native selects, and the libraries that draw their own list in place of one.

import { beside, fold, isShown, squeeze, within } from './dom.js';
import { fire, settle, visit } from './gestures.js';
import { optionsOf, pickerOf } from './pickers.js';

/** @typedef {import('./read.js').Pick} Pick */

const COMBOBOX = '[role=combobox]';

/**
 * @typedef {object} Library
 * @property {string} box The selector of what it draws beside the select.
 * @property {(select: any) => unknown} [findsMore] Reports whether it asks the site for options, or makes new ones.
 * @property {(select: any, values: string[], setSelect: () => void) => void} choose Makes the library and its select agree.
 */

/** @type {(select: any) => any} */
const jQueryOf = (select) => select.ownerDocument.defaultView.jQuery?.(select);

/** @type {Library[]} */
const LIBRARIES = [
  {
    box: '.ts-wrapper,.selectize-control',
    findsMore(select) {
      const settings = (select.tomselect ?? select.selectize)?.settings;
      return settings?.load || settings?.create;
    },
    choose: (select, values) => (select.tomselect ?? select.selectize).setValue(select.multiple ? values : values[0]),
  },
  {
    box: '.select2-container',
    findsMore: (select) => ['ajax', 'tags'].some((option) => jQueryOf(select)?.data('select2')?.options.get(option)),
    choose(select, values, setSelect) {
      const before = [...select.selectedOptions].map((option) => option.value);
      setSelect();
      // Sites load dependent fields on Select2's own event, which a change of the select does not cause.
      const query = jQueryOf(select);
      for (const data of query?.hasClass('select2-hidden-accessible') ? query.select2('data') : []) {
        if (!before.includes(data.id)) query.trigger({ type: 'select2:select', params: { data } });
      }
    },
  },
  {
    box: '.chosen-container',
    choose(select, values, setSelect) {
      setSelect();
      fire(select, 'chosen:updated', 'Event', { bubbles: false });
    },
  },
  {
    box: '.ui-selectmenu-button',
    choose(select, values, setSelect) {
      setSelect();
      jQueryOf(select)?.selectmenu('refresh');
    },
  },
];

const ANY_BOX = [COMBOBOX, '[role=listbox]', ...LIBRARIES.map(({ box }) => box)].join();

/** @type {(option: HTMLOptionElement) => Pick} */
const pickOf = (option) => ({ value: option.value, text: squeeze(option.label) });

/**
 * A list that was filled again may give the same words another value, or the same value to other words.
 * @param {HTMLSelectElement} select
 * @param {Pick} pick
 */
function findPick(select, pick) {
  const named = [...select.options].filter((option) => pickOf(option).text === pick.text);
  return named.find(({ value }) => value === pick.value) ?? (named.length === 1 ? named[0] : undefined);
}

/**
 * A widget that does not listen to its select keeps its own state, which may be what the site submits.
 * @param {any} box
 * @param {HTMLSelectElement} select
 * @param {Pick | undefined} pick
 */
async function chooseInBoxToo(box, select, pick) {
  const combobox = within(box, COMBOBOX);
  if (!combobox || select.multiple || !pick?.value) return;
  // One that wraps its select shows every option's text, so its text says nothing.
  const showsChoice = !box.contains(select) && fold(box.innerText + (combobox.value ?? '')).includes(fold(pick.text));
  const picker = pickerOf(combobox);
  if (!showsChoice && picker) await (await import('./chooser.js')).choose(picker, [pick.text]);
}

/** @type {(select: HTMLSelectElement) => any} */
const boxOf = (select) => select.closest(COMBOBOX) ?? beside(select, ANY_BOX);

/** @type {(box: any) => Library | undefined} */
const libraryOf = (box) => LIBRARIES.find((known) => within(box, known.box));

/** @type {(select: HTMLSelectElement, box: any) => boolean} A select with next to no options gets them as its widget finds them. */
const isOpenEnded = (select, box) => !!box && (select.length < 2 || !!libraryOf(box)?.findsMore?.(select));

/**
 * Searches in a select's widget for options that the select does not hold yet.
 * @param {HTMLSelectElement} select
 * @param {any} box
 * @param {Pick[]} picks
 */
async function chooseBySearch(select, box, picks) {
  const trigger = within(box, COMBOBOX) ?? box;
  const input = [...box.querySelectorAll('input,textarea')].find(isShown);
  const chosen = () => [...select.selectedOptions].filter(({ value }) => value).map((element) => ({ element, text: pickOf(element).text }));
  const picker = {
    control: trigger, trigger, input, carrier: undefined, chosen, takesSeveral: select.multiple, isOpenEnded: true, suggests: true,
    options: () => optionsOf(trigger),
  };
  // What is no longer wanted goes through the select, since its options have no buttons.
  if (select.multiple) await choose(select, [...select.selectedOptions].map(pickOf).filter(({ text }) => picks.some((pick) => pick.text === text)));
  await (await import('./chooser.js')).choose(picker, picks.map(({ text }) => text));
}

/** @type {(select: HTMLSelectElement, picks: Pick[]) => Promise<void>} */
async function choose(select, picks) {
  const find = () => picks.flatMap((pick) => findPick(select, pick) ?? []);
  const options = find();
  const box = boxOf(select);
  if (options.length < picks.length && isOpenEnded(select, box)) return chooseBySearch(select, box, picks);
  // An earlier field has refilled the list. The engine sees that when it reads back, and plans again.
  if (options.length < picks.length) return;
  // Choosing the same again is no change to a person, and a change may submit the form.
  if (options.length === select.selectedOptions.length && options.every((option) => option.selected)) return;
  const setSelect = () => {
    // Some pages fill the list when it gets the focus.
    const present = find();
    select.selectedIndex = -1;
    for (const option of present) option.selected = true;
    fire(select, 'input');
    fire(select, 'change');
  };
  if (!box) return visit(select, setSelect);
  const library = libraryOf(box);
  if (library) library.choose(select, options.map((option) => option.value), setSelect);
  else setSelect();
  await settle();
  if (!library) await chooseInBoxToo(box, select, picks[0]);
}

/** @type {(select: any) => import('./read.js').Widget | undefined} */
export function nativeSelect(select) {
  if (select.localName !== 'select') return;
  const box = boxOf(select);
  return {
    standIn: box,
    list: () => isOpenEnded(select, box) ? { isOpenEnded: true, takesSeveral: select.multiple } : undefined,
    write: (picks) => choose(select, picks),
    remember() {
      const picks = [...select.selectedOptions].map(pickOf);
      return () => choose(select, picks);
    },
  };
}
