// The tools that this page offers over MCP: ours, and those that the site has registered itself.
import { host } from '../host.js';

// The relay takes 64 KB of definitions, and ours come first.
const MAX_LISTING = 48000;
// Providers take 64 characters of letters, digits, "_" and "-".
const MAX_NAME = 54;
const RELAY_TOOLS = ['get_call_result', 'connect_browser'];

/** @type {(value: unknown) => string | undefined} */
const textOf = (value) => (typeof value === 'string' ? value : undefined);

/**
 * Puts a site's tool in the form in which it passes the gate. It asks unless it says that it only reads.
 * @param {PageTool} tool
 * @returns {PageTool}
 */
function gated({ name, title, description, inputSchema, annotations, execute }) {
  const readOnlyHint = !!annotations?.readOnlyHint && !annotations.consequentialHint;
  return {
    name: String(name),
    title: textOf(title),
    description: String(description),
    inputSchema: inputSchema ?? { type: 'object' },
    annotations: { readOnlyHint, untrustedContentHint: true, consequentialHint: !readOnlyHint },
    execute,
  };
}

export class Tools {
  /** Unset under a strict policy. */
  offersSiteTools = false;

  /** @returns {Record<string, ToolDefinition>} by the names that clients call */
  #byName() {
    /** @type {Record<string, ToolDefinition>} */
    const tools = Object.create(null);
    /** @type {(wanted: string, tool: ToolDefinition) => void} */
    const add = (wanted, tool) => {
      let name = wanted.replace(/[^\w-]/g, '_').slice(0, MAX_NAME);
      while (tools[name] || RELAY_TOOLS.includes(name)) name = 'site_' + name;
      tools[name] = tool;
    };
    // In the page a site may take a built-in tool's name. Clients and the relay count on it.
    for (const tool of host.builtinTools) tools[tool.name] = tool;
    for (const { name, tool } of host.registered()) {
      if (!host.builtinTools.includes(tool)) add(name, tool);
    }
    let size = host.stringify(tools).length;
    for (const { tool, signal } of this.offersSiteTools ? host.siteTools.values() : []) {
      if (signal?.aborted) continue;
      const length = new Blob([host.stringify(tool)]).size;
      if (size + length > MAX_LISTING) continue;
      size += length;
      add(String(tool.name), gated(tool));
    }
    return tools;
  }

  list() {
    return Object.entries(this.#byName()).map(([name, { title, description, inputSchema, annotations }]) => (
      { name, title, description, inputSchema, annotations }));
  }

  /** @type {(name: string) => ToolDefinition | undefined} */
  find(name) {
    return this.#byName()[name];
  }
}
