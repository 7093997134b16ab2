// Keeps the values of plainly secret fields in the browser. The engine redacts the rest.
import { host, session } from './host.js';

const MASK = '[redacted]';
// Anything shorter would turn up in ordinary words, and masking those would give it away.
const SHORTEST = 4;

/**
 * Reports whether a field is, was, has replaced or is drawn as a password field.
 * @param {any} field
 */
export function wasPassword(field) {
  if (field.type === 'password' || host.passwords.has(field)) return true;
  if (/^(text|tel|number)$/.test(field.type) && /disc|circle|square/.test(getComputedStyle(field).getPropertyValue('-webkit-text-security'))) return true;
  return field.type === 'text' && [...host.passwords].some((old) =>
    (old.value && old.value === field.value) || (old.name && old.name === field.name) || (old.id && old.id === field.id));
}

/** @param {any} field */
export function isWithheld(field) {
  if (/^(hidden|submit|button|image|reset|checkbox|radio)$/.test(field.type)) return false;
  return field.type === 'file' || /(^|\s)(cc-|one-time-code)/i.test(field.getAttribute('autocomplete')) ||
    !!host.manifest?.secret?.includes(field.name) || wasPassword(field);
}

/** @returns {string[]} The passwords that a GET form has put in this page's address, or in that of the page before. */
function passwordsInAddress() {
  return [location.search, document.referrer.replace(/^[^?]*/, '')]
    .flatMap((query) => query.slice(1).split('&'))
    .flatMap((pair) => {
      const [name, value] = [...new URLSearchParams(pair)][0] ?? [];
      // The text as sent is needed too, for a page in a legacy charset.
      return name && session('secret:' + name) ? [value, pair.slice(pair.indexOf('=') + 1)] : [];
    });
}

/**
 * Returns what masks these values in a text, as they are and as pages encode them.
 * @param {string[]} values
 * @returns {(text: string) => string}
 */
export function maskerOf(values) {
  const forms = [...values, ...passwordsInAddress(), ...[...host.passwords].map((field) => field.value)]
    .filter((value) => value.length >= SHORTEST)
    .flatMap((value) => {
      const bytes = String.fromCharCode(...new TextEncoder().encode(value.slice(0, 4096)));
      const inForm = String(new URLSearchParams([['', value]])).slice(1);
      return [value, bytes, inForm, inForm.replace(/\+/g, '%20'), encodeURIComponent(value.toWellFormed()),
        btoa(bytes).replace(/=+$/, ''), host.stringify(value).slice(1, -1)];
    })
    .sort((a, b) => b.length - a.length)
    .map((form) => /^[\d -]{12,}$/.test(form)
      ? [...form.replace(/\D/g, '')].join('[ -]?')
      : form.replace(/[^\w\s]/g, (character) => (character < '\x7f' ? '\\' : '') + character));
  const pattern = new RegExp(forms.join('|'), 'g');
  return (text) => (forms.length ? text.replace(pattern, MASK) : text);
}
