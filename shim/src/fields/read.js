// Finds the widget that a person uses in a control's place, and reads values through it.

/**
 * @typedef {object} Editor
 * @property {any} [api] The library's instance, unless this is a plain contenteditable.
 * @property {HTMLElement} box What the person sees.
 * @property {() => string} read
 */

const CODE = '.CodeMirror,.ace_editor';
const COMBO = '[role=combobox]';
const NAMED = '[name]:is(input,select,textarea):not([type=file])';

/** @param {Element} element */
function shown(element) {
  const { width, right } = element.getBoundingClientRect();
  return width > 1 && right + scrollX > 0 && element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

/** @type {(element: any, selector: string) => any} */
const within = (element, selector) => element?.matches(selector) ? element : element?.querySelector(selector);

/**
 * Finds a direct neighbour with a match in it that is neither another field nor another control's widget.
 * @param {Element} control
 * @param {string} selector
 * @returns {any}
 */
function beside(control, selector) {
  const before = control.previousElementSibling;
  return [control.nextElementSibling, before?.previousElementSibling?.matches(control.localName) ? null : before].find((other) =>
    other && within(other, selector) && !within(other, NAMED) && ![...other.querySelectorAll('label')].some(shown));
}

/**
 * Returns the editor that holds an element's text, if one does.
 * @param {any} element
 * @returns {Editor | undefined}
 */
export function editorOf(element) {
  const { tinymce, CKEDITOR, Quill } = element.ownerDocument.defaultView;
  const isSource = element.matches('textarea');
  if (!isSource && !element.isContentEditable) return;
  let box = element;
  let api = tinymce?.get?.(element.id);
  if (api) {
    // Sites turn the editor's HTML into their own format in SaveContent.
    const read = () => (api.dispatch ?? api.fire).call(api, 'SaveContent', { element, content: api.getContent({ save: true }) }).content;
    return api.isHidden() ? undefined : { api, box: isSource ? api.getContainer() : box, read };
  }
  api = CKEDITOR?.dom?.element.get(element).getEditor();
  if (api) {
    box = api.container?.$;
  } else {
    if (isSource) {
      const hosts = CODE + ',iframe,[contenteditable]';
      // Editors leave their textarea's tab order alone, whereas decoys step out of it.
      box = element.closest(CODE) ?? ((element.name || element.id) && element.tabIndex >= 0 && !shown(element) && within(beside(element, hosts), hosts));
      box = box?.contentDocument?.body ?? box;
      if (!box) return;
    }
    api = box.ckeditorInstance ?? box.CodeMirror ?? box.env?.editor ?? (box.cmTile ?? box.cmView)?.view ??
      (box.matches('.ql-editor') ? Quill?.find(box.parentNode) ?? box.parentNode.__quill : box.inputElement && box.editor);
  }
  const read = () => !api ? box.innerText.replace(/\n$/, '').replace(/\xa0/g, ' ')
    : api.getData?.() ?? api.getValue?.() ?? '' + (api.state?.doc ?? box.value ?? box.innerHTML);
  if (api || box.isContentEditable) return { api, box, read };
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
  const parent = control.parentElement;
  if (/checkbox|radio/.test(control.type)) {
    // Either its label is drawn as the box, or the transparent control lies in a small drawn one.
    return [...control.labels, control.offsetWidth && parent?.offsetWidth < 60 && parent]
      .find((box) => box && shown(box) && !box.querySelectorAll(NAMED)[1]) ?? null;
  }
  let widget = editorOf(control)?.box;
  // A code editor's own key catcher is the field only where no textarea feeds the editor.
  if (widget?.contains(control) && widget.matches('textarea+*,:has(+textarea)')) return null;
  if (control.options) {
    widget = control.closest(COMBO) ??
      beside(control, COMBO + ',[role=listbox],.select2-container,.chosen-container,.selectize-control');
  } else if (flatpickrOf(control) || control.matches('.hasDatepicker,[readonly]' + COMBO)) {
    widget = control._flatpickr?.altInput ?? control;
  }
  return widget && (shown(widget) || !parent?.checkVisibility()) ? widget : null;
}

/**
 * Returns the text that a submission would carry now.
 * @param {any} element
 * @returns {string}
 */
export function readField(element) {
  if (element.localName === 'input' && element.type === 'hidden') return element.value;
  // React Select empties its input and shows the choice beside it.
  if (element.matches('[class*=singleValue]+*>*')) element = element.parentNode.previousSibling;
  return editorOf(element)?.read() ??
    (flatpickrOf(element)?.input ?? within(element, 'input:not([type=hidden]),textarea,select'))?.value ??
    element.getAttribute('aria-valuenow') ??
    (element.matches('[role=listbox]') ? [...element.querySelectorAll('[aria-selected=true]')] : [element])
      .map((part) => part.innerText.trim()).join(', ');
}
