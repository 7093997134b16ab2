package manifests

import (
	"bytes"
	"strings"

	"golang.org/x/net/html/atom"

	"webmcpd/safety/secrets"
	"webmcpd/synth/page/skim"
)

// addOpener adds a start tag with its attributes masked.
func (x *excerpt) addOpener(i int) {
	raw := x.outline.raw(i)
	if x.outline.tags[i].Name == atom.Form && !isRooted(skim.Attribute(raw, "action")) {
		x.usesAddress = true
	}
	done := 0
	for each := skim.Attributes(raw); each.Next(); {
		name := each.Name()
		if name[0] <= 'Z' {
			name = bytes.ToLower(name)
		}
		switch value := each.Value(); {
		case len(value) == 0, isReadVerbatim(name):
		case x.isTested(name, value):
			x.splitsID = x.splitsID || x.masks.hidesID(value)
		default:
			x.text = append(x.text, raw[done:each.ValueStart]...)
			x.addValue(i, name, value)
			done = each.ValueEnd
		}
	}
	x.text = append(x.text, raw[done:]...)
}

// isReadVerbatim reports an attribute that the engine reads word for word.
func isReadVerbatim(name []byte) bool {
	switch string(name) {
	case "name", "type", "role", "style", "placeholder", "alt", "label", "pattern", "min", "max", "step", "minlength", "maxlength",
		"aria-valuemin", "aria-valuemax", "aria-placeholder", "charset", "content", "accept-charset":
		return true
	}
	return false
}

// isTested reports a value that stays whole because a selector of the policy may test it. A link to another page is left to addTestedLink.
func (x *excerpt) isTested(name, value []byte) bool {
	leavesPage := string(name) == "href" && value[0] != '#'
	return !leavesPage && x.masks.needs.passedTests(name, value) > 0
}

// addValue adds an attribute's value, with all masked that does not change what the engine makes of it.
func (x *excerpt) addValue(i int, name, value []byte) {
	t := &x.outline.tags[i]
	switch string(name) {
	case "id", "class", "for", "form", "list", "aria-labelledby", "aria-describedby", "aria-controls", "aria-owns", "popovertarget":
		kinds := maskIDs
		if t.Name == atom.Body || t.Name == atom.Html {
			kinds |= maskNames
		}
		x.text = x.masks.append(x.text, value, kinds)
	case "action", "formaction":
		x.addAction(value)
	case "value":
		if t.Name == atom.Input {
			x.addInputValue(x.outline.raw(i), value)
		} else {
			x.text = append(x.text, value...)
		}
	case "aria-label", "title":
		// A large part of the page does not name the controls in it.
		if t.keep == tagOnly && t.last-i > 2*rowTags && t.Name != atom.Form {
			x.text = x.masks.appendUnread(x.text, value)
		} else {
			x.text = append(x.text, value...)
		}
	case "d", "points", "viewBox": // of drawings
		x.text = x.masks.appendUnread(x.text, value)
	default:
		x.addOtherValue(t, name, value)
	}
}

// addOtherValue adds the value of a link, a handler or a site's own attribute.
func (x *excerpt) addOtherValue(t *tag, name, value []byte) {
	isLink := string(name) == "href" && !bytes.Contains(value, []byte("script:"))
	isData := bytes.HasPrefix(name, []byte("data-"))
	switch {
	case string(name) == "href" && x.masks.needs.passedTests(name, value) > 0:
		x.addTestedLink(name, value)
	case bytes.HasPrefix(name, []byte("data-agent")), bytes.HasPrefix(name, []byte("tool")), bytes.HasSuffix(name, []byte("format")):
		x.text = append(x.text, value...)
	case value[0] == '#':
		x.text = x.masks.append(x.text, value, maskIDs)
	case t.isSought:
		x.addAction(value)
	case x.masks.allowed != maskTokens && (isLink || isData && !isKeyword(value)):
		x.text = append(x.text, wordMask...)
	default:
		x.text = x.masks.append(x.text, value, maskTokens|maskIDs|maskNames)
	}
}

// addTestedLink masks a link as long as it still has all that the policy's selectors look for.
func (x *excerpt) addTestedLink(name, link []byte) {
	start := len(x.text)
	x.addAction(link)
	if needs := x.masks.needs; needs.passedTests(name, x.text[start:]) != needs.passedTests(name, link) {
		x.text = append(x.text[:start], link...)
	}
}

// isKeyword reports whether a value may be a state that a stylesheet goes by, or name another element.
func isKeyword(value []byte) bool {
	const longest = 24
	return len(value) <= longest && value[0] >= 'a' && runLength(value, digit|letter|joiner) == len(value)
}

// addAction keeps the origin, and the words of the path, which are part of a form's key.
func (x *excerpt) addAction(action []byte) {
	if scheme, rest, found := bytes.Cut(action, []byte("//")); found && !bytes.ContainsAny(scheme, "/?") {
		origin := len(scheme) + len("//") + lengthBefore(rest, "/?#")
		x.text, action = append(x.text, action[:origin]...), action[origin:]
	}
	end := lengthBefore(action, "?;#")
	x.text = x.masks.append(x.text, action[:end], maskTokens|maskNumbers)
	x.text = x.masks.append(x.text, action[end:], inAddress)
}

// isStamp reports whether a value is a time or a token made of numbers.
func isStamp(value []byte) bool {
	const shortest = 12
	return len(value) >= shortest && len(bytes.Trim(value, "0123456789:")) == 0
}

func lengthBefore(text []byte, stops string) int {
	if at := bytes.IndexAny(text, stops); at >= 0 {
		return at
	}
	return len(text)
}

func (x *excerpt) addInputValue(tag, value []byte) {
	switch strings.ToLower(string(skim.Attribute(tag, "type"))) {
	case "hidden":
		switch {
		case secrets.IsToken(value), isStamp(value):
			x.text = append(x.text, tokenMask...)
		case bytes.IndexByte(value, ' ') >= 0:
			x.text = x.masks.appendValue(x.text, nil, value)
		default:
			x.text = x.masks.append(x.text, value, inAddress)
		}
	case "", "text", "search", "email", "url", "tel", "date", "time", "datetime-local", "month", "week", "color":
		x.text = x.masks.appendValue(x.text, skim.Attribute(tag, "name"), value)
	case "number":
		// A value with a fraction or a step decides which other values are allowed.
		if runLength(value, digit) == len(value) && skim.Attribute(tag, "step") == nil {
			x.text = x.masks.append(x.text, value, maskNumbers)
		} else {
			x.text = append(x.text, value...)
		}
	default:
		x.text = append(x.text, value...)
	}
}
