// Tells what a person can see of an element. The flags are those of synth/page/element.go.

export const DISPLAY_NONE = 1, OFFSCREEN = 2, HAS_HANDLER = 4, POINTER = 8, BLOCK = 16, PREFORMATTED = 32, STRUCK = 64,
  CHECKED = 128, PREFILLED = 256, AGENT_SET = 512, CHANGED = 1024, EDITABLE = 2048, SPACED = 4096,
  LISTENS = 1 << 14, BLOCKED = 1 << 15, BOLD = 1 << 16, HIGHLIGHTED = 1 << 17, DRAWING = 1 << 18;

/**
 * What an element's style says, which elements in the same place and of the same class share.
 * @typedef {object} Look
 * @property {number} flags
 * @property {string} [cursor]
 * @property {string} [visibility]
 * @property {string} [whiteSpace]
 * @property {string} background the colour behind its text, or '' for a picture
 * @property {string} [paint] its own background colour, or ''
 * @property {boolean} [isBold]
 * @property {boolean} [isPlaced] it is positioned
 * @property {boolean} [hidesText] its own text is tiny, transparent or the colour of its background
 * @property {boolean} [clips] it may be too small to show what is inside
 * @property {Record<string, Look>} children
 */

const FAR = -500;
const DRAGS = /^(grab|move|all-scroll|\w+-resize)$/;
const CLEAR = /^rgba\(.*, 0\)$/;

let hovered = '', sheetCount = -1;

/**
 * Reports whether a stylesheet shows a hidden element when something is pointed at.
 * @param {Element} element
 */
function showsOnHover(element) {
  if (sheetCount !== document.styleSheets.length) {
    sheetCount = document.styleSheets.length;
    hovered = styleRules()
      .filter(({ selectorText, style }) => selectorText.includes(':hover ') && (style.visibility === 'visible' || /^[^n]/.test(style.display)))
      .map((rule) => rule.selectorText.split(',').filter((one) => one.includes(':hover')).join().replaceAll(':hover', '')).join();
  }
  return !!hovered && Element.prototype.matches.call(element, `:is(${hovered})`);
}

/**
 * @param {any} group a stylesheet, or an at-rule that holds rules or imports them
 * @returns {CSSStyleRule[]}
 */
function rulesIn(group) {
  if (group.disabled || (group.media && !matchMedia(group.media.mediaText).matches)) return [];
  try {
    return [...(group.styleSheet ?? group).cssRules ?? []].flatMap((rule) => (rule.selectorText ? rule : rulesIn(rule)));
  } catch {
    return []; // another origin's
  }
}

/** @returns {CSSStyleRule[]} The rules of the page's stylesheets that apply on this screen. */
export const styleRules = () => [...document.styleSheets].flatMap(rulesIn);

/** @type {() => Look} */
export const pageLook = () => ({ flags: 0, background: 'rgb(255, 255, 255)', children: Object.create(null) });

/**
 * @param {Element} element
 * @param {Look} outer its parent's
 * @returns {Look}
 */
export function lookOf(element, outer) {
  const style = getComputedStyle(element);
  const { display, cursor, visibility, whiteSpace, color, backgroundColor, position, marginLeft } = style;
  const isPlaced = position !== 'static';
  const isLifted = position === 'absolute' || position === 'fixed';
  const isFar = (/** @type {string} */ length) => parseFloat(length) < FAR;
  // Sites fade content in as it is scrolled to.
  const isStill = () => style.transitionDuration === '0s' && style.animationName === 'none';
  const isFaded = +style.opacity < 0.05 && (isLifted || isStill());
  const isOffScreen = isFar(marginLeft) ||
    (isPlaced && (isFar(style.left) || isFar(style.top) || isFar(style.right)) &&
      (!isLifted || isOutside(element.getBoundingClientRect())));
  const isClipped = (isLifted && /^rect\([01]px,? [01]px/.test(style.clip)) ||
    ((/^inset\((50|100)%/.test(style.clipPath) || style.transform.startsWith('matrix(0, 0,')) && (isLifted || isStill()));
  const isUnrendered = display === 'none' || (visibility !== 'visible' && visibility !== outer.visibility);
  // What lies behind a lifted element is not its parent.
  const background = style.backgroundImage !== 'none' ? '' : !CLEAR.test(backgroundColor) ? backgroundColor : isPlaced ? '' : outer.background;
  const isBold = +style.fontWeight >= 600;
  return {
    cursor, visibility, whiteSpace, background, isBold, isPlaced, children: Object.create(null),
    paint: CLEAR.test(backgroundColor) ? '' : backgroundColor,
    hidesText: parseFloat(style.fontSize) < 3 || isFar(style.textIndent) || (background !== '' && (color === background || CLEAR.test(color))),
    clips: style.overflowX !== 'visible' && display !== 'inline' && display !== 'contents',
    flags: (isUnrendered ? (showsOnHover(element) ? OFFSCREEN : DISPLAY_NONE) : 0) |
      (isFaded || isOffScreen || isClipped ? OFFSCREEN : 0) |
      (cursor === 'pointer' && outer.cursor !== cursor ? POINTER : 0) |
      (outer.cursor !== cursor && DRAGS.test(cursor) ? LISTENS : 0) |
      (isBold && !outer.isBold ? BOLD : 0) |
      (/^(inline|contents|ruby)/.test(display) ? 0 : BLOCK) |
      (display.startsWith('inline-') || parseFloat(marginLeft) > 2 ? SPACED : 0) |
      (/^(pre|break)/.test(whiteSpace) && whiteSpace !== outer.whiteSpace ? PREFORMATTED : 0) |
      (style.textDecorationLine.includes('line-through') ? STRUCK : 0),
  };
}

/** @param {DOMRect} box */
const isOutside = (box) => box.right + scrollX <= 0 || box.bottom + scrollY <= 0 || box.left > 3 * innerWidth;

/**
 * Reports whether a rendered element has no room to be seen in.
 * @param {Element} element
 */
export function isTiny(element) {
  const box = element.getBoundingClientRect();
  return element.checkVisibility() && (box.width <= 1 || box.height <= 1 || box.right + scrollX < 4 * FAR);
}
