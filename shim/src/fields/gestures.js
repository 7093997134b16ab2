// The events that a person's hands cause, made in the element's own window.
import { fire, moveFocus } from '../input/events.js';

export { fire };

/** Resolves once the timers that handlers have just set with no delay have run. */
export function settle() {
  return new Promise((resolve) => {
    // Background tabs throttle nested timers; a message starts the count afresh.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      setTimeout(resolve);
    };
    port2.postMessage(0);
  });
}

/**
 * Enters a control, acts and leaves it, so that masks and validation on blur run.
 * @param {HTMLElement} element
 * @param {() => unknown} act
 */
export async function visit(element, act) {
  moveFocus(element, 'focus');
  try {
    await act();
    await settle();
  } finally {
    moveFocus(element, 'blur');
  }
  await settle();
}

/**
 * Presses and releases a key. The default is no key in particular, so it is no site's shortcut.
 * @param {Element} element
 * @param {() => unknown} [whileTyping]
 */
export function stroke(element, whileTyping, key = 'Unidentified', keyCode = 0) {
  /** @param {string} step */
  const send = (step) => fire(element, step, 'KeyboardEvent', { key, keyCode, which: keyCode });
  send('keydown');
  if (whileTyping) {
    send('keypress');
    whileTyping();
  }
  send('keyup');
}

/**
 * Replaces a native control's text.
 * @param {any} control
 * @param {string} text
 */
export function type(control, text) {
  control.select();
  stroke(control, () => {
    // Inputmask has its own idea of the value, and rebuilds it wrongly from a whole new text.
    if (control.inputmask?.setValue) return control.inputmask.setValue(text);
    // React ignores an input event if the value came through the setter that it put on the element.
    Reflect.set(Object.getPrototypeOf(control), 'value', text, control);
    fire(control, 'input', 'InputEvent', { inputType: 'insertText', data: text });
  });
}

/**
 * Clicks with the whole sequence of events, since widgets differ in which one they act on.
 * @param {Element} element
 */
export function press(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const details = { detail: 1, pointerType: 'mouse', clientX: x + width / 2, clientY: y + height / 2 };
  for (const step of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
    fire(element, step, step[0] === 'p' ? 'PointerEvent' : 'MouseEvent', details);
  }
}
