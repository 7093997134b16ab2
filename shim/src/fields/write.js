// Sets one control as a person would, and puts it back.

import { fire, type, visit } from './gestures.js';
import { readField, widgetOf } from './read.js';

/**
 * Sets a field. The caller reads the value back; an Error says in an agent's terms why it cannot be set.
 * @param {any} element
 * @param {import('./read.js').Value} value
 * @returns {Promise<void>}
 */
export async function writeField(element, value) {
  const widget = widgetOf(element);
  if (readField(element, widget) === value) return;
  if (widget) return void await widget.write(value);
  if (!element.matches('input,textarea')) throw new Error('This editor is not supported.');
  await visit(element, () => {
    type(element, String(value));
    fire(element, 'change');
  });
}

/**
 * Returns what puts a field's present value back.
 * @param {any} element
 * @returns {() => Promise<void>}
 */
export function rememberField(element) {
  const widget = widgetOf(element);
  const restore = widget?.remember?.();
  const text = readField(element, widget);
  return async () => void await (restore ? restore() : writeField(element, text));
}
