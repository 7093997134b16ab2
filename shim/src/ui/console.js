// The console: a person calls any tool from a form, just as an agent would.
import { editArguments } from './arguments.js';
import { hintTags } from './catalog.js';
import { el } from './layer.js';
import { recall, remember } from './memory.js';
import { resultHeading, showResult } from './result.js';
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
  let latestCall = 0;

  const steps = el('div', 'steps');
  const picker = el('select', { ariaLabel: 'Tool', className: 'picker', onchange: () => showForm({}) });
  const fields = el('div', 'stack');
  const problem = el('p', { className: 'problem', role: 'alert' });
  const form = el('form', 'stack', picker, fields, problem, el('button', 'primary', 'Run'));
  const outcome = el('div', { className: 'stack', role: 'status' });
  const details = el('div', 'stack');
  const output = el('section', { className: 'output stack', ariaLabel: 'Result', tabIndex: 0, hidden: true }, outcome, details);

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
    const call = ++latestCall;
    /** @param {string} status @param {unknown} [message] */
    const report = (status, message) => {
      if (!cause) remember({ call: { tool: name, status } });
      outcome.replaceChildren(el('div', 'stack', cause, resultHeading(name, status), typeof message === 'string' && el('p', { dir: 'auto' }, message)));
    };
    output.hidden = false;
    report('running');
    details.replaceChildren();

    const result = await view.executeTool(name, args).catch((error) => ({ status: 'unknown', message: String(error) }));
    if (call !== latestCall) return;
    report(result?.status ?? 'done', result?.message);
    details.replaceChildren(
      ...showResult(result, {
        next: (cursor) => run(name, { ...args, cursor }),
        ref(ref, role, tool) {
          chosenRef = ref;
          choose(tools.find(({ name }) => name === tool)?.name ?? toolForRole(role));
        },
      }),
    );
    output.scrollTop = 0;
    output.scrollIntoView({ block: 'nearest' });
    if (result?.status === 'invalid' && name === picker.value) editor.focus(result.field);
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
    page: el('div', 'page console', el('div', 'request stack', steps, form), output),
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
      const { call } = recall();
      if (!call) return;
      remember({ call: undefined });
      run(OVERVIEW, {}, el('div', 'earlier line', resultHeading(call.tool, call.status), el('small', {}, 'on the last page')));
    },
  };
}
