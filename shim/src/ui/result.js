// A tool's result, laid out for a person.
import { jsonBlock, statusTag } from './catalog.js';
import { el } from './layer.js';

/**
 * @typedef {object} Follow what a click inside a result does
 * @property {(ref: string, role: string) => void} ref role is the target's own, or the name of the list it is in
 * @property {(cursor: string) => void} next
 */

const TITLE_KEYS = ['name', 'title', 'label', 'text'];

/** @param {unknown} value */
const isObject = (value) => typeof value === 'object' && value !== null;

/**
 * @param {string} key
 * @param {any} value
 * @param {Follow} follow
 * @returns {HTMLElement}
 */
function showValue(key, value, follow) {
  if (Array.isArray(value)) {
    if (!value.length) return el('small', {}, 'none');
    return el('ul', value.some(isObject) ? 'items' : 'words', ...value.map((item) => el('li', {}, showValue(key, item, follow))));
  }
  if (isObject(value)) return showRecord(key, value, follow);
  if (key === 'next') return el('button', { className: 'ref', onclick: () => follow.next(value) }, 'Get the next part');
  return el('bdi', {}, String(value));
}

/**
 * @param {[string, unknown][]} entries
 * @param {Follow} follow
 */
const showEntries = (entries, follow) =>
  el(
    'dl',
    {},
    ...entries.flatMap(([key, value]) => {
      const width = isObject(value) || String(value).length > 120 ? 'wide' : '';
      return [el('dt', width, el('bdi', {}, key)), el('dd', width, showValue(key, value, follow))];
    }),
  );

/**
 * An object: its ref, name and role on one line, and the rest below.
 * @param {string} key
 * @param {Record<string, any>} record
 * @param {Follow} follow
 */
function showRecord(key, { ref, ...record }, follow) {
  if (typeof ref !== 'string') return showEntries(Object.entries(record), follow);
  const titleKey = TITLE_KEYS.find((name) => typeof record[name] === 'string' && record[name].length <= 120);
  const rest = Object.entries(record).filter(([name]) => name !== titleKey && name !== 'role');
  const button = el('button', { className: 'ref', title: 'Use in the next call', onclick: () => follow.ref(ref, record.role ?? key) }, ref);
  return el(
    'div',
    {},
    el('div', 'line', button, titleKey && el('bdi', {}, record[titleKey]), record.role && el('small', {}, record.role)),
    rest.length > 0 && showEntries(rest, follow),
  );
}

/**
 * The line that heads a result.
 * @param {string} tool
 * @param {string} status
 */
export const resultHeading = (tool, status) => el('div', 'line', el('code', {}, tool), statusTag(status));

/**
 * @param {any} result whatever the tool returned: a site's own tool may return anything
 * @param {Follow} follow
 * @returns {HTMLElement[]}
 */
export function showResult(result, follow) {
  const isRecord = isObject(result) && !Array.isArray(result);
  const shown = isRecord ? Object.entries(result).filter(([key]) => !/^(status|message|isError)$/.test(key)) : [];
  return [
    showValue('', isRecord ? Object.fromEntries(shown) : result, follow),
    el('details', {}, el('summary', {}, 'JSON, as an agent gets it'), jsonBlock(result)),
  ];
}
