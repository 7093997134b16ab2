// The list of what the person has allowed in this tab, from which each entry can be taken back.
import { session } from '../host.js';
import { el } from './layer.js';
import { showNotice } from './notice.js';

/** @type {(allowance: Allowance) => void} */
function takeBack({ key }) {
  session('allowances', allowances().filter((other) => other.key !== key));
  showList();
}

/** @type {() => Allowance[]} */
const allowances = () => session('allowances') ?? [];

/** @param {Allowance} allowance */
function entryOf(allowance) {
  const entry = el('span', {}, el('bdi', {}, allowance.label), el('br'), el('button', { onclick: () => takeBack(allowance) }, 'Take back'));
  Object.assign(entry.style, { display: 'block', marginTop: '12px', overflowWrap: 'anywhere' });
  if (!allowance.rule) return entry;
  const rule = el('code', { hidden: true }, allowance.rule);
  Object.assign(rule.style, { whiteSpace: 'pre-wrap', userSelect: 'all', fontSize: '12px' });
  entry.append(el('button', { onclick: () => (rule.hidden = !rule.hidden) }, 'Rule for the operator'), el('br'), rule);
  return entry;
}

function showList() {
  const list = el('span', {}, ...allowances().map(entryOf));
  Object.assign(list.style, { display: 'block', maxHeight: '50vh', overflow: 'auto' });
  const notice = showNotice({ id: 'allowed', title: 'Allowed until this tab is closed', text: list, actions: [{ label: 'Done', run: showAllowed }] });
  if (!list.firstChild) notice.close();
}

/** Says that something is allowed without a question, and offers the list. */
export function showAllowed() {
  const { length } = allowances();
  const text = `The agent may send ${length === 1 ? 'one kind' : `${length} kinds`} of request without asking.`;
  showNotice({ id: 'allowed', text, lasting: true, actions: [{ label: 'Review', run: showList }] });
}
