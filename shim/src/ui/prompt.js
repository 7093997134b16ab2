// The words of the approval panel: what would happen, to what, and with which values.
import { el } from './layer.js';
import { foreign, listValues } from './values.js';

/** @typedef {import('./layer.js').Child} Child */

/**
 * As PromptValue in synth/promptvalues.go.
 * @typedef {object} Value
 * @property {string} label
 * @property {string} value
 * @property {string} [was] before the agent changed it
 * @property {string} [place]
 * @property {number} [element]
 * @property {boolean} [changed]
 * @property {boolean} [secret]
 * @property {boolean} [minor]
 * @property {boolean} [typed]
 */

/**
 * As Prompt in synth/prompt.go.
 * @typedef {object} Prompt
 * @property {string} tool
 * @property {'submit' | 'link' | 'control' | 'request' | 'tool'} kind
 * @property {string} button
 * @property {'deletion' | 'payment' | 'message'} [stake]
 * @property {string} [page]
 * @property {string} [heading]
 * @property {string} [row]
 * @property {string[]} [question]
 * @property {string[]} [selected]
 * @property {number} [selectedCount]
 * @property {string} [amount]
 * @property {boolean} [inDialog]
 * @property {string} [openedBy] the click in a row that came before the dialog
 * @property {number[]} [subject]
 * @property {Value[]} [values]
 * @property {Value[]} [earlier] set by the agent in fields that are no longer shown
 * @property {Value[]} [data]
 * @property {Value[]} [changes] in a document that the page has saved before
 * @property {number} [changeCount]
 * @property {string} [method]
 * @property {string} [destination]
 * @property {boolean} [leavesSite]
 * @property {string} [summary]
 * @property {string} [reason]
 * @property {string} [warning]
 * @property {boolean} [partial]
 * @property {boolean} [repeated]
 * @property {'stopped' | 'passes' | 'guarded'} [simulation]
 * @property {boolean} [rememberable]
 * @property {string} [like]
 */

// So many of a form's other values are enough to tell which record it is.
const MOST_TELLING = 3;
// A form with more values is a page of settings, whose first ones tell nothing.
const MOST_IN_RECORD = 15;
const MOST_UNFOLDED = 8;

const STAKES = { deletion: 'This deletes something', payment: 'This is a payment', message: 'This sends a message' };

const SIMULATIONS = {
  stopped: 'Nothing will be sent, even if you approve. This is what the site would get.',
  guarded: 'The page will react, but nothing that would change the site will be sent.',
  passes: 'The simulation lets this through, so it does reach the site.',
};

/** @type {Record<Prompt['kind'], string>} */
const ASKINGS = {
  submit: 'Let the agent press ', control: 'Let the agent press ', link: 'Let the agent follow ', tool: 'Let the agent run ',
  request: 'Send the change from ',
};

/** @type {(prompt: Prompt) => string} */
export function bannerOf({ stake, simulation }) {
  if (simulation && simulation !== 'passes') return 'Simulation: nothing will be sent';
  return stake ? STAKES[stake] : 'Approval needed';
}

/** @type {(prompt: Prompt) => HTMLElement} The question that the panel asks, as one heading. */
export function askingOf({ kind, button }) {
  if (!button) return el('h2', {}, 'Let the page send this to the site?');
  return el('h2', {}, ASKINGS[kind], el('q', {}, foreign(button)), '?');
}

/** @type {(title: string, ...content: Child[]) => HTMLElement} */
const section = (title, ...content) => el('section', {}, el('h3', {}, foreign(title)), ...content);

/** @type {(title: string, ...content: Child[]) => HTMLElement} */
const folded = (title, ...content) => el('details', {}, el('summary', {}, title), ...content);

/** @type {(prompt: Prompt) => Child} The record, or else the part of the page. */
function subjectOf({ page = '', heading = '', row, openedBy, question = [], selected = [], selectedCount = 0 }) {
  const place = page.includes(heading) ? page : [heading, page].filter(Boolean).join(' \u00b7 ');
  const [name, ...more] = [row, selectedCount && `${selectedCount} selected ${selectedCount > 1 ? 'rows' : 'row'}`, place].filter(Boolean);
  const unnamed = selectedCount - selected.length;
  const rows = [...selected, ...(unnamed ? [`and ${unnamed} more`] : [])];
  return !!name && el('div', 'subject',
    el('strong', {}, foreign(`${name}`)),
    rows.length > 0 && el('ul', { tabIndex: 0 }, ...rows.map((text) => el('li', {}, foreign(text)))),
    more.length > 0 && el('small', {}, 'In ', foreign(place)),
    openedBy && el('small', {}, 'After ', foreign(openedBy)),
    question.length > 0 && el('blockquote', {}, ...question.map((text) => el('p', {}, foreign(text)))));
}

/** @type {(earlier: Value[]) => Child[]} */
function earlierEdits(earlier) {
  const places = [...earlier.map((value) => value.place)].filter((place, i, all) => all.indexOf(place) === i);
  return places.map((place) =>
    section(place ? `Set earlier by the agent, in \u201c${place}\u201d` : 'Set earlier by the agent', listValues(earlier.filter((value) => value.place === place))));
}

/** @type {(prompt: Prompt, isTold: boolean) => Child[]} They are folded away if the agent's own edits tell the story. */
function savedChanges({ changes = [], changeCount = 0 }, isTold) {
  const major = changes.filter((change) => !change.minor);
  const shown = (major.length ? major : changes).slice(0, isTold ? 0 : MOST_UNFOLDED);
  const count = changeCount - shown.length;
  const title = `${count} ${shown.length ? 'more' : count > 1 ? 'changes' : 'change'} in what is saved`;
  return [shown.length > 0 && section('What changes', listValues(shown)), count > 0 && folded(title, listValues(changes.slice(shown.length)))];
}

/**
 * What the person needs in order to answer. The agent's claim comes late, so that it cannot push the facts out of sight.
 * @param {Prompt} prompt
 * @returns {Child[]}
 */
export function detailsOf(prompt) {
  const { values = [], earlier = [], data = [], method, destination, summary } = prompt;
  const set = values.filter((value) => value.changed);
  // A widget's hidden input often only repeats what its field shows.
  const isShown = (/** @type {Value} */ hidden) => set.some(({ value }) => hidden.value && value.includes(hidden.value));
  const alsoSet = data.filter((value) => value.changed && !isShown(value));
  const others = values.filter((value) => !value.changed);
  const isRecord = others.length <= MOST_IN_RECORD;
  const isTelling = (/** @type {Value} */ value) => isRecord && value.typed && value.value.length <= 80;
  const telling = others.length <= MOST_TELLING || prompt.stake === 'message' ? others.slice(0, MOST_UNFOLDED) : others.filter(isTelling).slice(0, MOST_TELLING);
  const rest = others.filter((value) => !telling.includes(value));
  const plainData = data.filter((value) => value.value && !value.secret);
  const onlyDataTells = prompt.kind === 'request' && set.length + earlier.length === 0 && plainData.length > 0;
  const reason = prompt.simulation !== 'stopped' && prompt.reason;
  const address = destination && [{ label: 'Goes to', value: [method, destination].filter(Boolean).join(' ') }];
  return [
    prompt.simulation && el('p', prompt.simulation === 'passes' ? 'warning' : '', SIMULATIONS[prompt.simulation]),
    prompt.warning && el('p', 'warning', prompt.warning),
    prompt.partial && el('p', 'warning', 'This sends too much to check. Only its start is shown here.'),
    prompt.repeated && !prompt.simulation && el('p', 'warning', 'This was already sent once. Approving sends it again.'),
    prompt.leavesSite && el('p', 'warning', 'This goes to another site: ', foreign(destination?.split('/')[2] ?? destination ?? '')),
    prompt.amount && el('p', 'amount', foreign(prompt.amount)),
    subjectOf(prompt),
    set.length > 0 && section('Set by the agent', listValues(set)),
    alsoSet.length > 0 && section('Also changed, out of sight', listValues(alsoSet)),
    ...earlierEdits(earlier),
    telling.length > 0 && section(set.length ? 'Unchanged' : 'Sent with it', listValues(telling)),
    onlyDataTells && section('The page sends', listValues(plainData.slice(0, MOST_UNFOLDED))),
    ...savedChanges(prompt, set.length + earlier.length > 0 && prompt.stake !== 'deletion'),
    summary && el('div', 'claim', el('small', {}, 'The agent claims (not verified)'), el('p', {}, foreign(summary))),
    rest.length > 0 && folded(`${rest.length} more unchanged`, listValues(rest)),
    folded('Technical details', listValues([...(address || []), { label: 'Tool', value: prompt.tool }, ...data]), reason && el('small', {}, reason)),
  ];
}
