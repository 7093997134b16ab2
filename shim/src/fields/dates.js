// Sets date pickers through their own API. A date may be ISO 8601 or in the picker's format.

import { fire, settle } from './gestures.js';
import { flatpickrOf } from './read.js';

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

/**
 * @param {any} picker
 * @param {string} text
 * @param {any} view
 */
function setFlatpickr(picker, text, view) {
  if (!text) return picker.clear();
  const { dateFormat, altFormat, mode, conjunction } = picker.config;
  const parts = mode === 'single' ? [text] : text.split(mode === 'range' ? picker.l10n.rangeSeparator : conjunction);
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

/**
 * @param {HTMLInputElement} input
 * @param {string} text Empty clears the date.
 * @returns {Promise<void>}
 */
export async function pickDate(input, text) {
  const picker = flatpickrOf(input);
  const view = input.ownerDocument.defaultView;
  if (picker) setFlatpickr(picker, text.trim(), view);
  else setJQueryUI(input, text.trim(), view);
  await settle();
}
