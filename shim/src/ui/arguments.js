// A tool's JSON Schema as form fields, and those fields back as arguments.
import { el } from './layer.js';

/**
 * @typedef {object} Editor
 * @property {HTMLElement} control
 * @property {() => unknown} read undefined when left empty; throws if it cannot be read
 */

/** @typedef {Record<string, any>} Schema */

/**
 * The values that a schema allows, if it lists them.
 * @param {Schema} schema
 * @returns {{value: unknown, label: string}[] | undefined}
 */
function choicesOf(schema) {
  const values = schema.type === 'boolean' ? [true, false] : schema.enum;
  if (values) return values.map((/** @type {unknown} */ value) => ({ value, label: String(value) }));
  /** @type {Schema[] | undefined} */
  const branches = schema.oneOf ?? schema.anyOf;
  if (!branches?.every((branch) => 'const' in branch)) return undefined;
  return branches.map((branch) => ({ value: branch.const, label: branch.title ?? String(branch.const) }));
}

/**
 * @param {{value: unknown, label: string}[]} choices
 * @param {unknown} initial
 * @returns {Editor}
 */
function chooseOne(choices, initial) {
  const options = choices.map(({ value, label }) => el('option', { selected: value === initial }, label));
  const control = el('select', {}, el('option', { value: '' }, '(leave out)'), ...options);
  return { control, read: () => choices[control.selectedIndex - 1]?.value };
}

/**
 * @param {{value: unknown, label: string}[]} choices
 * @returns {Editor}
 */
function chooseMany(choices) {
  const boxes = choices.map(() => el('input', { type: 'checkbox' }));
  const labels = choices.map(({ label }, i) => el('label', {}, boxes[i], el('bdi', {}, label)));
  return {
    control: el('div', { className: 'choices', role: 'group' }, ...labels),
    read() {
      const ticked = choices.filter((_, i) => boxes[i].checked).map(({ value }) => value);
      return ticked.length ? ticked : undefined;
    },
  };
}

/**
 * Text stays text, unless the schema also allows a boolean or a list and the text spells one.
 * @param {string} text
 * @param {unknown} types
 */
function typedValue(text, types) {
  const spelt = /^(true|false)$/.test(text) ? 'boolean' : /^\[\s*".*"\s*\]$/s.test(text) && 'array';
  return Array.isArray(types) && types.includes(spelt) ? JSON.parse(text) : text;
}

/**
 * Bounds and patterns are left to the tool, so that the console shows the answer that an agent would get.
 * @param {Schema} schema
 * @param {unknown} initial
 * @returns {Editor}
 */
function editorFor(schema, initial) {
  const choices = choicesOf(schema);
  if (choices) return chooseOne(choices, initial);
  const itemChoices = schema.type === 'array' && choicesOf(schema.items ?? {});
  if (itemChoices) return chooseMany(itemChoices);

  if (schema.type === 'number' || schema.type === 'integer') {
    const control = el('input', { type: 'number', step: 'any' });
    return { control, read: () => (control.value ? control.valueAsNumber : undefined) };
  }

  const isJSON = schema.type === 'object' || schema.type === 'array';
  const control = el('textarea', { rows: 1, spellcheck: false, value: String(initial ?? '') });
  if (isJSON) {
    Object.assign(control, { className: 'json', placeholder: schema.type === 'array' ? '["value"]' : '{"name": "value"}' });
    return { control, read: () => (control.value.trim() ? JSON.parse(control.value) : undefined) };
  }
  control.dir = 'auto';
  control.placeholder = schema.format ?? '';
  control.onkeydown = (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    control.form?.requestSubmit();
  };
  return { control, read: () => (control.value ? typedValue(control.value, schema.type) : undefined) };
}

/**
 * @param {Schema | undefined} schema a tool's input schema
 * @param {Record<string, unknown>} initial values to start from
 * @returns {{fields: HTMLElement[], focus(name: string): void, read(): Record<string, unknown>}}
 *   read throws an Error that names a field with bad JSON
 */
export function editArguments(schema, initial) {
  const editors = Object.entries(schema?.properties ?? {}).map(([name, property], i) => {
    const { control, read } = editorFor(property, initial[name]);
    const required = Boolean(schema?.required?.includes(name));
    const help = property.description ?? property.title;
    Object.assign(control, { id: `argument-${i}`, ariaLabel: name });
    if (required && !control.role) control.ariaRequired = 'true';
    if (help) control.setAttribute('aria-describedby', `help-${i}`);
    const field = el(
      'div',
      'field',
      el('label', { htmlFor: control.id }, el('code', {}, name), required && el('small', {}, ' required')),
      control,
      help && el('small', { id: `help-${i}`, dir: 'auto' }, help),
    );
    return { name, field, control, read };
  });

  return {
    fields: editors.map(({ field }) => field),
    focus: (wanted) => editors.find(({ name }) => name === wanted)?.control.focus(),
    read() {
      const entries = editors.map(({ name, control, read }) => {
        try {
          return [name, read()];
        } catch (cause) {
          control.focus();
          throw new Error(`${name} is not valid JSON. Put names and text in double quotes.`, { cause });
        }
      });
      return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
    },
  };
}
