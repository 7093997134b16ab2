// Sets rich text and code editors through their own API.

import { settle } from './gestures.js';

/**
 * @typedef {object} Driver
 * @property {boolean} [isRich] Whether it takes HTML.
 * @property {(api: any) => boolean} isLocked
 * @property {(api: any, content: string) => unknown} write
 */

/** @type {Record<Exclude<import('./read.js').Editor['kind'], 'editable'>, Driver>} */
const DRIVERS = {
  tinymce: {
    isRich: true,
    isLocked: (api) => api.readonly,
    write(api, html) {
      // As a load, so that a site that keeps its own format in the textarea converts it.
      api.undoManager.transact(() => api.setContent(html, { load: true }));
      api.save({ set_dirty: false });
    },
  },
  ckeditor4: {
    isRich: true,
    isLocked: (api) => api.readOnly,
    async write(api, html) {
      await new Promise((callback) => api.setData(html, { callback }));
      api.updateElement();
      api.fire('change');
    },
  },
  ckeditor5: {
    isRich: true,
    isLocked: (api) => api.isReadOnly,
    write(api, html) {
      api.data.set(html, { batchType: { isUndoable: true } });
      if (api.sourceElement?.localName === 'textarea') api.updateSourceElement();
    },
  },
  quill: {
    isRich: true,
    isLocked: (api) => !api.isEnabled(),
    write: (api, html) => api.clipboard.dangerouslyPasteHTML(html, 'user'),
  },
  codemirror5: {
    isLocked: (api) => api.isReadOnly(),
    write(api, text) {
      // Sites take setValue for their own loading, and do not count it as an edit.
      api.replaceRange(text, { line: 0, ch: 0 }, { line: api.lineCount(), ch: 0 }, 'paste');
      api.save?.();
    },
  },
  codemirror6: {
    isLocked: (api) => api.state.readOnly,
    write: (api, insert) => api.dispatch({ changes: { from: 0, to: api.state.doc.length, insert }, userEvent: 'input' }),
  },
  ace: {
    isLocked: (api) => api.getReadOnly(),
    write: (api, text) => api.setValue(text, 1),
  },
};

/**
 * Replaces an editor's content. A rich editor takes plain text or HTML.
 * @param {import('./read.js').Editor} editor
 * @param {string} value
 * @returns {Promise<void>}
 */
export async function writeEditor(editor, value) {
  if (editor.kind === 'editable') return (await import('./editable.js')).writeEditable(editor, value);
  const driver = DRIVERS[editor.kind];
  if (driver.isLocked(editor.api)) throw new Error('The editor is read-only.');
  await driver.write(editor.api, driver.isRich ? (await import('./markup.js')).toHTML(value, editor.read()) : value);
  await settle();
}
