// The console: a person calls any tool from a form, just as an agent would.
import { editArguments } from './arguments.js';
import { hintTags } from './catalog.js';
import { el } from './layer.js';
import { createOutput } from './output.js';
import { firstSteps, toolForRole } from './suggest.js';

/** @typedef {import('./drawer.js').Tool} Tool */

const OVERVIEW = 'get_page_context';

/**
 * @typedef {object} Console
 * @property {HTMLElement} page
 * @property {(tools: Tool[]) => void} setTools
 * @property {(name: string) => void} choose
 * @property {() => void} resume shows where the last page's call led
 */

/**
 * @param {import('./drawer.js').View} view
 * @returns {Console}
 */
export function createConsole(view) {
  /** @type {Tool[]} */
  let tools = [];
  let editor = editArguments(undefined, {});
  let shownTool = '';
  let chosenRef = '';

  const steps = el('div', 'steps');
  const picker = el('select', { ariaLabel: 'Tool', className: 'picker', onchange: () => showForm({}) });
  const fields = el('div', 'stack');
  const problem = el('p', { className: 'problem', role: 'alert' });
  const form = el('form', 'stack', picker, fields, problem, el('button', 'primary', 'Run'));
  const output = createOutput('Console');

  const chosenTool = () => tools.find(({ name }) => name === picker.value);

  /** @param {Record<string, unknown>} initial */
  function showForm(initial) {
    const tool = chosenTool();
    shownTool = JSON.stringify(tool);
    editor = editArguments(tool?.inputSchema, { ref: chosenRef, ...initial });
    problem.textContent = '';
    fields.replaceChildren(el('p', 'about', el('bdi', {}, tool?.description), ' ', tool && hintTags(tool)), ...editor.fields);
  }

  /**
   * @param {string} name
   * @param {Record<string, unknown>} [initial]
   */
  function choose(name, initial = {}) {
    picker.value = name;
    showForm(initial);
    const inputs = /** @type {HTMLInputElement[]} */ ([...fields.querySelectorAll('textarea, input, select'), form.lastChild]);
    form.scrollIntoView({ block: 'nearest' });
    inputs.find((input) => !input.value)?.focus();
  }

  /**
   * @param {string} name
   * @param {Record<string, unknown>} args
   * @param {HTMLElement} [cause] the earlier call that led to this one
   */
  async function run(name, args, cause) {
    const next = (/** @type {string} */ cursor) => run(name, { ...args, cursor });
    const result = await output.show(name, () => view.executeTool(name, args), { ref: chooseRef, next }, cause);
    if (result?.status === 'invalid' && name === picker.value) editor.focus(result.field);
  }

  /** @type {import('./result.js').Follow['ref']} */
  function chooseRef(ref, role, tool) {
    chosenRef = ref;
    choose(tools.find(({ name }) => name === tool)?.name ?? toolForRole(role));
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    problem.textContent = '';
    try {
      run(picker.value, editor.read());
    } catch (error) {
      problem.textContent = /** @type {Error} */ (error).message;
    }
  };

  /** @param {import('./suggest.js').Step} step */
  function stepButton({ label, tool, initial, runs }) {
    const onclick = () => {
      if (!runs) return choose(tool, initial);
      picker.value = tool;
      showForm({});
      run(tool, {});
    };
    return el('button', { onclick }, el('span', {}, label), el('code', {}, tool));
  }

  return {
    page: el('div', 'page console', el('div', 'request stack', steps, form), output.element),
    choose,
    setTools(latest) {
      const chosen = picker.value;
      tools = latest;
      steps.replaceChildren(el('small', {}, 'Play the agent. Try one of these, or pick any tool.'), ...firstSteps(tools).map(stepButton));
      picker.replaceChildren(...tools.map(({ name }) => el('option', { selected: name === chosen }, name)));
      // What the person has typed stays, unless their tool itself changed.
      if (JSON.stringify(chosenTool()) !== shownTool) showForm({});
    },
    resume() {
      output.resume({ ref: chooseRef, next: (cursor) => run(OVERVIEW, { cursor }) }, (cause) => run(OVERVIEW, {}, cause));
    },
  };
}
