package ui_test

import (
	"strings"
	"testing"

	"webmcpd/testsites/harness/browser"
)

// faintText lists text below WCAG's contrast of 4.5, which axe cannot work out in the top layer.
const faintText = `{
	const luminance = colour => colour.match(/[\d.]+/g).slice(0, 3).map(part => part / 255)
		.reduce((sum, c, i) => sum + [0.2126, 0.7152, 0.0722][i] * (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4), 0.05);
	const background = element => (colour => colour.startsWith('rgb(') ? colour : background(element.parentElement))(getComputedStyle(element).backgroundColor);
	return [...root.querySelectorAll('*')].filter(element => element.checkVisibility() && element.firstChild?.data).filter(element => {
		const ratio = luminance(getComputedStyle(element).color) / luminance(background(element));
		return Math.max(ratio, 1 / ratio) < 4.5;
	}).map(element => element.textContent).join();
}`

func TestInterfaceIsAccessibleInEitherColourScheme(t *testing.T) {
	for _, scheme := range []string{"light", "dark"} {
		t.Run(scheme, func(t *testing.T) {
			// axe cannot look into closed shadow roots.
			tab := openConsole(t, `<script src="/npm/axe-core/axe.min.js"></script><script>
				const attach = Element.prototype.attachShadow;
				Element.prototype.attachShadow = function () { return attach.call(this, {mode: 'open'}) };
			</script>`+checkoutForm)
			tab.EmulateMedia("prefers-color-scheme", scheme)
			audit := func(hosts ...string) {
				t.Helper()
				wantEqual(t, "faults", tab.EvalString(`axe.run('`+strings.Join(hosts, ",")+`', {runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa']})
					.then(({passes, violations}) => !passes.length ? 'nothing was checked' :
						violations.map(rule => rule.id + ': ' + rule.nodes.map(node => node.html)).join('\n'))`), "")
				for _, host := range hosts {
					wantEqual(t, "faint text in "+host, inShadow[string](tab, host, faintText), "")
				}
			}

			tab.ClickInShadow(drawerTag, "See the page get_page_context")
			tab.ClickInShadow(drawerTag, "Send a form place_order")
			mark(tab, `card`)
			markPrepared(tab)
			audit(drawerTag, marksTag, noticesTag)
			tab.ClickInShadow(drawerTag, "Tools")
			tab.ClickInShadow(drawerTag, "place_order")
			audit(drawerTag)
			askArmed(tab, longPrompt)
			audit(browser.PanelTag)
		})
	}
}
