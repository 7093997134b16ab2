//go:build bench

package tasks

// playwrightPaths were written after seeing the pages, so like ours they have no wrong turns.
var playwrightPaths = map[string]func(*playwright){
	"D1": func(p *playwright) {
		p.look(`textbox`)
		p.fill(`textbox`, "restore", true)
		p.look(`Ask|Restore`)
	},
	"D2": func(p *playwright) {
		p.look(`Edit this page`)
		p.click(`link "Edit this page`)
		p.look(`====== Holidays|button "Save"`)
		// A snapshot loses a textarea's line breaks, so its text cannot be typed back.
		p.call("press_key", args{"key": "Control+End"})
		p.call("type", args{"target": p.ref(`textbox \[active\]`), "text": "Carol is on call.", "slowly": true})
		p.click(`button "Save"`)
		p.look(`on call`)
	},
	"D3": func(p *playwright) {
		p.look(`textbox "Wiki title|button "Save"`)
		p.fill(`textbox "Wiki title`, "Ops Handbook", false)
		p.click(`button "Save"`)
		p.look(`successfully`)
	},
	"M1": func(p *playwright) {
		p.look(`searchbox`)
		p.fill(`searchbox`, "backups holidays", true)
		p.look(`checked`)
	},
	"M2": func(p *playwright) {
		p.look(`link "Edit"`)
		p.click(`link "Edit"`)
		p.look(`textbox|button "Save changes"`)
		p.call("fill_form", args{"fields": []args{
			{"name": "Text", "type": "textbox", "target": p.ref(`textbox "Wikitext`), "value": "Backups run hourly. See [[Holidays]]."},
			{"name": "Summary", "type": "textbox", "target": p.ref(`textbox "Summary`), "value": "new schedule"},
		}})
		p.click(`button "Save changes"`)
		p.look(`hourly`)
	},
	"M3": func(p *playwright) {
		p.look(`tab "Appearance"`)
		p.click(`tab "Appearance"`)
		// A model is slower than the script that builds this menu.
		p.setUp("run_code_unsafe", args{"code": `(page) => page.waitForSelector('#wpTimeCorrection [role=combobox]').then(() => {})`})
		p.look(`Time zone`)
		p.click(`Time zone:`, `combobox`)
		p.look(`Europe/Berlin|button "Save"`)
		p.click(`option "Europe/Berlin"`)
		p.click(`button "Save"`)
		p.look(`have been saved`)
	},
	"W1": func(p *playwright) {
		p.look(`Holiday schedule” \(Edit\)`)
		p.click(`link "“Holiday schedule” \(Edit\)`)
		p.look(`ask Carol|button "Update"`)
		p.call("type", args{"target": p.ref(`iframe`, `paragraph`), "text": "The office is closed on 24 December."})
		p.click(`button "Update"`)
		p.look(`Post updated`)
	},
	"W2": func(p *playwright) {
		p.look(`combobox "Timezone"|button "Save Changes"`)
		p.choose(`combobox "Timezone"`, "Berlin")
		p.click(`button "Save Changes"`)
		p.look(`Settings saved`)
	},
	"W3": func(p *playwright) {
		p.look(`checkbox "Select New printer"|combobox "Select bulk action"|button "Apply"`)
		p.click(`checkbox "Select New printer"`)
		p.choose(`combobox "Select bulk action"`, "Move to Trash")
		p.click(`button "Apply"`)
		p.look(`moved to the Trash`)
	},
	"A1": func(p *playwright) {
		p.look(`link "select"`)
		p.click(`link "select"`)
		p.look(`Zoë Müller|enterprise`)
	},
	"A2": func(p *playwright) {
		p.look(`link "edit"|Ada Byron`)
		p.click(`link "edit"`)
		p.look(`radio "enterprise"|button "Save"`)
		p.click(`radio "enterprise"`)
		p.click(`button "Save"`)
		p.look(`has been updated`)
	},
	"A3": func(p *playwright) {
		p.look(`checkbox|Sam O'Neil`)
		p.click(`id%5D=2`, `checkbox`)
		// Delete has no ref until a row is ticked.
		p.look(`button "Delete"`)
		p.click(`button "Delete"`)
		p.call("handle_dialog", args{"accept": true})
		p.look(`affected`)
	},
}
