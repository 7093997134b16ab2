// What the console proposes to call next, judged from the tools' shapes alone.

/**
 * @typedef {object} Step
 * @property {string} label
 * @property {string} tool
 * @property {Record<string, unknown>} [initial] arguments to start from
 * @property {boolean} [runs] it needs no arguments, so it runs at once
 */

/**
 * Up to three calls that show a newcomer reading, searching and approving.
 * @param {import('./drawer.js').Tool[]} tools
 * @returns {Step[]}
 */
export function firstSteps(tools) {
  /** @param {RegExp} pattern */
  const named = (pattern) => tools.find(({ name }) => pattern.test(name));
  const overview = named(/^get_page_context$/);
  const search = named(/^search/) ?? named(/^find_on_page$/);
  const forms = tools.filter((tool) => tool.inputSchema?.properties?.submit?.enum);
  const form = forms.find((tool) => tool.annotations?.consequentialHint) ?? forms[0];

  /** @type {Step[]} */
  const steps = [];
  if (overview) steps.push({ label: 'See the page', tool: overview.name, runs: true });
  if (search) steps.push({ label: 'Search', tool: search.name });
  if (form) steps.push({ label: 'Send a form', tool: form.name, initial: { submit: form.inputSchema.properties.submit.enum[0] } });
  return steps;
}

/**
 * The primitive that most often follows a ref.
 * @param {string} role the target's role, or the name of the list that held it
 */
export function toolForRole(role) {
  if (/^(link|button|tab|menuitem|actions|buttons)$/.test(role)) return 'activate_target';
  if (/box$|^(radio|switch|slider|spinbutton|fields?)$/.test(role)) return 'set_field';
  return 'read_target';
}
