/* exported createWatcher */
/* global noteListeners, notePast */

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
  const { passwords } = host;
  const watched = new WeakSet();
  const { matches, querySelectorAll, closest } = Element.prototype;

  /** @type {(node: any, selector: string) => any[]} */
  const within = (node, selector) =>
    node.nodeType !== 1 ? [] : matches.call(node, selector) ? [node] : node.firstChild ? [...querySelectorAll.call(node, selector)] : [];

  /** @param {HTMLInputElement} field */
  function notePassword(field) {
    passwords.add(field);
    if (passwords.size > 200) passwords.delete([...passwords][0]);
  }

  /**
   * A GET form puts its passwords in the next page's address, where only their names can give them away.
   * @param {any} event
   */
  function notePasswordsInAddress({ target: form }) {
    within(form, PASSWORD).forEach(notePassword);
    try {
      for (const field of passwords) if (field.form === form && form.method !== 'post') sessionStorage['webmcpd:secret:' + field.name] = 1;
    } catch {
      // Without storage, nothing is remembered.
    }
  }

  return (/** @type {any} */ root, childList = true) => {
    if (watched.has(root)) return;
    watched.add(root);

    /** Chromium would offer such a form itself, passwords and all, and submit it unasked. */
    function undeclare() {
      for (const form of isNative ? root.querySelectorAll('form[toolname]') : []) {
        const names = ['toolname', 'tooldescription', 'toolautosubmit'].filter((name) => form.hasAttribute(name));
        host.declared.set(form, names.map((name) => [name, /** @type {string} */ (form.getAttribute(name))]));
        for (const name of names) form.removeAttribute(name);
      }
    }

    /** @param {any[]} records */
    function notice(records) {
      // The manifest covers what the parser adds to the top document, one node at a time.
      const isParsing = root === document && document.readyState === 'loading';
      let hasChanged;
      for (const { target, attributeName, oldValue, addedNodes, removedNodes } of records) {
        if (attributeName === 'type' && /^password$/i.test(oldValue)) notePassword(target);
        hasChanged ||= attributeName && target.hasAttribute('toolname');
        for (const node of removedNodes) within(node, PASSWORD).forEach(notePassword);
        hasChanged ||= !isParsing && [...addedNodes, ...removedNodes].some((node) => node.shadowRoot ||
          within(node, FORMS + ',input:not([type=hidden],[type=checkbox],[type=radio]),select,textarea')[0] ||
          (within(node, 'input:not([type=hidden]),option')[0] && target.nodeType === 1 && closest.call(target, FORMS)));
      }
      if (hasChanged || isParsing) undeclare();
      if (hasChanged) host.changed();
    }

    const observer = new MutationObserver(notice);
    const observe = () => observer.observe(root, { childList, subtree: true, attributeFilter: ['type', 'toolname'], attributeOldValue: true });
    const watchNodes = () => {
      if (childList) return;
      childList = true;
      observe();
      undeclare();
      if (root !== document && root.querySelector(FORMS)) host.changed();
    };
    // Older versions of Chromium have no context on the document to listen to.
    childList ||= isNative && !root.modelContext;
    observe();
    if (!childList) {
      // Chromium tells of a form that a script has declared before any agent can call it.
      root.modelContext?.addEventListener?.('toolchange', () => childList || undeclare());
      root.addEventListener('readystatechange', watchNodes);
      // document.open() drops that listener, and the root element with it.
      new MutationObserver((records) => (watchNodes(), notice(records))).observe(root, { childList: true });
    }
    const view = root.defaultView;
    if (!view) return;
    noteListeners(host, view);
    notePast(host, view);
    // The observer cannot see into shadow roots.
    view.addEventListener('focusin', (/** @type {Event} */ event) => within(event.composedPath()[0], PASSWORD).forEach(notePassword), true);
    view.addEventListener('formdata', notePasswordsInAddress, true);
    // Scripts keep their own references to these, so the guard needs a way in from the start.
    for (const [owner, name] of [[view, 'fetch'], [view.HTMLFormElement.prototype, 'submit'], [view.Navigator.prototype, 'sendBeacon']]) {
      owner[name] = new Proxy(owner[name], { apply: (send, self, args) => (host.hooks[name] ?? Reflect.apply)(send, self, args, view) });
    }
  };
}
