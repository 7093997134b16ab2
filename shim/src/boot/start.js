/* exported start */
/* global checkTool, createFallback, createRegistry, createWatcher, definitionOf, restoreDisplay, withPlainArrays */

/** @param {string} selector */
function select(selector) {
  return [...document.querySelectorAll(selector)];
}

/**
 * Takes our elements out of the page and, in the top document, registers the tools.
 * Everything else is imported when an agent first needs it.
 * @param {BootConfig} config
 */
function start(config) {
  const RUNNING = Symbol.for('webmcpd');
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  /** @type {any} */
  const self = window;
  script.remove();
  if (self[RUNNING]) return;

  /** @type {Promise<Manifest | undefined>} */
  const parsed = new Promise((resolve) => {
    const { parse } = JSON;
    const takeManifest = () => {
      const element = select('script[data-webmcpd][type$=json]').pop();
      element?.remove();
      resolve(element && parse(element.textContent));
    };
    if (document.readyState === 'loading') document.addEventListener('readystatechange', takeManifest, { once: true });
    else takeManifest();
  });

  let running;
  try {
    running = self.top[RUNNING];
  } catch {
    // A frame in another site's page looks after itself.
  }
  // Watching every node slows the parser by a third, so the proxy says when a page needs it.
  const watchesNodes = document.readyState !== 'loading' || script.hasAttribute('data-watch');
  if (running) running.adopt(document, watchesNodes);
  else running = run(config, script.src, parsed, watchesNodes, script.hasAttribute('data-no-tools'));
  Object.defineProperty(self, RUNNING, { value: running });
  self.AgentReady = running.api;
}

/**
 * @param {BootConfig} config
 * @param {string} source the boot script's URL
 * @param {Promise<Manifest | undefined>} parsed
 * @param {boolean} watchesNodes from the start, and not only once the document is parsed
 * @param {boolean} isForbidden the page's Permissions-Policy withholds "tools"
 */
function run(config, source, parsed, watchesNodes, isForbidden) {
  const { stringify, parse } = JSON;
  const folder = source.replace(/\/boot\.js.*/, '');
  /** @type {Promise<typeof import('../core.js')> | undefined} */
  let core;
  /** @type {Promise<unknown>} */
  let registered;
  let failures = 0, isStale = false, hasAgent = false, isCompared = false, timer = 0;

  /** @type {(effect: number) => ToolDefinition['annotations']} */
  const hints = (effect) => ({ readOnlyHint: !effect, untrustedContentHint: true, consequentialHint: effect > 1 });
  const builtinTools = config.tools.map(([name, description, effect, properties, required, module]) => {
    for (const key in properties) properties[key] = { type: 'string', ...properties[key] };
    return {
      name, description, module, isRead: !effect, annotations: hints(effect),
      inputSchema: { type: 'object', properties, ...(required && { required }), additionalProperties: false },
    };
  });

  /** @type {Host} */
  const host = {
    config, parse, builtinTools, changed, getTools, execute, executeTool,
    siteTools: new Map(), registered: () => [...registry.entries.values()],
    builtins: { Map, Set, URL, Request, FormData, Event, fetch: fetch.bind(window) },
    stringify: (value) => withPlainArrays(() => stringify(value)),
    passwords: new Set(), declared: new WeakMap(), listeners: [], activity: [], hooks: {},
    past: { sent: [], edited: new Set(), workers: new WeakMap() },
    listening: { pointer: new WeakSet(), scroll: new WeakSet() },
    watch: (root) => watch(root),
    setManifest(manifest) {
      host.manifest = manifest;
      return (registered = registry.set([...builtinTools, ...manifest.tools]).then(announce));
    },
    inspect: () => ({
      api: native ? 'native' : 'fallback',
      tools: host.registered().map(({ name, tool }) => definitionOf(tool, name)),
      activity: host.activity.map((entry) => ({ ...entry })),
    }),
  };
  const announce = () => host.listeners.forEach((listener) => listener());

  const native = /** @type {any} */ (document).modelContext ?? /** @type {any} */ (navigator).modelContext;
  const context = native ?? createFallback(host, () => loadCore(), isForbidden);
  if (!native) Object.defineProperty(document, 'modelContext', { value: context, configurable: true, writable: true });
  const watch = createWatcher(host, !!native);
  const registry = createRegistry(host, context, announce, (tool) => async (input, options) => {
    const result = await execute(tool, input, options);
    // The browser would serialise it with the page's toJSON.
    return 'toJSON' in Array.prototype ? host.stringify(result) : result;
  });

  // Browsers remember a failed import, so a retry asks for another version: any is served.
  const loadCore = () => (core ??= import(folder + (failures ? '-' + failures : '') + '/core.js')
    .then((module) => (module.connect(host), module), (error) => {
      core = void failures++;
      error.result = failure('unavailable', 'The tools could not be loaded. Try again.');
      throw error;
    }));

  /** @type {(status: string, message: string) => Result} */
  const failure = (status, message) => ({ status, isError: true, message });

  /** @type {(tool: ToolDefinition, input: any, options?: {signal?: AbortSignal}) => Promise<Result>} */
  async function execute(tool, input, options) {
    hasAgent = true;
    return loadCore().then((module) => module.call(tool, input, options?.signal), (error) => error.result);
  }

  /** @type {Host['executeTool']} */
  async function executeTool(name, input, options) {
    const find = () => host.registered().find((entry) => entry.name === name)?.tool;
    const tool = find() ?? (await getTools(), find());
    return tool ? execute(tool, input, options) : failure('invalid', 'No such tool. List the tools again.');
  }

  function relist() {
    clearTimeout(timer);
    timer = 0;
    isStale = false;
    registered = loadCore().then((module) => module.relist()).catch(() => (isStale = true));
    keepAgentsWaiting(registered);
  }

  /** @param {Promise<unknown>} registration */
  function keepAgentsWaiting(registration) {
    try {
      context.waitForToolsUntil(registration);
    } catch {
      // The browser is too old for it, or the page may have no tools.
    }
  }

  function changed() {
    isStale = true;
    if (native || hasAgent) timer ||= setTimeout(relist, 200);
  }

  /** Returns how many more controls a person sees than the manifest was made for. */
  function surplus() {
    const shown = select('input,select,textarea,button')
      .filter((/** @type {any} */ control) => control.form || control.matches(':is([role=form],[role=search]) *,:not(button,[type=checkbox],[type=radio])'))
      .map((control) => control.getBoundingClientRect()).filter((box) => box.width > 1 && box.right > -scrollX);
    // These are most of a long page, and cannot have a shadow root.
    const hasShadowForm = select(':not(a,b,i,td,tr,li,option)').some((element) => element.shadowRoot?.querySelector('form'));
    return hasShadowForm ? 1 : shown.length - (host.manifest?.shown ?? 0);
  }

  async function getTools() {
    // A page that is still streaming is listed as far as it has come.
    await Promise.race([loaded, new Promise((resolve) => setTimeout(resolve, 2000))]);
    if (isStale || (!isCompared && surplus())) relist();
    hasAgent = isCompared = true;
    await registered;
    return host.inspect().tools;
  }

  watch(document, watchesNodes);
  restoreDisplay(host, source);
  registered = registry.set(builtinTools);
  const loaded = parsed.then((manifest) => manifest && !host.manifest && host.setManifest(manifest), () => {});
  keepAgentsWaiting(loaded);
  if (native) addEventListener('load', () => loaded.then(() => surplus() > 0 && changed()));
  if (config.console) loaded.then(loadCore).then((module) => module.showActivity(), () => {});
  for (const name of config.eager ?? []) loaded.then(() => import(folder + '/' + name)).then((module) => module.resume?.(host));
  /** @param {Event} [change] in another tab */
  function resume(change) {
    try {
      for (const key in config.resume) {
        const path = folder + '/' + config.resume[key];
        if (sessionStorage.getItem(key) ?? localStorage.getItem(key)) import(path).then((module) => module.resume(host, loaded, !!change), () => {});
      }
    } catch {
      // Without storage there is nothing to resume.
    }
  }
  resume();
  if (config.resume) addEventListener('storage', resume);

  return {
    adopt: (/** @type {Document} */ frame, /** @type {boolean} */ nodes) => (watch(frame, nodes), hasAgent && changed()),
    api: {
      getTools, executeTool,
      inspect: host.inspect,
      /** @param {PageTool & {readOnlyHint?: boolean}} tool */
      async register(tool) {
        const definition = { ...definitionOf(tool), inputSchema: tool.inputSchema ?? { type: 'object' } };
        checkTool({ ...definition, execute: tool.execute });
        await registry.addPageTool({
          ...definition,
          annotations: hints((tool.annotations?.readOnlyHint ?? tool.readOnlyHint) ? 0 : 2),
          execute: tool.execute.bind(tool),
        });
        announce();
      },
    },
  };
}
