const INPUT_EVENTS = 'keydown keypress keyup input paste click dblclick pointerdown pointerup mousedown mouseup touchstart touchend focusin';

/**
 * Keeps what a person types and clicks in our interface from bubbling to the site's shortcuts and menus.
 * @param {HTMLElement} element
 */
export function containInput(element) {
  for (const type of INPUT_EVENTS.split(' ')) element.addEventListener(type, (event) => event.stopPropagation());
}
