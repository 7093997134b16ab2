// Finds switches that are made of plain elements, and tells whether one is on.

const HINTED = ':is([class*=toggle i],[class*=switch i]):not(input,label,form,svg,i,[role]:not([role=button]),[aria-expanded])';
const REAL_BOX = '[type=checkbox],[type=radio],[role=switch],[role=checkbox]';
const ON = /(^|\s|--|(is|toggle|switch)[-_])(on|active|checked|enabled|toggled)(\s|$)/i;
const SAYS_ON = '[aria-checked=true],[aria-pressed=true],[data-checked=true],[data-state=on],[data-state=checked]';
const TALLEST = 40;

/** @type {(element: Element) => boolean} A switch is a small, rounded track with a knob. */
function isTrack(element) {
  if (element.childElementCount > 3 || !/^\s*(on|off)?\s*$/i.test(element.textContent ?? '')) return false;
  const { width, height } = element.getBoundingClientRect();
  if (height < 10 || height > TALLEST || width < 1.4 * height || width > 3 * height) return false;
  const isRounded = parseFloat(getComputedStyle(element).borderTopLeftRadius) >= height / 3;
  const hasKnob = element.querySelector(':scope>:is(div,span):empty') ||
    ['::before', '::after'].some((part) => getComputedStyle(element, part).content === '""');
  return isRounded && !!hasKnob;
}

/** @type {(track: Element) => boolean} */
function drawsRealBox(track) {
  const isBeside = [track.previousElementSibling, track.nextElementSibling].some((other) => other?.matches(REAL_BOX));
  return isBeside || !!track.querySelector(REAL_BOX) || !!track.closest('label')?.control || !!track.closest(REAL_BOX);
}

/** @type {(element: Element) => boolean} */
export const isSwitch = (element) => Element.prototype.matches.call(element, HINTED) && isTrack(element) && !drawsRealBox(element);

/** @type {(scope: ParentNode) => Element[]} Of two tracks in one another, a click on the inner one reaches both. */
export const switchesIn = (scope) => [...scope.querySelectorAll(HINTED)].filter((track) => isSwitch(track) && ![...track.children].some(isSwitch));

/** @type {(track: Element) => Animation[]} */
export const movementsOf = (track) => track.getAnimations({ subtree: true }).filter((animation) => animation instanceof CSSTransition);

/** @type {(track: Element) => boolean} Goes by its markup or, where that is silent, by where its knob rests. */
export function isOn(track) {
  const knob = track.firstElementChild;
  const wrapper = track.parentElement?.matches('[class*=toggle i],[class*=switch i]') ? track.parentElement : null;
  const saysOn = [track, knob, wrapper].some((part) => part && (ON.test(part.getAttribute('class') ?? '') || part.matches(SAYS_ON)));
  if (saysOn || !knob || movementsOf(track).length) return saysOn;
  const [outer, inner] = [track, knob].map((part) => part.getBoundingClientRect());
  const lead = (inner.left - outer.left) - (outer.right - inner.right);
  return getComputedStyle(track).direction === 'rtl' ? lead < -2 : lead > 2;
}
