// The notice that hands a filled form over to the person.
import { recordSentByPerson } from '../lastaction.js';
import { el, listen } from './layer.js';
import { showNotice } from './notice.js';

const MOST_NEEDS = 5;
const LONGEST_BUTTON = 60;

/** @type {AbortController | undefined} */
let watch;

/** @param {Element | undefined} button */
function nameOf(button) {
  const { ariaLabel, innerText, alt, value } = /** @type {Partial<HTMLInputElement>} */ (button ?? {});
  return (innerText?.trim() || ariaLabel || alt || value || '').slice(0, LONGEST_BUTTON);
}

/**
 * @param {string[]} needs
 * @param {string} buttonName
 */
function whatIsLeft(needs, buttonName) {
  const named = needs.slice(0, MOST_NEEDS).map((label) => el('bdi', {}, label));
  const items = needs.length > MOST_NEEDS ? [...named, `${needs.length - MOST_NEEDS} more`] : named;
  const list = items.flatMap((item, i) => [i > 0 && (i === items.length - 1 ? ' and ' : ', '), item]);
  const task = needs.length ? ['Fill in ', ...list] : ['Check it'];
  const ending = buttonName ? ['press ', el('bdi', {}, buttonName)] : ['send it yourself'];
  return el('span', {}, 'Nothing was sent. ', ...task, ', then ', ...ending, '.');
}

/**
 * Shows the notice until the person dismisses it or sends the form.
 * @param {Element} form
 * @param {Element | undefined} button
 * @param {string[]} needs labels of the fields left for the person
 */
export function showPrepared(form, button, needs) {
  watch?.abort();
  const own = (watch = new AbortController());
  const notice = showNotice({ id: 'prepared', title: 'An agent prepared this form', text: whatIsLeft(needs, nameOf(button)) });
  const close = () => {
    own.abort();
    notice.close();
  };

  const sent = () => {
    recordSentByPerson();
    close();
  };

  // A script's form.submit() fires only formdata, which reading the form fires too; leaving the page covers it.
  listen(form, 'submit', sent, own.signal);
  listen(form.ownerDocument.defaultView ?? window, 'pagehide', close, own.signal);
  // A submit button's click may still fail validation, so it waits for the submit event.
  if (button && !button.matches('form :is(button:not([type=button]), [type=submit], [type=image]), [form]')) {
    listen(button, 'click', sent, own.signal);
  }
}
