// Remembers what a form held before a fill, puts it back, and tells whether that worked.

import { host } from '../host.js';
import { readField, widgetOf } from './read.js';
import { rememberField } from './write.js';

/** @type {(control: any) => string} All that a control would send. */
function stateOf(control) {
  const widget = widgetOf(control);
  // Two lists with arrows hold their options, whichever are highlighted.
  const chosen = widget?.read ? [] : [...control.selectedOptions ?? []].map((option) => option.value + '\n' + option.label);
  return [control.checked ?? control.ariaChecked, readField(control, widget), ...chosen].join('\n');
}

/** @type {(control: any) => any[]} */
function neighboursOf(control) {
  const form = control.form ?? control.closest('form');
  const all = form ? Reflect.get(HTMLFormElement.prototype, 'elements', form) : control.getRootNode().querySelectorAll('select');
  return [...all].filter((other) => other.matches('select,input:not([type=submit],[type=button],[type=image],[type=password])'));
}

/** @type {(a: Node, b: Node) => number} */
const inPageOrder = (a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1);

export class Memory {
  /** @type {Map<any, string>} */
  #states = new host.builtins.Map();
  /** @type {Map<any, () => Promise<void>>} */
  #restorers = new host.builtins.Map();
  /** @type {Set<any>} */
  #written = new host.builtins.Set();

  /**
   * Notes controls that are about to be set, and those around them, which the page may refill or reset in turn.
   * @param {any[]} controls
   */
  note(controls) {
    const oneOfEachForm = [...new host.builtins.Map(controls.map((control) => [control.form, control])).values()];
    const targets = new host.builtins.Set(controls);
    for (const control of [...controls, ...oneOfEachForm.flatMap(neighboursOf)]) {
      if (!this.#states.has(control)) this.#states.set(control, stateOf(control));
      const isRestored = targets.has(control) || (control.localName === 'select' && !control.disabled);
      if (isRestored && !this.#restorers.has(control)) this.#restorers.set(control, rememberField(control));
    }
  }

  /** @param {any} control */
  markWritten(control) {
    this.#written.add(control);
  }

  /** @param {any} control */
  #hasChanged(control) {
    return control.isConnected ? stateOf(control) !== this.#states.get(control) : this.#written.has(control);
  }

  /**
   * Reports whether everything is as it was. It goes in the page's order, since a field refills those after it.
   * @param {() => Promise<unknown>} settle Waits for the page to react.
   */
  async restore(settle) {
    for (const control of [...this.#restorers.keys()].sort(inPageOrder)) {
      if (!control.isConnected || !this.#hasChanged(control)) continue;
      await this.#restorers.get(control)?.().catch(() => {});
      await settle();
    }
    return ![...this.#states.keys()].some((control) => this.#hasChanged(control));
  }
}
