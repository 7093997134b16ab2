// Date pickers, which are set through their own API. A date may be ISO 8601 or in the picker's format.

import { fire, settle } from './gestures.js';

/** @typedef {import('./read.js').Widget} Widget */

const NOT_OFFERED = 'The date picker does not offer that date.';

/**
 * Reads an ISO date as local time, which is what pickers show.
 * @param {string} text
 * @param {any} view The picker's window, whose Date it checks for.
 * @returns {Date | undefined}
 */
function parseISO(text, view) {
  const [, day, time] = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?))?$/.exec(text) ?? [];
  const date = day && new view.Date(`${day}T${time ?? '00:00'}`);
  // Date would turn 30 February into a day in March.
  return date && date.getDate() === Number(day.slice(8)) ? date : undefined;
}

/** @param {string} example */
const badDate = (example) => new Error(`Give a real date, as YYYY-MM-DD or like "${example}".`);

/** @param {string} text Compared without case and leading zeros. */
const loosely = (text) => text.toLowerCase().replace(/\b0+(?=\d)/g, '');

/** @type {(picker: any) => string} What flatpickr writes between several dates. */
const separatorOf = (picker) => picker.config.mode === 'range' ? picker.l10n.rangeSeparator : picker.config.conjunction;

/**
 * @param {any} picker
 * @param {string} text
 * @param {any} view
 */
function setFlatpickr(picker, text, view) {
  if (!text) return picker.clear();
  const { dateFormat, altFormat, mode } = picker.config;
  const parts = mode === 'single' ? [text] : text.split(separatorOf(picker));
  const dates = parts.map((part) => {
    // flatpickr makes some date out of nearly any text, so the date must print as it was given.
    const date = parseISO(part, view) ?? [dateFormat, altFormat].map((format) => {
      const parsed = picker.parseDate(part, format);
      return parsed && loosely(picker.formatDate(parsed, format)) === loosely(part) && parsed;
    }).find(Boolean);
    if (!date) throw badDate(picker.formatDate(new view.Date(), dateFormat));
    if (!picker.isEnabled(date, !picker.config.enableTime)) throw new Error(NOT_OFFERED);
    return date;
  });
  picker.setDate(dates, true);
}

/**
 * @param {HTMLInputElement} input
 * @param {string} text
 * @param {any} view
 */
function setJQueryUI(input, text, view) {
  const { datepicker } = view.jQuery;
  const field = view.jQuery(input);
  /** @param {string} name */
  const option = (name) => field.datepicker('option', name);
  const names = field.datepicker('option', 'all');
  let date;
  try {
    date = parseISO(text, view) ?? datepicker.parseDate(option('dateFormat'), text, names);
  } catch {
    throw badDate(datepicker.formatDate(option('dateFormat'), new view.Date(), names));
  }
  if (date && option('beforeShowDay')?.call(input, date)[0] === false) throw new Error(NOT_OFFERED);
  const before = field.datepicker('getDate');
  field.datepicker('setDate', date);
  // The picker moves a date that is out of range to the nearest end.
  if (date && field.datepicker('getDate').toDateString() !== date.toDateString()) {
    field.datepicker('setDate', before);
    throw new Error(NOT_OFFERED);
  }
  option('onSelect')?.call(input, input.value, field.data('datepicker'));
  fire(input, 'input');
  fire(input, 'change');
}

/** @type {(date: Date) => string[]} A local date in ISO 8601: alone, to the minute and to the second. */
function isoForms(date) {
  const local = new Date(+date - date.getTimezoneOffset() * 60000).toISOString();
  return [10, 16, 19].map((length) => local.slice(0, length));
}

/** @type {(input: any) => Widget | undefined} */
export function flatpickr(input) {
  // The input may be the picker's display-only twin.
  const twin = input.previousElementSibling?._flatpickr;
  const picker = twin?.altInput === input ? twin : input._flatpickr;
  if (!picker) return;
  return {
    standIn: picker.input === input ? picker.altInput ?? input : input,
    read: () => picker.input.value,
    aliases() {
      const dates = picker.selectedDates.map(isoForms);
      const separator = separatorOf(picker);
      const forms = [0, 1, 2].map((form) => dates.map((/** @type {string[]} */ date) => date[form]).join(separator));
      return [...forms, picker.altInput?.value ?? ''];
    },
    async write(text) {
      setFlatpickr(picker, text.trim(), input.ownerDocument.defaultView);
      await settle();
    },
  };
}

/** @type {(input: any) => Widget | undefined} */
export function jqueryDatePicker(input) {
  const view = input.ownerDocument.defaultView;
  if (!input.matches('.hasDatepicker') || !view.jQuery?.datepicker) return;
  return {
    standIn: input,
    aliases() {
      const field = view.jQuery(input);
      try {
        // Unlike getDate, this changes nothing in the picker.
        return isoForms(view.jQuery.datepicker.parseDate(field.datepicker('option', 'dateFormat'), input.value, field.datepicker('option', 'all')));
      } catch {
        return []; // the text is no date
      }
    },
    async write(text) {
      setJQueryUI(input, text.trim(), view);
      await settle();
    },
  };
}
