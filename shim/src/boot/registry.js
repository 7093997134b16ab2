/* exported createRegistry, definitionOf, withPlainArrays */

/**
 * Returns what an agent is told of a tool.
 * @param {Omit<PageTool, 'execute'>} tool
 * @param {string} [name] under which it is registered
 */
function definitionOf({ name: own, title, description, inputSchema, outputSchema, annotations }, name = own) {
  return { name, title, description, inputSchema, outputSchema, annotations };
}

/**
 * Runs work that serialises JSON, without the toJSON that old libraries give to arrays.
 * @template T
 * @param {() => T} work
 * @returns {T}
 */
function withPlainArrays(work) {
  /** @type {any} */
  const arrays = Array.prototype;
  const { toJSON } = arrays;
  if (!toJSON) return work();
  delete arrays.toJSON;
  try {
    return work();
  } finally {
    arrays.toJSON = toJSON;
  }
}

/**
 * Keeps a model context in step with our tools. It needs nothing of the context but registerTool.
 * @param {Host} host
 * @param {any} context
 * @param {(tool: ToolDefinition) => Execute} executorOf
 * @param {() => void} announce tells that the site's own tools have changed
 */
function createRegistry(host, context, announce, executorOf) {
  /** @typedef {{tool: ToolDefinition, text: string, name: string, withdraw(): void}} Entry */
  /** @type {Map<string, Entry>} */
  const entries = new Map();
  /** @type {Set<string>} Names that the site's own scripts have registered. */
  const theirs = new Set();
  const ours = new Set();
  const { registerTool } = context;

  /** @type {(id: string, tool: ToolDefinition) => Promise<void>} */
  async function add(id, tool) {
    let { name } = tool;
    for (let n = 2; theirs.has(name); n++) name = tool.name + '_' + n;
    const control = new AbortController();
    const isNew = !ours.has(name);
    /** @type {any} */
    let handle;
    const withdraw = () => {
      control.abort();
      entries.delete(id);
      // Older clients ignore the signal. Those that do not will complain of an unknown name.
      (async () => (handle?.unregister ? handle.unregister() : context.unregisterTool?.(name)))().catch(() => {});
    };
    ours.add(name);
    entries.set(id, { tool, name, withdraw, text: host.stringify(tool) });
    const definition = { ...definitionOf(tool, name), execute: executorOf(tool) };
    try {
      handle = await withPlainArrays(() => registerTool.call(context, definition, { signal: control.signal }));
    } catch (/** @type {any} */ error) {
      if (isNew && name === tool.name && !control.signal.aborted && error?.name === 'InvalidStateError') {
        theirs.add(name);
        await add(id, tool);
      }
    }
  }

  /** @param {string} name */
  function giveWay(name) {
    theirs.add(name);
    for (const [id, entry] of [...entries]) {
      if (entry.name === name && id[0] !== ' ') {
        entry.withdraw();
        add(id, entry.tool);
      }
    }
  }

  // A frozen context cannot be told of clashes, so there the first registration wins.
  Reflect.set(context, 'registerTool', (/** @type {any[]} */ ...args) => {
    const [tool, options] = args;
    giveWay(tool?.name);
    const noted = tool && { tool: { ...definitionOf(tool), execute: tool.execute }, signal: options?.signal };
    /** @param {unknown} result */
    const note = (result) => {
      host.siteTools.set(noted.tool.name, noted);
      noted.signal?.addEventListener('abort', announce);
      announce();
      return result;
    };
    const result = registerTool.apply(context, args);
    return result?.then ? result.then(note) : note(result);
  });

  return {
    entries,
    /** @param {ToolDefinition[]} tools replaces all that came from the engine */
    set(tools) {
      const texts = tools.map(host.stringify);
      for (const [id, entry] of [...entries]) {
        if (id[0] !== ' ' && !texts.includes(entry.text)) entry.withdraw();
      }
      return Promise.all(tools.map((tool) => entries.has(tool.name) || add(tool.name, tool)));
    },
    /** @param {PageTool} tool is kept under an id that no tool of the engine can have */
    addPageTool(tool) {
      const id = ' ' + tool.name;
      entries.get(id)?.withdraw();
      giveWay(tool.name);
      theirs.delete(tool.name);
      const added = add(id, tool);
      theirs.add(tool.name);
      return added;
    },
  };
}
