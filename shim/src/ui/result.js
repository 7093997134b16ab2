// A tool's result, laid out for a person.
import { jsonBlock, statusTag } from './catalog.js';
import { el } from './layer.js';

/**
 * @typedef {object} Follow what a click inside a result does
 * @property {(ref: string, role: string, tool?: string) => void} ref role is the target's own, or the name of the list it is in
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
  return key === 'text' || key === 'view' ? showText(String(value), follow) : el('bdi', {}, String(value));
}

/**
 * @param {string} ref
 * @param {() => void} onclick
 */
const refButton = (ref, onclick) => el('button', { className: 'ref', title: 'Use in the next call', onclick }, ref);

/**
 * Markdown as it is, but with a button for the ref in each [role: label](ref).
 * @param {string} text
 * @param {Follow} follow
 */
function showText(text, follow) {
  const parts = text.split(/(?<=\])\(([a-z]+\d+)\)/);
  /** @param {string} before */
  const roleIn = (before) => /^\[(\w+):/.exec(before.slice(before.lastIndexOf('[')))?.[1] ?? 'link';
  return el('bdi', {}, ...parts.map((part, i) => (i % 2 ? refButton(part, () => follow.ref(part, roleIn(parts[i - 1]))) : part)));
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
      const width = (isObject(value) && Object.keys(Object(value)).length > 0) || String(value).length > 120 ? 'wide' : '';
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
  const rest = Object.entries(record).filter(([name, value]) => value !== '' && ![titleKey, 'role', 'level'].includes(name));
  const kind = record.level ? `level ${record.level}` : record.role;
  const button = refButton(ref, () => follow.ref(ref, record.role ?? key, record.tool));
  return el(
    'div',
    {},
    el('div', 'line', button, titleKey && el('bdi', {}, record[titleKey]), kind && el('small', {}, kind)),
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
