package browser

import (
	"os"
	"path/filepath"
)

// Viewport sets the size of the viewport, in CSS pixels.
func (tab *Tab) Viewport(width, height int) {
	tab.t.Helper()
	tab.CDP("Emulation.setDeviceMetricsOverride",
		map[string]any{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}, nil)
}

// Phone emulates a phone's screen, on which a page without a viewport tag is laid out wide and zoomed out.
func (tab *Tab) Phone() {
	tab.t.Helper()
	tab.CDP("Emulation.setDeviceMetricsOverride",
		map[string]any{"width": 390, "height": 844, "deviceScaleFactor": 2, "mobile": true}, nil)
	tab.CDP("Emulation.setTouchEmulationEnabled", map[string]any{"enabled": true}, nil)
}

// EmulateMedia sets a media feature, such as "prefers-color-scheme" to "dark", and keeps those set before.
func (tab *Tab) EmulateMedia(feature, value string) {
	tab.t.Helper()
	tab.media[feature] = value
	var features []map[string]string
	for name, value := range tab.media {
		features = append(features, map[string]string{"name": name, "value": value})
	}
	tab.CDP("Emulation.setEmulatedMedia", map[string]any{"features": features}, nil)
}

// Screenshot writes a PNG of the viewport.
func (tab *Tab) Screenshot(path string) {
	tab.t.Helper()
	var picture struct{ Data []byte }
	tab.CDP("Page.captureScreenshot", nil, &picture)
	tab.check("saving a screenshot", os.MkdirAll(filepath.Dir(path), 0o750))
	tab.check("saving a screenshot", os.WriteFile(path, picture.Data, 0o600))
}
