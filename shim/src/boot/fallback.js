/* exported checkTool, createFallback */
/* global definitionOf */

/**
 * @param {PageTool} tool
 * @param {boolean} [isTaken] its name is in use
 */
function checkTool({ name, description, execute, inputSchema = {}, outputSchema = {} }, isTaken) {
  const hasSchemas = [inputSchema, outputSchema].every((schema) => schema && typeof schema === 'object');
  if (typeof execute !== 'function' || !hasSchemas || [name, description].some((text) => text === undefined)) {
    throw new TypeError('A tool needs a name, a description and execute(). Schemas are objects.');
  }
  if (isTaken || !/\S/.test(description) || !/^[\w.-]{1,128}$/.test(name)) {
    throw new DOMException('A tool needs a description and a valid, unused name.', 'InvalidStateError');
  }
}

/**
 * Returns a stand-in for document.modelContext, for browsers and origins that have none. fallback/execute.js has the rest.
 * @param {Host} host
 * @param {() => Promise<typeof import('../core.js')>} loadCore
 * @param {boolean} isForbidden by the page's Permissions-Policy
 * @returns {any}
 */
function createFallback(host, loadCore, isForbidden) {
  /** @type {Map<string, PageTool>} */
  const tools = new Map();
  /** @type {any} */
  const context = new EventTarget();
  /** @type {(type: string, details?: object) => void} */
  const fire = (type, details) => context.dispatchEvent(Object.assign(new host.builtins.Event(type), details));
  for (const type of ['toolchange', 'toolactivated', 'toolcancel']) {
    context['on' + type] = null;
    context.addEventListener(type, (/** @type {Event} */ event) => context['on' + type]?.(event));
  }
  const checkAllowed = () => {
    if (isForbidden) throw new DOMException('The permissions policy forbids tools.', 'NotAllowedError');
  };
  /** @type {(value: unknown) => any} */
  const copy = (value) => host.parse(host.stringify(value));

  /** @type {(tool: PageTool, options?: {signal?: AbortSignal, exposedTo?: string[]}) => Promise<void>} */
  context.registerTool = async (tool, options) => {
    const { signal, exposedTo = [] } = options ?? {};
    const name = String(tool.name);
    checkAllowed();
    checkTool(tool, tools.has(name));
    const definition = copy(definitionOf(tool, name));
    signal?.throwIfAborted();
    if (!exposedTo.every((origin) => /^(https:\/\/\w|http:\/\/(127\.|\[::1]|(.+\.)?localhost(:|\/|$)))/i.test(origin))) {
      throw new DOMException('Tools are exposed only to secure origins.', 'SecurityError');
    }
    tools.set(name, { ...definition, execute: tool.execute });
    signal?.addEventListener('abort', async () => {
      tools.delete(name);
      fire(await 'toolchange');
    });
    // The event comes after the caller's own code has run.
    fire(await 'toolchange');
    signal?.throwIfAborted();
  };

  context.getTools = async () => {
    checkAllowed();
    await host.getTools();
    return [...tools.keys()].sort().map((name) => {
      const { title = '', description, inputSchema = null, outputSchema = null, annotations = null } = copy(tools.get(name));
      const hints = ['readOnlyHint', 'untrustedContentHint', 'consequentialHint', 'debugging'].map((hint) => [hint, !!annotations?.[hint]]);
      // The window is inherited, so that the list can still be written as JSON.
      return {
        __proto__: { window, source: window },
        name, title, description, inputSchema, outputSchema, origin: location.origin, annotations: annotations && Object.fromEntries(hints),
      };
    });
  };

  // Only a browser's own agent would wait.
  context.waitForToolsUntil = (/** @type {unknown} */ promise) => {
    checkAllowed();
    Promise.allSettled([promise]);
  };

  /** @type {(...args: [any, any, any]) => Promise<string>} */
  context.executeTool = async (...args) => {
    checkAllowed();
    // After a rollback, the core may be one that lacks it.
    const plainly = () => host.executeTool(args[0].name, args[1], args[2]).then(host.stringify);
    return loadCore().then((core) => core.executeInFallback?.(tools, fire, ...args) ?? plainly(), (error) => host.stringify(error.result));
  };
  return context;
}
