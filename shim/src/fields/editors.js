// Rich text and code editors. Known libraries are read and set through their own API.

import { beside, isShown, within } from './dom.js';
import { settle } from './gestures.js';

/** @typedef {import('./read.js').Widget} Widget */

const COPY_DEADLINE_MS = 300;
const COPY_POLL_MS = 15;
const LARGEST_KEY_CATCHER = 4;

/**
 * @typedef {object} Library
 * @property {(host: any, field: any, view: any) => any} find Returns its instance for a field, or for the element that shows the field.
 * @property {string} [host] The selector of that element, unless it is a frame or a contenteditable.
 * @property {(api: any, field: any) => HTMLElement} [box] What the person sees, if not the host.
 * @property {(api: any, field: any) => string} read
 * @property {boolean} [needsLayout] Whether it works only while it is shown.
 * @property {boolean} [isRich] Whether it takes HTML.
 * @property {(api: any) => boolean} isLocked
 * @property {(api: any, content: string) => unknown} write
 */

/** @type {Library[]} */
const LIBRARIES = [
  { // TinyMCE
    find(host, field, view) {
      const api = view.tinymce?.get?.(field.id);
      return api && !api.isHidden() && api;
    },
    box: (api, field) => field.matches('textarea') ? api.getContainer() : field,
    // Sites turn the editor's HTML into their own format in SaveContent.
    read: (api, element) => (api.dispatch ?? api.fire).call(api, 'SaveContent', { element, content: api.getContent({ save: true }) }).content,
    isRich: true,
    isLocked: (api) => api.readonly,
    write(api, html) {
      // As a load, so that a site that keeps its own format in the textarea converts it.
      api.undoManager.transact(() => api.setContent(html, { load: true }));
      api.save({ set_dirty: false });
    },
  },
  { // CKEditor 4
    find: (host, field, view) => view.CKEDITOR?.dom?.element.get(field).getEditor(),
    box: (api) => api.container?.$,
    read: (api) => api.getData(),
    isRich: true,
    isLocked: (api) => api.readOnly,
    async write(api, html) {
      await new Promise((callback) => api.setData(html, { callback }));
      api.updateElement();
      api.fire('change');
    },
  },
  { // CKEditor 5
    find: (host) => host?.ckeditorInstance,
    read: (api) => api.getData(),
    isRich: true,
    isLocked: (api) => api.isReadOnly,
    write(api, html) {
      api.data.set(html, { batchType: { isUndoable: true } });
      if (api.sourceElement?.localName === 'textarea') api.updateSourceElement();
    },
  },
  { // Quill
    find: (host, field, view) => host?.matches('.ql-editor') && (view.Quill?.find(host.parentNode) ?? host.parentNode.__quill),
    read: (api) => api.root.innerHTML,
    isRich: true,
    isLocked: (api) => !api.isEnabled(),
    write: (api, html) => api.clipboard.dangerouslyPasteHTML(html, 'user'),
  },
  { // Trix
    find: (host) => host?.inputElement && host.editor,
    read: (api) => api.element.value,
    isRich: true,
    isLocked: (api) => !api.element.isContentEditable,
    // It has no paragraphs, and would put a blank line on both sides of each.
    write: (api, html) => api.loadHTML(html.replace(/<\/p><p>/g, '<br><br>').replace(/<(\/?)p>/g, '<$1div>')),
  },
  { // CodeMirror 5
    find: (host) => host?.CodeMirror,
    host: '.CodeMirror',
    read: (api) => api.getValue(),
    isLocked: (api) => api.isReadOnly(),
    write(api, text) {
      // Sites take setValue for their own loading, and do not count it as an edit.
      api.replaceRange(text, { line: 0, ch: 0 }, { line: api.lineCount(), ch: 0 }, 'paste');
      api.save?.();
    },
  },
  { // CodeMirror 6
    find: (host) => (host?.cmTile ?? host?.cmView)?.view,
    read: (api) => String(api.state.doc),
    isLocked: (api) => api.state.readOnly,
    write: (api, insert) => api.dispatch({ changes: { from: 0, to: api.state.doc.length, insert }, userEvent: 'input' }),
  },
  { // Monaco
    find: (host, field, view) => view.monaco?.editor?.getEditors?.().find((/** @type {any} */ api) => api.getDomNode() === host),
    host: '.monaco-editor',
    needsLayout: true,
    read: (api) => api.getValue({ lineEnding: '\n', preserveBOM: false }),
    isLocked: (api) => api.getRawOptions().readOnly,
    write(api, text) {
      api.executeEdits('paste', [{ range: api.getModel().getFullModelRange(), text }]);
      api.pushUndoStop();
    },
  },
  { // Ace
    find: (host) => host?.env?.editor,
    host: '.ace_editor',
    read: (api) => api.getValue(),
    isLocked: (api) => api.getReadOnly(),
    write: (api, text) => api.setValue(text, 1),
  },
];

const CODE_HOSTS = LIBRARIES.flatMap(({ host }) => host ?? []).join();
/** Where a code editor takes keys. It holds none of the text, or only a part. */
const KEY_CATCHER = 'textarea:not([name],[readonly],.monaco-inputbox *),.native-edit-context';
const HOSTS = CODE_HOSTS + ',iframe,[contenteditable]';

/** @type {(field: any) => any} Returns the element in which a field's text is edited, if it has one. */
function hostOf(field) {
  if (field.isContentEditable) return field;
  // Editors leave their textarea's tab order alone, whereas decoys step out of it.
  const mayBeReplaced = (field.name || field.id) && field.tabIndex >= 0 && !isShown(field);
  const host = (field.matches(KEY_CATCHER) ? field.closest(CODE_HOSTS) : null) ?? (mayBeReplaced ? within(beside(field, HOSTS), HOSTS) : undefined);
  return host?.contentDocument?.body ?? host;
}

/**
 * Some sites copy an editor's text to their textarea after a debounce, which a quick submission would outrun.
 * @param {any} field
 * @param {() => unknown} write
 */
async function writeAndAwaitCopy(field, write) {
  const before = field.value;
  await write();
  await settle();
  const deadline = performance.now() + COPY_DEADLINE_MS;
  while (field.matches('textarea') && field.value === before && performance.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, COPY_POLL_MS));
  }
}

/** @type {(library: Library, api: any, field: any) => Widget} A rich editor takes plain text or HTML. */
function knownEditor(library, api, field) {
  const read = () => library.read(api, field);
  return {
    read,
    async write(text) {
      if (library.isLocked(api)) throw new Error('The editor is read-only.');
      const content = library.isRich ? (await import('./markup.js')).toHTML(text, read()) : text;
      await writeAndAwaitCopy(field, () => library.write(api, content));
    },
  };
}

/** @type {(box: HTMLElement, field: any) => Widget} */
function contentEditable(box, field) {
  const read = () => box.innerText.replace(/\n$/, '').replace(/\xa0/g, ' ');
  return {
    read,
    write: (text) => writeAndAwaitCopy(field, async () => (await import('./editable.js')).writeEditable({ box, read }, text)),
    remember() {
      const original = box.cloneNode(true);
      const text = read();
      return async () => (await import('./editable.js')).restoreEditable({ box, read }, original, text);
    },
  };
}

/**
 * An editor with no API within reach, which draws its own text and copies it to a hidden textarea.
 * @param {HTMLTextAreaElement} source
 * @returns {Widget | undefined}
 */
function drawnEditor(source) {
  const box = source.name && source.tabIndex >= 0 && !isShown(source) && beside(source, KEY_CATCHER);
  const keys = box && box.querySelector(KEY_CATCHER);
  // A textarea with room for text is a field of its own.
  if (!keys || (keys.offsetHeight > LARGEST_KEY_CATCHER && keys.offsetWidth > LARGEST_KEY_CATCHER && !keys.closest('[role=code]'))) return;
  return {
    standIn: isShown(box) ? box : null,
    caption: keys,
    write: async (text) => (await import('./editable.js')).pasteOverAll(keys, source, text),
  };
}

/** @type {(box: any, field: any) => boolean} An editor's own input is the field only where no textarea feeds the editor. */
const isFed = (box, field) => box?.contains(field) && box.matches('textarea+*,:has(+textarea),textarea[name]+*>.monaco-editor');

/** @type {(library: (typeof LIBRARIES)[number], host: any, field: any) => any} A version that we do not know must not fail every call on its page. */
function apiOf(library, host, field) {
  try {
    return library.find(host, field, field.ownerDocument.defaultView);
  } catch {
    return undefined;
  }
}

/** @type {(field: any) => Widget | undefined} */
export function editor(field) {
  if (!field.matches('textarea,' + KEY_CATCHER) && !field.isContentEditable) return;
  const host = hostOf(field);
  for (const library of LIBRARIES) {
    const api = apiOf(library, host, field);
    if (!api) continue;
    const box = library.box?.(api, field) ?? host;
    const isUnusable = library.needsLayout && !isShown(box);
    const caption = box?.querySelector(KEY_CATCHER) ?? undefined;
    return { ...knownEditor(library, api, field), caption, isUnusable, standIn: isUnusable || isFed(box, field) ? null : box };
  }
  if (host?.isContentEditable) return { ...contentEditable(host, field), standIn: isFed(host, field) ? null : host };
  // Typing into a key catcher as into a textarea would add to text that nobody has read.
  if (host?.contains(field)) return { isUnusable: true, write() {} };
  return drawnEditor(field);
}
