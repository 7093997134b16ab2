// executeTool() of the stand-in for document.modelContext. It is here, and not in boot, since only agents call it.
import { host } from '../host.js';

/**
 * @param {Map<string, PageTool>} tools
 * @param {(type: string, details: object) => void} fire
 * @param {any} entry from getTools()
 * @param {unknown} [input]
 * @param {{signal?: AbortSignal}} [options]
 * @returns {Promise<string>}
 */
export async function executeInFallback(tools, fire, entry, input = {}, options = {}) {
  if (!entry?.origin) throw new TypeError('Give a tool from getTools().');
  if (!input || typeof input !== 'object') throw new TypeError('The input must be an object.');
  const args = host.parse(host.stringify(input));
  const signal = options?.signal;
  signal?.throwIfAborted();
  const tool = tools.get(entry.name);
  if (!tool) throw new DOMException('The tool is no longer registered.', 'NotFoundError');

  const call = new AbortController();
  const details = { toolName: tool.name };
  return new Promise((resolve, reject) => {
    const cancel = () => {
      reject(signal?.reason);
      call.abort();
      fire('toolcancel', details);
    };
    signal?.addEventListener('abort', cancel);
    run(tool, args, call.signal).then(resolve, reject).finally(() => signal?.removeEventListener('abort', cancel));
    fire('toolactivated', details);
  });
}

/** @type {(tool: PageTool, args: unknown, signal: AbortSignal) => Promise<string>} */
async function run({ execute }, args, signal) {
  try {
    const result = await execute(args, { signal });
    const text = typeof result === 'object' ? host.stringify(result) : String(result);
    return text || 'Operation succeeded';
  } catch {
    // As in browsers, the caller does not learn what the tool threw.
    throw new DOMException('The tool was run, and failed.', 'OperationError');
  }
}
