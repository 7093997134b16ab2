// The drawer's Task tab: the steps as they are recorded, and then the tool, to adjust, try and copy.
import { failure, host } from '../host.js';
import { el } from '../ui/layer.js';
import { createOutput } from '../ui/output.js';
import { current, discard, listeners, tell, update } from './recorder.js';
import { resume, start, stop } from './watch.js';

/** @typedef {import('./recorder.js').Draft} Draft */
/** @typedef {import('./recorder.js').Param} Param */

/** @type {Record<string, string>} */
const MODES = { required: 'Required', optional: 'Optional', fixed: 'Always this value', dropped: 'Leave out' };
const GAP = 'Something that you did could not be recorded, because the proxy did not answer. Check the steps.';

/** @type {(name?: string) => HTMLElement | undefined} */
const chip = (name) => (name ? el('code', 'chip', name) : undefined);

/** @type {(title: string, ...children: (HTMLElement | undefined)[]) => HTMLElement} */
const section = (title, ...children) => el('section', 'stack part', el('h3', {}, title), ...children);

/** @type {(line: import('./recorder.js').Line, remove?: () => void) => HTMLElement} */
function showLine({ verb, words, row, value }, remove) {
  const text = el('span', {}, el('b', {}, verb), ' ', el('bdi', {}, words), row && words && ' for', ' ', chip(row), value && ' to ', chip(value));
  return el('li', {}, text, remove && el('button', { className: 'remove', ariaLabel: `Remove: ${verb} ${words}`, onclick: remove }, '\u00d7'));
}

/** @type {(param: Param) => HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} */
function valueControl({ type, value, isMasked, enum: options }) {
  const choices = type === 'boolean' ? ['true', 'false'] : type !== 'array' && options;
  if (choices) return el('select', {}, ...choices.map((choice) => el('option', { selected: choice === value }, choice)));
  return el('textarea', { rows: 1, value, dir: 'auto', placeholder: isMasked ? 'Not recorded: it looked like a secret' : '' });
}

/** @type {(text: string, near: HTMLElement) => Promise<unknown>} */
async function copy(text, near) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // A page on plain HTTP has no clipboard object.
  const box = el('textarea', { value: text });
  near.after(box);
  box.select();
  document.execCommand('copy');
  box.remove();
  near.focus();
}

export class Editor {
  /** @type {Record<string, () => string>} Reads each parameter's value, by its ID. */
  #values = {};
  #lines = el('ol', 'recorded');
  #notes = el('div', { className: 'stack', role: 'status' });
  #yaml = el('pre', { tabIndex: 0, ariaLabel: 'YAML' });
  #body = el('div', 'stack');
  #output = createOutput('Task');
  page = el('div', 'page task', this.#body);

  /** @param {() => void} onChange is called when recording starts or stops, or the tool is discarded */
  constructor(onChange) {
    this.onChange = onChange;
    listeners.push(() => this.#showSteps());
    resume(host);
    this.#draw();
    this.#output.resume();
  }

  get isRecording() {
    return !!current()?.isOn;
  }

  get hasTask() {
    return !!current();
  }

  toggle() {
    if (this.isRecording) stop();
    else start();
    this.#output.element.hidden = true;
    this.#draw();
    this.onChange();
  }

  #draw() {
    const draft = current()?.draft;
    this.#values = {};
    if (this.isRecording) {
      const banner = el('div', 'banner', el('b', {}, 'Do the job on the page.'),
        el('small', {}, 'What you type becomes a parameter. Passwords and tokens are never recorded. Press Stop when it is done.'));
      this.#body.replaceChildren(banner, this.#lines, this.#notes);
    } else if (draft?.lines) {
      this.#body.replaceChildren(...this.#tool(draft));
    } else {
      this.#body.replaceChildren(el('p', 'empty', 'Nothing was recorded. Press Record, and do a job on the page.'), this.#notes);
    }
    this.#showSteps();
  }

  /** @param {Draft} draft */
  #tool(draft) {
    const name = el('input', { className: 'name', ariaLabel: 'Tool name', value: draft.name, spellcheck: false });
    const description = el('textarea', { rows: 1, ariaLabel: 'Description', value: draft.description, dir: 'auto' });
    name.oninput = () => this.#edit((edits) => (edits.name = name.value));
    name.onchange = () => (name.value = current()?.draft?.name ?? '');
    description.oninput = () => this.#edit((edits) => (edits.description = description.value));
    const params = draft.params?.length ? section('Parameters', ...draft.params.map((param) => this.#param(param))) : el('div');
    const hint = el('small', {}, 'Put this in the policy file, and pass the file with --policy. Agents then get the tool on every page.');
    return [el('div', 'stack part', name, description), params, section('Steps', this.#lines), this.#notes, this.#buttons(), this.#output.element, section('Policy', this.#yaml, hint)];
  }

  /** @param {Param} param */
  #param(param) {
    const name = el('input', { ariaLabel: `Name of ${param.label}`, value: param.name, spellcheck: false });
    const modes = param.modes.map((value) => el('option', { value, selected: value === param.mode }, MODES[value]));
    const mode = el('select', { ariaLabel: `Use of ${param.label}` }, ...modes);
    const value = Object.assign(valueControl(param), { ariaLabel: `Value of ${param.label}` });
    const card = el('div', `param ${param.mode}`, name, mode, value);
    /** @param {object} change */
    const edit = (change) => this.#edit(({ params }) => (params[param.id] = { ...params[param.id], ...change }));
    name.oninput = () => edit({ name: name.value });
    name.onchange = () => (name.value = current()?.draft?.params?.find(({ id }) => id === param.id)?.name ?? '');
    mode.oninput = () => {
      card.className = `param ${mode.value}`;
      edit({ mode: mode.value });
    };
    // A secret that is typed for a try goes no further than the try.
    value.oninput = () => param.isMasked || edit({ value: value.value });
    this.#values[param.id] = () => value.value;
    return card;
  }

  #buttons() {
    const copier = el('button', {}, 'Copy YAML');
    copier.onclick = async () => {
      copier.textContent = await copy(this.#yaml.textContent ?? '', copier).then(() => 'Copied', () => 'Select it below');
      copier.onblur = () => (copier.textContent = 'Copy YAML');
    };
    const onDiscard = () => {
      discard();
      this.onChange();
    };
    return el('div', 'buttons', el('button', { className: 'primary', onclick: () => this.#try() }, 'Try it'), copier, el('button', { className: 'quiet', onclick: onDiscard }, 'Discard'));
  }

  /** @param {(edits: import('./recorder.js').Edits) => unknown} change */
  #edit(change) {
    const edits = current()?.edits;
    if (!edits) return;
    change(edits);
    update({ edits });
    tell({ kind: 'edit' });
    this.#showSteps();
  }

  /** Draws what follows from the recording and the edits, and leaves the fields, and the focus in them, as they are. */
  #showSteps() {
    const { draft, hasGap } = current() ?? {};
    /** @param {number} id */
    const remover = (id) => () => {
      this.#edit(({ removed }) => removed.push(id));
      this.#draw();
      this.page.focus();
    };
    this.#lines.replaceChildren(...(draft?.lines ?? []).map((line) => showLine(line, remover(line.id))));
    const notes = [...(draft?.notes ?? []), hasGap && GAP, draft?.problem].filter((note) => typeof note === 'string');
    this.#notes.replaceChildren(...notes.map((note) => el('small', 'problem', note)));
    this.#yaml.textContent = draft?.yaml ?? '';
    if (this.isRecording) this.page.scrollTop = this.page.scrollHeight;
  }

  #try() {
    const values = Object.fromEntries(Object.entries(this.#values).map(([id, read]) => [id, read()]));
    const reply = tell({ kind: 'try', values });
    const name = current()?.draft?.name ?? '', steps = reply?.recorded?.steps;
    const tool = { name, description: '', module: 'steps', steps };
    this.#output.show(name, async () => (steps ? host.execute(tool, {}) : reply?.result ?? failure('unavailable', 'The proxy did not answer.')));
  }
}
