// File inputs. An agent supplies a file's content; nothing here reads a file that the person chose.

import { isShown } from './dom.js';
import { fire, settle } from './gestures.js';

/** @typedef {{name: string, type: string, base64: string, start: string}} Upload */

/** @type {WeakMap<File, string>} How each of an agent's files begins. */
const beginnings = new WeakMap();

/** @type {(upload: Upload, view: any) => File} */
function toFile({ name, type, base64, start }, view) {
  const bytes = view.Uint8Array.from(atob(base64), (/** @type {string} */ byte) => byte.charCodeAt(0));
  const file = new view.File([bytes], name, { type });
  beginnings.set(file, start);
  return file;
}

/** @type {(input: any, files: File[]) => Promise<void>} */
async function attach(input, files) {
  const transfer = new input.ownerDocument.defaultView.DataTransfer();
  for (const file of files) transfer.items.add(file);
  input.files = transfer.files;
  fire(input, 'input');
  fire(input, 'change');
  await settle();
}

/** @type {(input: any) => Element | undefined} Returns what a person clicks in place of a hidden file input. */
function buttonFor(input) {
  // Dropzone keeps its input at the end of the page.
  const zones = [...input.ownerDocument.querySelectorAll('.dz-clickable')];
  const zone = zones.find((/** @type {any} */ element) => element.dropzone?.hiddenFileInput === input);
  const neighbours = [input.nextElementSibling, input.previousElementSibling, input.parentElement].filter((other) =>
    other?.matches('button:not([type=submit]),a,[role=button],[onclick],[class*=drop i],[class*=upload i]') && !other.matches('form'));
  return [zone?.querySelector('.dz-message') ?? zone, ...input.labels, ...neighbours].find((button) => button && isShown(button));
}

/** @type {(input: any) => import('./read.js').Widget | undefined} */
export function fileInput(input) {
  if (!input.matches('input[type=file]')) return;
  const button = isShown(input) ? undefined : buttonFor(input);
  return {
    standIn: button,
    caption: button,
    files: () => [...input.files].filter((file) => beginnings.has(file)).map((file) => ({ name: file.name, size: file.size, start: beginnings.get(file) ?? '' })),
    write: (uploads) => attach(input, uploads.map((/** @type {Upload} */ upload) => toFile(upload, input.ownerDocument.defaultView))),
    remember() {
      const before = [...input.files];
      return () => (before.length || input.files.length) && attach(input, before);
    },
  };
}
