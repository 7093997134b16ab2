// Sets rich text and code editors through their own API.

import { settle } from './gestures.js';

const COPY_DEADLINE_MS = 300;
const COPY_POLL_MS = 15;

/**
 * @typedef {object} Driver
 * @property {string} mark A member that only this library's instances have.
 * @property {boolean} [isRich] Whether it takes HTML.
 * @property {(api: any) => boolean} isLocked
 * @property {(api: any, content: string) => unknown} write
 */

/** @type {Driver[]} */
const DRIVERS = [
  { // TinyMCE
    mark: 'editorManager',
    isRich: true,
    isLocked: (api) => api.readonly,
    write(api, html) {
      // As a load, so that a site that keeps its own format in the textarea converts it.
      api.undoManager.transact(() => api.setContent(html, { load: true }));
      api.save({ set_dirty: false });
    },
  },
  { // CKEditor 4
    mark: 'updateElement',
    isRich: true,
    isLocked: (api) => api.readOnly,
    async write(api, html) {
      await new Promise((callback) => api.setData(html, { callback }));
      api.updateElement();
      api.fire('change');
    },
  },
  { // CKEditor 5
    mark: 'editing',
    isRich: true,
    isLocked: (api) => api.isReadOnly,
    write(api, html) {
      api.data.set(html, { batchType: { isUndoable: true } });
      if (api.sourceElement?.localName === 'textarea') api.updateSourceElement();
    },
  },
  { // Quill
    mark: 'getContents',
    isRich: true,
    isLocked: (api) => !api.isEnabled(),
    write: (api, html) => api.clipboard.dangerouslyPasteHTML(html, 'user'),
  },
  { // Trix
    mark: 'loadHTML',
    isRich: true,
    isLocked: (api) => !api.element.isContentEditable,
    // It has no paragraphs, and would put a blank line on both sides of each.
    write: (api, html) => api.loadHTML(html.replace(/<\/p><p>/g, '<br><br>').replace(/<(\/?)p>/g, '<$1div>')),
  },
  { // CodeMirror 5
    mark: 'getWrapperElement',
    isLocked: (api) => api.isReadOnly(),
    write(api, text) {
      // Sites take setValue for their own loading, and do not count it as an edit.
      api.replaceRange(text, { line: 0, ch: 0 }, { line: api.lineCount(), ch: 0 }, 'paste');
      api.save?.();
    },
  },
  { // CodeMirror 6
    mark: 'contentDOM',
    isLocked: (api) => api.state.readOnly,
    write: (api, insert) => api.dispatch({ changes: { from: 0, to: api.state.doc.length, insert }, userEvent: 'input' }),
  },
  { // Ace
    mark: 'renderer',
    isLocked: (api) => api.getReadOnly(),
    write: (api, text) => api.setValue(text, 1),
  },
];

/**
 * Replaces an editor's content. A rich editor takes plain text or HTML.
 * @param {import('./read.js').Editor} editor
 * @param {string} value
 * @param {any} field The editor's textarea, or its own element.
 * @returns {Promise<void>}
 */
export async function writeEditor(editor, value, field) {
  const before = field.value;
  if (editor.api) await writeByAPI(editor, value);
  else await (await import('./editable.js')).writeEditable(editor, value);
  await settle();
  // Some sites copy the text to their textarea after a debounce, which a quick submission would outrun.
  const deadline = performance.now() + COPY_DEADLINE_MS;
  while (field !== editor.box && field.value === before && performance.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, COPY_POLL_MS));
  }
}

/**
 * @param {import('./read.js').Editor} editor
 * @param {string} value
 */
async function writeByAPI(editor, value) {
  const driver = DRIVERS.find(({ mark }) => mark in editor.api);
  if (!driver) throw new Error('This version of the editor is not supported. Ask the person to fill it in.');
  if (driver.isLocked(editor.api)) throw new Error('The editor is read-only.');
  await driver.write(editor.api, driver.isRich ? (await import('./markup.js')).toHTML(value, editor.read()) : value);
}
