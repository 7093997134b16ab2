// The words of the approval panel: what would happen, and with which values.
import { el } from './layer.js';

/**
 * @typedef {object} Value
 * @property {string} label
 * @property {string} value
 * @property {boolean} [changed] set by the agent
 * @property {boolean} [secret]
 */

/**
 * @typedef {object} Prompt
 * @property {string} tool
 * @property {'submit' | 'link' | 'control' | 'request' | 'tool'} kind
 * @property {string} button
 * @property {string} [method]
 * @property {string} [destination]
 * @property {boolean} [leavesSite]
 * @property {string} [row]
 * @property {Value[]} [values]
 * @property {string} [summary] the agent's own claim
 * @property {string} [reason]
 * @property {boolean} [repeated] the same was already sent once
 * @property {boolean} [rememberable] the person may allow this control for the visit
 */

const MOST_UNFOLDED = 6;

/** @type {Partial<Record<Prompt['kind'], string>>} */
const VERBS = { link: 'follow', request: 'send a request from', tool: 'run' };

/**
 * Text that is not ours. It cannot reorder its neighbours, and a character that would reverse it shows instead.
 * @param {string} text
 */
const foreign = (text) => el('bdi', {}, text.replace(/[\u202d\u202e]/g, '\ufffd'));

/**
 * @param {Omit<Value, 'changed'>} entry
 * @returns {HTMLElement[]}
 */
function describeValue({ label, value, secret }) {
  const lines = value.split('\n').length;
  const long = !secret && (lines > 3 || value.length > 200);
  return [
    el('dt', long ? 'wide' : {}, foreign(label), long && ` (${value.length} characters)`),
    el(
      'dd',
      long ? { className: 'long', tabIndex: 0 } : {},
      value ? foreign(secret ? '\u2022'.repeat(8) : value) : el('small', {}, 'empty'),
    ),
  ];
}

/**
 * @param {Value[]} values
 * @param {string} title
 * @param {boolean} open
 */
const describeValues = (values, title, open) =>
  values.length > 0 &&
  el('details', { open }, el('summary', {}, `${title} (${values.length})`), el('dl', 'values', ...values.flatMap(describeValue)));

/**
 * The question that the panel asks, as one heading.
 * @param {Prompt} prompt
 */
export const askingOf = ({ kind, button }) =>
  el('h2', {}, `Let the agent ${VERBS[kind] ?? 'press'} `, button ? el('q', {}, foreign(button)) : 'an unnamed control', '?');

/**
 * What the person needs in order to answer. The agent's claim comes last, so that it cannot push the facts out of sight.
 * @param {Prompt} prompt
 * @returns {import('./layer.js').Child[]}
 */
export function detailsOf({ method, destination, leavesSite, row, values = [], summary, reason, repeated }) {
  const changed = values.filter((value) => value.changed);
  const rest = values.filter((value) => !value.changed);
  const facts = [
    ['Row', row],
    ['Goes to', destination && (method ? method + ' ' : '') + destination],
  ];
  return [
    repeated && el('p', 'warning', 'This was already sent once. Approving sends it again.'),
    leavesSite && el('p', 'warning', 'This goes to another site.'),
    (row || destination) && el('dl', {}, ...facts.flatMap(([label = '', value]) => (value ? describeValue({ label, value }) : []))),
    describeValues(changed, 'Set by the agent', true),
    describeValues(rest, changed.length ? 'Unchanged' : 'Values', rest.length <= MOST_UNFOLDED),
    summary && el('div', 'claim', el('small', {}, 'The agent claims (not verified)'), el('p', {}, foreign(summary))),
    reason && el('small', {}, reason),
  ];
}
