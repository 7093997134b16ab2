/* exported noteListeners */

/**
 * Notes what a page's scripts listen to, which a browser does not tell afterwards.
 * @param {Host} host
 * @param {any} view
 */
function noteListeners(host, view) {
  const { pointer, scroll } = host.listening;
  const POINTER = /^((dbl)?click|(mouse|pointer)(down|up)|contextmenu)$/;

  /** @type {(owner: any, name: string, note: (self: any, first: any) => unknown) => void} */
  function after(owner, name, note) {
    owner[name] = new Proxy(owner[name], {
      apply(original, self, args) {
        Reflect.apply(original, self, args);
        note(self ?? view, args[0]);
      },
    });
  }

  after(view.EventTarget.prototype, 'addEventListener', (target, type) => (type === 'scroll' ? scroll.add(target) : POINTER.test(type) && pointer.add(target)));
  after(view.IntersectionObserver.prototype, 'observe', (_, target) => scroll.add(target));
}
