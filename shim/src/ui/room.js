// Keeps all of the page within reach while the drawer is open.

// Below the first width the drawer is always a sheet at the bottom, and from the second on it is always at the side.
const NARROW = 760;
const WIDE = 1280;
// As in drawer.css.
const SIDE_WIDTH = 380;

/**
 * Returns how wide the page is when it is given that much less room. A page of a fixed width does not shrink.
 * @param {CSSStyleSheet} sheet
 * @param {number} room
 */
function widthBeside(sheet, room) {
  // Only what overflows on the far side can be measured.
  sheet.replaceSync(`html{margin-left:${room}px!important}`);
  const { scrollWidth, clientWidth } = document.scrollingElement ?? document.documentElement;
  return { width: scrollWidth - room, fits: scrollWidth <= clientWidth };
}

/**
 * Puts the drawer beside a page that can be narrowed, and below one that cannot.
 * The custom properties keep marks and notices off the drawer.
 * @param {HTMLElement} card
 * @param {HTMLElement} box
 * @param {AbortSignal} signal
 */
export function makeRoom(card, box, signal) {
  const sheet = new CSSStyleSheet();
  const resizes = new ResizeObserver(() => {
    const zoom = document.documentElement.currentCSSZoom || 1;
    const { width, fits } = widthBeside(sheet, SIDE_WIDTH / zoom);
    const isSheet = box.offsetWidth < NARROW || (innerWidth < WIDE && !fits);
    card.classList.toggle('sheet', isSheet);
    const size = card.getBoundingClientRect();
    const room = `${(isSheet ? size.height : size.width) / zoom}px!important`;
    // A margin is no part of what can be scrolled, so a page that is too wide gets a spacer.
    const spacer = fits ? '' : `html::after{content:"";position:absolute;top:0;left:${width / zoom}px;width:${room};height:1px}`;
    sheet.replaceSync(
      isSheet
        ? `html{padding-bottom:${room};scroll-padding-bottom:${room};--webmcpd-drawer-height:${card.offsetHeight}px}`
        : `html{margin-right:${room};scroll-padding-right:${room};--webmcpd-drawer-width:${card.offsetWidth}px}${spacer}`,
    );
  });
  resizes.observe(box);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  signal.addEventListener('abort', () => {
    resizes.disconnect();
    document.adoptedStyleSheets = [...document.adoptedStyleSheets].filter((other) => other !== sheet);
  });
}
