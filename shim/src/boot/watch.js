/* exported createWatcher */

/**
 * Returns what watches a document from its start for the three things that cannot be
 * found out later: fields that were passwords, declarative tools, and forms that come and go.
 * @param {Host} host
 * @param {boolean} isNative
 * @returns {Host['watch']}
 */
function createWatcher(host, isNative) {
  const FORMS = 'form,[role=form],[role=search]';
  const PASSWORD = 'input[type=password]';
  const watched = new WeakSet();
  const { matches, querySelectorAll, closest } = Element.prototype;

  /** @type {(node: any, selector: string) => any[]} */
  const within = (node, selector) =>
    node.nodeType !== 1 ? [] : matches.call(node, selector) ? [node] : node.firstChild ? [...querySelectorAll.call(node, selector)] : [];

  /** @param {HTMLInputElement} field */
  function notePassword(field) {
    host.passwords.add(field);
    if (host.passwords.size > 200) host.passwords.delete([...host.passwords][0]);
  }

  /**
   * Chromium would offer such a form itself, passwords and all, and submit it unasked.
   * @param {Element} form
   */
  function undeclare(form) {
    const names = ['toolname', 'tooldescription', 'toolautosubmit'].filter((name) => form.hasAttribute(name));
    host.declared.set(form, names.map((name) => [name, form.getAttribute(name) ?? '']));
    for (const name of names) form.removeAttribute(name);
  }

  const observer = new MutationObserver((records) => {
    for (const { target, attributeName, oldValue, addedNodes, removedNodes } of /** @type {any[]} */ (records)) {
      // The manifest covers what the parser adds to the top document, one node at a time.
      const isParsing = document.readyState === 'loading' && (target.ownerDocument ?? target) === document;
      if (attributeName === 'type' && /^password$/i.test(oldValue)) notePassword(target);
      const isDeclared = attributeName === 'toolname' && target.hasAttribute('toolname');
      if (isDeclared && isNative) undeclare(target);
      let hasChanged = isDeclared;
      for (const node of removedNodes) within(node, PASSWORD).forEach(notePassword);
      for (const node of [...addedNodes, ...removedNodes]) {
        if (node.nodeType !== 1) continue;
        if (isNative) within(node, 'form[toolname]').forEach(undeclare);
        hasChanged ||= !isParsing && (!!node.shadowRoot || within(node, FORMS).length > 0 ||
          (target.nodeType === 1 && !!closest.call(target, FORMS) && within(node, 'input:not([type=hidden]),select,textarea,option').length > 0));
      }
      if (hasChanged) host.changed();
    }
  });

  return (root) => {
    if (watched.has(root)) return;
    watched.add(root);
    observer.observe(root, { childList: true, subtree: true, attributeFilter: ['type', 'toolname'], attributeOldValue: true });
    /** @type {any} */
    const view = /** @type {Document} */ (root).defaultView;
    if (!view) return;
    // The observer cannot see into shadow roots.
    view.addEventListener('focusin', (/** @type {Event} */ event) => within(event.composedPath()[0], PASSWORD).forEach(notePassword), true);
    // Scripts keep their own references to these, so the guard needs a way in from the start.
    for (const [owner, name] of [[view, 'fetch'], [view.HTMLFormElement.prototype, 'submit'], [view.Navigator.prototype, 'sendBeacon']]) {
      owner[name] = new Proxy(owner[name], { apply: (send, self, args) => (host.hooks[name] ?? Reflect.apply)(send, self, args, view) });
    }
  };
}
