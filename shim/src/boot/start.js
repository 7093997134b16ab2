/* exported start */
function start() {
  document.currentScript?.remove();
}
