/* exported restoreDisplay */

/**
 * Applies the visitor's stored stylesheet before first paint, and loads the rest only if there is one.
 * @param {Host} host
 * @param {string} source the boot script's URL
 */
function restoreDisplay(host, source) {
  try {
    const { version, css, early } = host.parse(localStorage['webmcpd:display']);
    if (version !== 1 || !css || !host.builtinTools.some((tool) => tool.module === 'display')) return;
    const sheet = (host.sheet = new CSSStyleSheet());
    sheet.replaceSync(css + early);
    document.adoptedStyleSheets.push(sheet);
    // Without the module there would be no control to undo it with.
    import(source.replace(/boot\.js.*/, 'display/state.js')).then((module) => module.resume(host), () => sheet.replaceSync(''));
  } catch {
    // Nothing is stored, or it is damaged: the site keeps its own look.
  }
}
