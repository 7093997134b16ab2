// Makes up for what the boot script of protocol 1 lacks, in a page that was loaded before an upgrade.

const DISPLAY_TOOL = /^(set_display|arrange_page|revert_display|reset_display)$/;

/**
 * @param {Host} host
 * @param {Host['execute']} execute
 */
export function completeHost(host, execute) {
  if (host.past) return;
  const fields = /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll('input,textarea'));
  const edited = new host.builtins.Set([...fields].filter((field) => field.value !== field.defaultValue));
  // Nobody saw what the page did before, so its script controls ask beforehand.
  host.past = { sent: [], edited, workers: new WeakMap(), wasUsed: true, isUnguarded: true };
  host.listening = { pointer: new WeakSet(), scroll: new WeakSet() };
  host.builtinTools = [];
  host.execute = execute;
}

/**
 * Returns the folder whose call.js carries out a tool. That boot script does not say.
 * @type {(tool: ToolDefinition & Partial<PageTool>) => string | undefined}
 */
export const moduleOf = (tool) => tool.module ?? (DISPLAY_TOOL.test(tool.name) && !tool.execute ? 'display' : undefined);
