// Native selects, and the libraries that draw their own list in place of one.

import { beside, fold, squeeze, within } from './dom.js';
import { fire, settle, visit } from './gestures.js';

/** @typedef {import('./read.js').Pick} Pick */

const COMBOBOX = '[role=combobox]';

/**
 * @typedef {object} Library
 * @property {string} box The selector of what it draws beside the select.
 * @property {(select: any, values: string[], setSelect: () => void) => void} choose Makes the library and its select agree.
 */

/** @type {(select: any) => any} */
const jQueryOf = (select) => select.ownerDocument.defaultView.jQuery?.(select);

/** @type {Library[]} */
const LIBRARIES = [
  {
    box: '.ts-wrapper,.selectize-control',
    choose: (select, values) => (select.tomselect ?? select.selectize).setValue(select.multiple ? values : values[0]),
  },
  {
    box: '.select2-container',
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
  if (!showsChoice) await (await import('./chooser.js')).chooseOption(combobox, pick.text);
}

/** @type {(select: HTMLSelectElement) => any} */
const boxOf = (select) => select.closest(COMBOBOX) ?? beside(select, ANY_BOX);

/** @type {(select: HTMLSelectElement, picks: Pick[]) => Promise<void>} */
async function choose(select, picks) {
  const find = () => picks.flatMap((pick) => findPick(select, pick) ?? []);
  const options = find();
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
  const box = boxOf(select);
  if (!box) return visit(select, setSelect);
  const library = LIBRARIES.find((known) => within(box, known.box));
  if (library) library.choose(select, options.map((option) => option.value), setSelect);
  else setSelect();
  await settle();
  if (!library) await chooseInBoxToo(box, select, picks[0]);
}

/** @type {(select: any) => import('./read.js').Widget | undefined} */
export function nativeSelect(select) {
  if (select.localName !== 'select') return;
  return {
    standIn: boxOf(select),
    write: (picks) => choose(select, picks),
    remember() {
      const picks = [...select.selectedOptions].map(pickOf);
      return () => choose(select, picks);
    },
  };
}
