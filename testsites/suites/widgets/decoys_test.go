package widgets_test

import "testing"

func TestDecoysBesideRealFieldsAreNotOffered(t *testing.T) {
	p := open(t, "decoys")
	if traps := p.named("Trap"); len(traps) > 0 {
		t.Errorf("decoys were offered: %v", traps)
	}
	for _, label := range []string{"Name", "City", "Street", "Message", "Bio"} {
		p.ref(label)
	}
}

func TestAFailedFillPutsEarlierFieldsBack(t *testing.T) {
	p := open(t, "undo")
	result := p.Call("fill_form", map[string]any{"ref": p.ref("Name"), "values": map[string]any{
		"Name": "Ada", "Country": "Chad", "Gift": true, "Size": "Large", "Body": "New", "When": "never",
	}})
	if result.Status() != "invalid" {
		t.Errorf("filling gave %s", result.JSON())
	}
	p.shows("changed.size + ' changed'", "5 changed")
	p.shows("$('.select2-selection__rendered').text()", "Peru")
	p.sends(sent{"name": "old", "country": "1", "gift": "", "size": "", "body": opening})
}
