// Checkboxes, radio buttons and switches: native, drawn by a stylesheet, declared by ARIA or home-made.

import { NAMED_CONTROL, isShown } from './dom.js';
import { fire, press, visit } from './gestures.js';
import { isOn, isSwitch, movementsOf } from './switches.js';
import { waitFor } from './waiting.js';

const RADIO = '[type=radio],[role=radio]';
const BOX = RADIO + ',[type=checkbox],[role=checkbox],[role=switch],[aria-checked]';
const WIDEST_DRAWN_BOX = 60;

/** @param {any} element */
const isTicked = (element) => element.checked ?? (element.matches(BOX) ? element.ariaChecked === 'true' : isOn(element));

/** @type {(element: any, wanted: boolean) => Promise<void>} */
async function tick(element, wanted) {
  if (isTicked(element) === wanted) return;
  if (!wanted && element.matches(RADIO)) throw new Error('Choose another radio button instead.');
  // iCheck cancels clicks on the input, and listens on a sheet that it lays over it.
  const target = element.matches(':has(+.iCheck-helper)') ? element.nextElementSibling : element;
  await visit(element, () => target.matches('input') ? target.click() : press(target));
  // A home-made switch may be read by where its knob comes to rest.
  if (!element.matches(BOX)) await waitFor(element, () => !movementsOf(element).length);
}

/** @type {(input: any) => Element | undefined} Either its label is drawn as the box, or it lies transparent in a small drawn one. */
function drawnBox(input) {
  const parent = input.parentElement;
  const liesInBox = input.offsetWidth && parent?.offsetWidth < WIDEST_DRAWN_BOX;
  const candidates = [...input.labels, ...(liesInBox ? [parent] : [])];
  return candidates.find((box) => isShown(box) && !box.querySelectorAll(NAMED_CONTROL)[1]);
}

/** @type {(radio: any) => () => Promise<void>} */
function rememberGroup(radio) {
  const group = radio.closest('[role=radiogroup]') ?? radio.getRootNode();
  const members = () => [...group.querySelectorAll(RADIO)].filter((other) => other.name === radio.name && other.form === radio.form);
  const ticked = members().find(isTicked);
  const value = ticked?.value;
  return async () => {
    // The page may have drawn the group again, or given its buttons other meanings.
    const again = ticked?.isConnected && ticked.value === value ? ticked : value && members().find((other) => other.value === value);
    if (again) return tick(again, true);
    if (!radio.checked) return;
    radio.checked = false;
    fire(radio, 'change');
  };
}

/** @type {(element: any) => import('./read.js').Widget | undefined} */
export function tickBox(element) {
  if (!element.matches(BOX) && !isSwitch(element)) return;
  return {
    get standIn() {
      return element.localName === 'input' ? drawnBox(element) : null;
    },
    ...(!element.matches(BOX) && { read: () => String(isOn(element)) }),
    write: (wanted) => tick(element, wanted),
    remember() {
      if (element.matches(RADIO)) return rememberGroup(element);
      const wasTicked = isTicked(element);
      return () => tick(element, wasTicked);
    },
  };
}
