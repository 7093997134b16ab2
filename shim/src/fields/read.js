// Finds the widget that a person uses in a control's place, and reads values through it.

/**
 * @typedef {object} Editor
 * @property {'tinymce'|'ckeditor4'|'ckeditor5'|'codemirror5'|'codemirror6'|'quill'|'ace'|'editable'} kind
 * @property {any} api The library's instance; for a plain contenteditable, the element.
 * @property {HTMLElement} box What the person sees.
 * @property {() => string} read
 */

const CODE_EDITOR = '.CodeMirror,.ace_editor';
const EDITING_HOST = CODE_EDITOR + ',iframe,[contenteditable]:not([contenteditable=false])';
const CHOOSER =
  '[role=combobox],[role=listbox],.select2-container,.chosen-container,.chzn-container,.selectize-control';
const NAMED_FIELD = 'input[name]:not([type=file]),select[name],textarea[name]';

/** @param {Element} element */
function isShown(element) {
  const { width, height, right } = element.getBoundingClientRect();
  return width > 1 && height > 1 && right + scrollX > 0 &&
    element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

/**
 * Finds a match in or at a direct neighbour that has no field of its own and belongs to no other control.
 * @param {Element} control
 * @param {string} selector
 * @returns {any[]} The match and that neighbour, or nothing.
 */
function beside(control, selector) {
  const before = control.previousElementSibling;
  const taken = before?.previousElementSibling?.localName === control.localName;
  for (const neighbour of [control.nextElementSibling, !taken && before]) {
    if (!neighbour || neighbour.querySelector(NAMED_FIELD)) continue;
    const match = neighbour.matches(selector) ? neighbour : neighbour.querySelector(selector);
    if (match) return [match, neighbour];
  }
  return [];
}

/**
 * Returns the editor that holds an element's text, if one does.
 * @param {any} element
 * @returns {Editor | undefined}
 */
export function editorOf(element) {
  const { tinymce, CKEDITOR, Quill } = element.ownerDocument.defaultView;
  const isTextarea = element.localName === 'textarea';
  if (!isTextarea && !element.isContentEditable) return;
  /** @type {any} */
  let api, box = element, wrapper;
  /** @type {(kind: Editor['kind'], read: () => string) => Editor} */
  const found = (kind, read) => ({ kind, api, box, read });

  if ((api = tinymce?.get?.(element.id))) {
    if (api.isHidden()) return;
    if (isTextarea) box = api.getContainer();
    // Sites turn the editor's HTML into their own format in SaveContent.
    return found('tinymce', () => (api.dispatch ?? api.fire)
      .call(api, 'SaveContent', { element, content: api.getContent({ save: true }) }).content);
  }
  if ((api = CKEDITOR?.dom?.element.get(element).getEditor())) {
    box = api.container?.$;
    return found('ckeditor4', () => api.getData());
  }
  if (isTextarea) {
    box = element.closest(CODE_EDITOR);
    if (!box && (element.name || element.id) && !isShown(element)) [box, wrapper] = beside(element, EDITING_HOST);
    box = box?.contentDocument?.body ?? box;
    if (!box) return;
  }
  if ((api = box.ckeditorInstance)) return found('ckeditor5', () => api.getData());
  if ((api = box.CodeMirror)) return found('codemirror5', () => api.getValue());
  if ((api = box.env?.editor)) return found('ace', () => api.getValue());
  if ((api = (box.cmTile ?? box.cmView)?.view)) return found('codemirror6', () => '' + api.state.doc);
  if ((api = Quill?.find?.(box.parentNode))?.root === box) return found('quill', () => box.innerHTML);
  api = box;
  // With no library to vouch for it, the pair must not look like a decoy beside another field.
  if (box.isContentEditable && !(wrapper && (element.tabIndex < 0 || wrapper.querySelector('label')))) {
    return found('editable', () => box.innerText.replace(/\n$/, '').replace(/\xa0/g, ' '));
  }
}

/**
 * Returns the flatpickr instance of an input, which may be the picker's display-only twin.
 * @param {any} input
 * @returns {any}
 */
export function flatpickrOf(input) {
  const twin = input.previousElementSibling?._flatpickr;
  return twin?.altInput === input ? twin : input._flatpickr;
}

/**
 * Returns the widget that stands in for a hidden or read-only control, or null for a decoy.
 * A read-only input that a picker fills stands in for itself. In a closed tab the widget is hidden too.
 * @param {any} control
 * @returns {Element | null}
 */
export function standInOf(control) {
  const next = control.nextElementSibling;
  let widget;
  if (/^(checkbox|radio)$/.test(control.type)) {
    // Either its label is drawn as the box, or the transparent control lies over a drawn one.
    widget = [...control.labels].find((label) => isShown(label) && label.querySelectorAll(NAMED_FIELD).length < 2) ??
      (control.offsetWidth > 1 && next?.matches('span,i,ins') && Math.abs(next.offsetLeft - control.offsetLeft) < 30 && next);
    return widget && isShown(widget) ? widget : null;
  }
  if (control.localName === 'select') {
    widget = beside(control, CHOOSER)[1];
  } else if (control.localName === 'textarea') {
    // A code editor's own key catcher is the field only where no textarea feeds the editor.
    widget = editorOf(control)?.box;
    const source = widget?.contains(control) && beside(widget, 'textarea')[0];
    if (source && editorOf(source)?.box === widget) return null;
  } else if (flatpickrOf(control) || control.matches('.hasDatepicker,[readonly][role=combobox]')) {
    widget = control._flatpickr?.altInput ?? control;
  }
  return widget && (isShown(widget) || !control.parentElement?.checkVisibility()) ? widget : null;
}

/**
 * Returns the text that a submission would carry now.
 * @param {any} element
 * @returns {string}
 */
export function readField(element) {
  const editor = editorOf(element);
  if (editor) return editor.read();
  if (element.matches('input,textarea,select')) return (flatpickrOf(element)?.input ?? element).value;
  return element.getAttribute('aria-valuenow') ?? element.querySelector('input:not([type=hidden])')?.value ??
    (element.matches('[role=listbox]') ? element.querySelector('[aria-selected=true]') : element)?.innerText.trim() ?? '';
}
