package page

import "strings"

var tagFlags = func() map[string]Flags {
	flags := map[string]Flags{"pre": Block | Preformatted, "del": Struck, "s": Struck, "strike": Struck}
	for tag := range strings.FieldsSeq(`address article aside blockquote body caption center dd details div dl dt fieldset
		figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 header hr html legend li main menu nav ol p search
		section summary table tbody td tfoot th thead tr ul dialog`) {
		flags[tag] = Block
	}
	for tag := range strings.FieldsSeq("head script style template noscript noframes datalist") {
		flags[tag] = DisplayNone
	}
	return flags
}()

// guessFlags reads from the markup what only a browser can know.
func guessFlags(e *Element) Flags {
	flags := tagFlags[e.Tag]
	for _, attr := range e.Node.Attr {
		switch attr.Key {
		case "hidden":
			flags |= DisplayNone
		case "onclick":
			flags |= HasHandler
		case "checked", "selected":
			flags |= Checked
		case "contenteditable":
			if !strings.EqualFold(attr.Val, "false") {
				flags |= Editable
			}
		}
	}
	if e.Tag == "dialog" && !e.Has("open") {
		flags |= DisplayNone
	}
	if (e.Tag == "input" || e.Tag == "textarea") && strings.TrimSpace(e.Value()) != "" {
		flags |= Prefilled
	}
	return flags
}
