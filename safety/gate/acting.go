package gate

import (
	"net/url"
	"slices"
	"strings"

	"webmcpd/safety/secrets"
)

// A sign is how strongly an address suggests that requesting it acts.
type sign int

const (
	noSign sign = iota
	// oddCommand is a command that is not known to read, with nothing to act on.
	oddCommand
	// oddCommandOnData is such a command with something to act on.
	oddCommandOnData
	// addsData is "add" or "update" with data. Some frameworks name their forms so.
	addsData
	actingVerb
)

// Acts reports whether the URL itself shows a sign of acting: a token, a verb of
// acting in any of the main languages, or an unknown command on a record. That
// it shows none does not make it harmless.
func Acts(u *url.URL) bool {
	if u == nil {
		return false
	}
	a := readAddress(u)
	return a.hasToken || a.sign() > oddCommand
}

func (a address) sign() sign {
	if a.setsState() || a.actsTogether() || a.givesOrder() {
		return actingVerb
	}
	hasData := a.carriesData()
	isAsset := a.fileKind().IsStatic() && !hasData &&
		!slices.ContainsFunc(a.segments, func(s segment) bool { return isScript(s.kind) })
	segments := a.segments
	if isAsset {
		// /icons/delete.png is a picture, but /delete/photo.png is not.
		segments = segments[:len(segments)-1]
	}
	found := signOfPath(segments, hasData, isAsset)
	for _, p := range a.parameters {
		found = max(found, p.signOfKey(), p.signOfValue(hasData))
	}
	return found
}

func signOfPath(segments []segment, hasData, goesOn bool) sign {
	found := noSign
	for i, s := range segments {
		if !isScript(s.kind) && s.isSlug() {
			continue
		}
		// A slug stands for a record as well as an id does: /block/sam, /users/sam/block.
		hasObject := hasData || goesOn || i+1 < len(segments)
		isCommand := isScript(s.kind) || s.isAllListed()
		switch {
		case s.alwaysActs(), s.isBareCommand() && i == len(segments)-1,
			isCommand && s.has(mayAct) && (hasObject || i >= 2),
			s.is(nounOrVerb) && i > 0 && segments[i-1].isID && i == len(segments)-1:
			return actingVerb
		case isCommand && s.has(adds) && hasObject:
			found = addsData
		}
	}
	return found
}

// actsTogether reports a phrase that is spread over the address: /cart/add, cart.php?action=add.
func (a address) actsTogether() bool {
	var parts [][]string
	for _, s := range a.segments {
		parts = append(parts, s.words)
	}
	for _, command := range a.commands() {
		parts = append(parts, readCode(command.value).words)
	}
	for i := 1; i < len(parts); i++ {
		if len(parts[i-1]) == 1 && len(parts[i]) == 1 && newPhrase(slices.Concat(parts[i-1], parts[i])).is(acts, destroys) {
			return true
		}
	}
	return false
}

func (p parameter) signOfKey() sign {
	key := readCode(p.key)
	switch {
	case p.isFrameworksOwn(key):
		return noSign
	case key.alwaysActs(), p.givesConsent():
		return actingVerb
	case p.class == searchKey || key.has(searches):
		return noSign
	case key.has(mayAct) && key.isAllListed(), key.startsWith(mayAct) && (p.class == recordKey || p.class == stateKey):
		return actingVerb
	case key.startsWith(adds) && p.value != "" && p.class != viewingKey:
		return addsData
	}
	return noSign
}

// isFrameworksOwn reports a name with a leading underscore whose value neither switches it on nor names a record: _unlock=spinner1.
func (p parameter) isFrameworksOwn(key phrase) bool {
	isOn := slices.Contains([]string{"", "true", "on", "yes"}, strings.ToLower(p.value)) || secrets.IsID(p.value) && p.value != "0"
	return strings.HasPrefix(p.key, "_") && !isOn && !key.has(destroys)
}

func (p parameter) signOfValue(hasData bool) sign {
	switch p.class {
	case searchKey:
		// Some sites route by q: ?q=node/7/delete.
		if strings.Contains(p.value, "/") || p.key == "q" && strings.EqualFold(p.value, "logout") {
			return signOfPath(readSegments(p.value), false, false)
		}
		return noSign
	case viewingKey, stateKey:
		if p.key == "type" && hasData && readCode(p.value).is(destroys) {
			return actingVerb
		}
		return noSign
	case commandKey:
		return p.signOfCommand(hasData)
	}
	return signOfPath(readSegments(p.value), hasData && p.class != recordKey, false)
}

func (p parameter) signOfCommand(hasData bool) sign {
	command := readCode(p.value)
	switch {
	case command.alwaysActs(), command.has(mayAct), command.givesOrder():
		return actingVerb
	case command.has(adds) && hasData:
		return addsData
	case isIdle(p.value), command.has(adds), command.opensView(), command.namesView():
		return noSign
	case hasData:
		return oddCommandOnData
	}
	return oddCommand
}

// isIdle reports the values that a list of actions has before one is chosen.
func isIdle(command string) bool {
	return slices.Contains([]string{"", "-1", "0", "-", "none"}, strings.ToLower(strings.TrimSpace(command)))
}

// givesConsent reports the parameter that tells an action from the page that asks about it: item.php?id=7&sure=1.
func (p parameter) givesConsent() bool {
	isNo := slices.Contains([]string{"0", "no", "n", "false", "off"}, strings.ToLower(p.value))
	return p.class == consentKey && !isNo
}

// setsState reports addresses such as order.php?id=7&status=paid.
func (a address) setsState() bool {
	isOneRecord := len(a.segments) > 0 && a.segments[len(a.segments)-1].isID ||
		slices.ContainsFunc(a.parameters, func(p parameter) bool { return secrets.IsID(p.value) && p.class == recordKey })
	return isOneRecord && slices.ContainsFunc(a.parameters, func(p parameter) bool {
		return keyWords().Whole(strings.TrimPrefix(p.key, "is_")) == stateKey && p.value != ""
	})
}
