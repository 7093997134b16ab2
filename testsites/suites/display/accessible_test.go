package display_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"webmcpd/testsites/harness/browser"
	"webmcpd/testsites/harness/front"
	"webmcpd/testsites/harness/npm"
)

var images = flag.String("images", "", "the folder to write the documentation's pictures to")

// leastContrast finds the visible text with the lowest contrast. Its background is
// that of the first opaque box under it on the screen, which need not be an ancestor.
const leastContrast = `(() => {
	const channels = colour => colour.match(/[\d.]+/g).map(Number);
	const luminance = rgb => [.2126, .7152, .0722].reduce((sum, weight, i) =>
		sum + weight * (rgb[i] <= 10 ? rgb[i] / 255 / 12.92 : ((rgb[i] / 255 + .055) / 1.055) ** 2.4), 0);
	let least = {ratio: 21, texts: 0};
	for (const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT); walker.nextNode();) {
		const element = walker.currentNode.parentElement, text = walker.currentNode.data.trim();
		if (!text || !element.checkVisibility({visibilityProperty: true, opacityProperty: true}) || element.closest(':disabled')) continue;
		element.scrollIntoView({block: 'center'});
		const box = element.getClientRects()[0], stack = box ? document.elementsFromPoint(box.left + box.width / 2, box.top + box.height / 2) : [];
		if (!stack.includes(element) || box.width < 3) continue;
		const paper = stack.slice(stack.indexOf(element)).map(e => channels(getComputedStyle(e).backgroundColor)).find(c => c[3] !== 0) ?? [255, 255, 255];
		let opacity = 1;
		for (let e = element; e; e = e.parentElement) opacity *= getComputedStyle(e).opacity;
		const ink = channels(getComputedStyle(element).color).map((c, i, all) => paper[i] + (c - paper[i]) * opacity * (all[3] ?? 1));
		const [a, b] = [ink, paper].map(c => luminance(c) + .05), ratio = Math.max(a / b, b / a);
		least = {...(ratio < least.ratio ? {ratio, text} : least), texts: least.texts + 1};
	}
	scrollTo(0, 0);
	return least;
})()`

type contrast struct {
	Ratio float64
	Text  string
	Texts int
}

// violations names each element that breaks an axe-core rule, by a number that it keeps.
func violations(tab *browser.Tab) (found []string) {
	tab.Eval(`axe.run({elementRef: true}).then(({violations}) => violations.flatMap(({id, nodes}) =>
		nodes.map(({element}) => id + ' ' + element.localName + ' ' + (element.serial ??= window.serials = (window.serials ?? 0) + 1))))`, &found)
	return found
}

// checkAccessible applies the preset, in a light and in a dark browser, and takes it off again.
func checkAccessible(t *testing.T, tab *browser.Tab) {
	t.Helper()
	axe, err := os.ReadFile(npm.Path(t, "axe-core/axe.min.js"))
	if err != nil {
		t.Fatal(err)
	}
	tab.Eval(string(axe)+";0", nil)
	for _, scheme := range []string{"light", "dark"} {
		tab.EmulateMedia("prefers-color-scheme", scheme)
		var designed, changed contrast
		known := violations(tab)
		tab.Eval(leastContrast, &designed)
		tab.Expect("done", "set_display", browser.Args{"preset": "accessible"})
		if tab.Eval(leastContrast, &changed); changed.Ratio < 7 || changed.Texts < 5 {
			t.Errorf("%s, %s: %+v", tab.URL(), scheme, changed)
		}
		now := violations(tab)
		t.Logf("%s, %s: least contrast %.1f to %.1f, axe-core findings %d to %d", tab.URL(), scheme, designed.Ratio, changed.Ratio, len(known), len(now))
		tab.Expect("done", "reset_display", nil)
		// The site's own scripts may have added to the page since the first count.
		known = append(known, violations(tab)...)
		if added := slices.DeleteFunc(now, func(v string) bool { return slices.Contains(known, v) }); len(added) > 0 {
			t.Errorf("%s, %s: the preset adds %q", tab.URL(), scheme, added)
		}
	}
	tab.EmulateMedia("prefers-color-scheme", "light")
}

func TestTheAccessiblePresetOnTheShop(t *testing.T) {
	tab, _ := openShop(t, front.Policy("inspector: false"))
	tab.Viewport(940, 600)
	checkAccessible(t, tab)
	if *images != "" {
		tab.Screenshot(filepath.Join(*images, "display-before.png"))
		tab.Expect("done", "set_display", browser.Args{"preset": "accessible"})
		arrange(tab, "done", hide("previous_prices"), hide("banners"), hide("sponsored"), sort("products", "price"), before("products.price", "products.title"))
		tab.Screenshot(filepath.Join(*images, "display-after.png"))
	}
}
