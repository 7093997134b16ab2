// Applies the compiled stylesheet, and marks what its rules cannot tell from markup alone.
import { host, invoke } from '../host.js';

const PAINT = 'data-webmcpd-paint', PROBE = 'data-webmcpd-probe', WIDE = 'data-webmcpd-wide';
const SKIPPED = /^(script|style|option|br|img|svg|head|select|textarea|webmcpd-.*)$/;

let css = '', needs = '', frame = 0, isApplied = false;
/** @type {Map<Document | ShadowRoot, CSSStyleSheet>} Frames and open shadow roots need the sheet too. */
let sheets;
/** @type {Element[]} */
let added = [];
/** @type {MutationObserver} */
let observer;

/** @param {Document | ShadowRoot} root */
function adopt(root) {
  const doc = root.ownerDocument ?? /** @type {Document} */ (root), view = /** @type {any} */ (doc.defaultView);
  if (!view) return void sheets.delete(root);
  let sheet = doc === document ? (host.sheet ??= new CSSStyleSheet()) : sheets.get(doc);
  if (root === doc) {
    sheet ??= /** @type {CSSStyleSheet} */ (new view.CSSStyleSheet());
    // A frame inherits its zoom.
    sheet.replaceSync(doc === document ? css : css.replace(/zoom:[^}]*/g, ''));
  }
  if (!sheet) return;
  sheets.set(root, sheet);
  if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
  if (css) observer.observe(root, { subtree: true, childList: true });
}

/** @type {(colour: string) => {lightness: number, alpha: number}} */
function measure(colour) {
  const [red, green, blue, alpha = 1] = (colour.match(/[\d.]+/g) ?? []).map(Number);
  return { lightness: (red + green + blue) / 765, alpha };
}

/**
 * Says how an element is to be recoloured, from the site's own style for it. look.css.tmpl has a rule for each answer.
 * @param {Element} element
 */
function paintOf(element) {
  const style = getComputedStyle(element);
  const { backgroundImage, maskImage } = style;
  const { lightness, alpha } = measure(style.backgroundColor), surface = lightness > 0.98 ? 'paper' : 'panel';
  if (maskImage && maskImage !== 'none') return alpha ? 'mask' : '';
  if (element.localName === 'input') return alpha ? '' : 'bare';
  if (!alpha && backgroundImage === 'none') {
    if (style.borderImageSource !== 'none') return 'frameless';
    if (+style.opacity > 0.3 && +style.opacity < 1) return 'faint';
    return style.borderWidth !== '0px' && /, 0\)/.test(style.borderColor) ? 'bare' : '';
  }
  // A size is read only where it decides, since that lays the whole page out.
  const isPicture = backgroundImage.includes('url(');
  if (/\S/.test(element.textContent ?? '') && !(parseFloat(style.textIndent) < -500)) {
    // An icon beside the words stays; a picture behind them goes.
    const isIcon = isPicture && style.backgroundRepeat.startsWith('no-repeat') && !/cover|100%/.test(style.backgroundSize) && element.clientHeight < 64;
    return isIcon && !alpha ? '' : surface;
  }
  if (invoke(element, 'querySelector', 'input,select,textarea,button')) return surface;
  // An icon is drawn to match the text around it.
  if (isPicture && !alpha && element.clientWidth < 48) return measure(style.color).lightness < 0.6 ? 'dark-icon' : 'light-icon';
  // A swatch or a bar says something by its colour. A large plain box is a backdrop for other elements' text.
  return !isPicture && alpha === 1 && element.clientWidth > 100 && element.clientHeight > 40 ? surface : 'keep';
}

/** @param {Element} top */
function survey(top) {
  /** @type {[Element, string][]} */
  const paints = [];
  const isRecoloured = needs.includes('colours'), probes = [top];
  /** @param {Element} element */
  const visit = (element) => {
    if (SKIPPED.test(element.localName)) return;
    if (isRecoloured && !/^(html|body)$/.test(element.localName)) paints.push([element, paintOf(element)]);
    const { shadowRoot, contentDocument, isContentEditable } = /** @type {HTMLIFrameElement} */ (element);
    // Whatever is in an editor may be saved, our marks included.
    if (isContentEditable) return;
    if (/^i?frame$/.test(element.localName)) element.addEventListener('load', enterFrame);
    if (contentDocument) enterFrame.call(element);
    if (shadowRoot) adopt(shadowRoot);
    for (const child of shadowRoot?.children ?? []) probe(child);
    for (const child of Reflect.get(Element.prototype, 'children', element)) visit(child);
  };
  /** @param {Element} element */
  const probe = (element) => {
    probes.push(element);
    if (isRecoloured) invoke(element, 'setAttribute', PROBE, '');
    visit(element);
  };
  probe(top);
  for (const [element, paint] of paints) invoke(element, paint ? 'setAttribute' : 'removeAttribute', PAINT, paint);
  for (const element of probes) invoke(element, 'removeAttribute', PROBE);
}

/** @this {Element} */
function enterFrame() {
  const doc = /** @type {HTMLIFrameElement} */ (this).contentDocument;
  if (!doc?.documentElement || !css) return;
  adopt(doc);
  if (doc.designMode !== 'on') survey(doc.documentElement);
}

/** Lets boxes with a width in pixels shrink, from the outside in, until enlarged text fits the window. */
function fit() {
  const page = document.documentElement;
  /** @type {Element[]} */
  let level = document.body && needs.includes('fit') ? [document.body] : [];
  for (let depth = 0; level.length && depth < 30 && page.scrollWidth > page.clientWidth + 1; depth++) {
    const wide = level.filter((element) => {
      const { left, right, width } = invoke(element, 'getBoundingClientRect');
      return width > page.clientWidth / 3 && (right + scrollX > page.clientWidth + 1 || left + scrollX < -1) && !(/** @type {HTMLElement} */ (element).isContentEditable);
    });
    const inner = level.filter((element) => element.scrollWidth > page.clientWidth / 3 / (element.currentCSSZoom || 1) && (element === document.body || getComputedStyle(element).overflowX === 'visible'));
    for (const element of wide) invoke(element, 'setAttribute', WIDE, '');
    level = inner.flatMap((element) => [...Reflect.get(Element.prototype, 'children', element)].slice(0, 50)).slice(0, 500);
  }
}

function surveyAdded() {
  const tops = added.filter((element) => element.isConnected && !element.parentElement?.isContentEditable);
  added = [];
  frame = 0;
  // Each survey restyles the page once, so many are dearer than one of everything.
  for (const top of tops.length > 20 ? [document.documentElement] : tops) survey(top);
}

/** @param {MutationRecord[]} records */
function onAdded(records) {
  for (const { addedNodes } of records) for (const node of addedNodes) if (node.nodeType === 1) added.push(/** @type {Element} */ (node));
  if (added.length) frame ||= requestAnimationFrame(surveyAdded);
}

/**
 * Runs a task that moves elements and puts them back, so that they need no new survey.
 * @template T
 * @param {() => T} task
 * @returns {T}
 */
export function withoutSurvey(task) {
  onAdded(observer?.takeRecords() ?? []);
  try {
    return task();
  } finally {
    observer?.takeRecords();
  }
}

/** @param {string} attribute */
function unmark(attribute) {
  for (const root of sheets.keys()) for (const element of root.querySelectorAll(`[${attribute}]`)) invoke(element, 'removeAttribute', attribute);
}

/**
 * @param {string} stylesheet empty for the site's own look
 * @param {string} wanted names the marks that the stylesheet needs: "colours" and "fit"
 */
export function applyLook(stylesheet, wanted) {
  sheets ??= new host.builtins.Map();
  observer ??= new MutationObserver(onAdded);
  if (isApplied && stylesheet === css && wanted === needs) return void (css && adopt(document));
  isApplied = true;
  // The whole page is about to be surveyed.
  observer.takeRecords();
  added = [];
  css = stylesheet;
  needs = wanted;
  for (const root of [document, ...sheets.keys()]) adopt(root);
  unmark(WIDE);
  if (!needs.includes('colours')) unmark(PAINT);
  // The old way to animate is out of any stylesheet's reach.
  for (const marquee of document.querySelectorAll('marquee')) marquee[css.includes('animation-duration') ? 'stop' : 'start']();
  if (!css) return observer.disconnect();
  addEventListener('resize', fit);
  survey(document.documentElement);
  fit();
}
