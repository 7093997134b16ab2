/* exported checkTool, createFallback */
/* global definitionOf */

/**
 * @param {PageTool} tool
 * @param {boolean} [isTaken] its name is in use
 */
function checkTool({ name = '', description, execute }, isTaken) {
  if (typeof execute !== 'function') throw new TypeError('A tool needs execute().');
  if (isTaken || !description || !/^[\w.-]{1,128}$/.test(name)) {
    throw new DOMException('A tool needs a description and a valid, unused name.', 'InvalidStateError');
  }
}

/**
 * Returns a stand-in for document.modelContext, for browsers and origins that have none.
 * @param {Host} host
 * @param {() => Promise<unknown>} beforeListing
 * @returns {any}
 */
function createFallback(host, beforeListing) {
  /** @type {Map<string, PageTool>} */
  const tools = new Map();
  /** @type {any} */
  const context = new EventTarget();
  const announce = () => {
    const event = new host.builtins.Event('toolchange');
    context.dispatchEvent(event);
    context.ontoolchange?.(event);
  };

  /** @type {(tool: PageTool, options?: {signal?: AbortSignal}) => Promise<void>} */
  context.registerTool = async (tool, { signal } = {}) => {
    const { name } = tool;
    checkTool(tool, tools.has(name));
    signal?.throwIfAborted();
    tools.set(name, tool);
    signal?.addEventListener('abort', () => tools.delete(name) && announce());
    announce();
  };

  context.getTools = async () => {
    await beforeListing();
    return [...tools.values()]
      .map((tool) => ({ ...definitionOf(tool), origin: location.origin }))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
  };

  /** @type {(entry: any, input?: any, options?: {signal?: AbortSignal}) => Promise<string>} */
  context.executeTool = async (entry, input = {}, { signal = new AbortController().signal } = {}) => {
    const name = entry?.name ?? entry;
    if (!tools.has(name)) await beforeListing();
    const tool = tools.get(name);
    if (!tool) throw new DOMException('No such tool.', 'UnknownError');
    signal.throwIfAborted();
    const result = await Promise.race([
      new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason))),
      tool.execute(typeof input === 'string' ? host.parse(input) : input, { signal }),
    ]);
    return typeof result === 'string' ? result : host.stringify(result);
  };
  return context;
}
