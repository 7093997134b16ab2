// Keeps the start of the latest file that an agent downloaded, for the engine to describe and read.
import { host } from './host.js';

/** As synth.MaxDownload. */
const LARGEST = 256 << 10;

/** @typedef {{name: string, type?: string, size: number, body: string}} Download The body has one character a byte. */

/** @type {Download & {ref: string} | undefined} */
let latest;
let count = 0;
let isNew = false;

/** @param {Download} file */
function keep(file) {
  latest = { ...file, ref: 'download:' + ++count };
  isNew = true;
}

/** @type {(key: string, name: string) => Promise<void>} Gets what the proxy copied. Another replica knows nothing of it. */
export async function collectFile(key, name) {
  try {
    const response = await host.builtins.fetch(new host.builtins.URL('../download/' + key, import.meta.url));
    const file = host.parse(await response.text());
    keep({ ...file, name: file.name || name, body: atob(file.body ?? '') });
  } catch {
    keep({ name, size: -1, body: '' });
  }
}

/** @type {(url: string, name: string) => Promise<void>} Must be called before the page revokes a blob's address. */
export async function keepLocalFile(url, name) {
  try {
    const blob = await (await host.builtins.fetch(url)).blob();
    const bytes = new Uint8Array(await blob.slice(0, LARGEST).arrayBuffer());
    keep({ name, type: blob.type, size: blob.size, body: [...bytes].map((byte) => String.fromCharCode(byte)).join('') });
  } catch {
    // The site's Content-Security-Policy forbids reading it.
    keep({ name, size: -1, body: '' });
  }
}

/** @type {(args: any, mask: (text: string) => string) => object | undefined} Returns the file if a call needs it. */
export function downloadFor(args, mask) {
  const isAskedFor = /^download:/.test(args?.ref) || /^download:/.test(args?.cursor);
  if (!latest || !(isNew || isAskedFor)) return undefined;
  return { ...latest, name: mask(latest.name), body: btoa(mask(latest.body)), isCut: latest.size !== latest.body.length };
}

/** @param {Result} [result] */
export function noteShown(result) {
  if (result?.download) isNew = false;
}
