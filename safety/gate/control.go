package gate

import (
	"slices"
	"strings"

	"webmcpd/safety/words"
)

// judgeControl lets a script control run under the guard, which holds whatever it sends, unless it shows a sign of acting.
func judgeControl(a Action) Judgement {
	switch {
	case a.OpensDialog && !a.Unguarded && !isYes(a.Name):
		// The dialog's own button is the one that acts.
		return disclosure
	case closesEditor(a), asksForMore(a):
	case controlActs(a):
		return actingName
	case consents(a):
		return consent
	}
	if a.Discloses {
		return disclosure
	}
	return underGuard(a)
}

func underGuard(a Action) Judgement {
	if a.Unguarded {
		return unguarded
	}
	return scriptControl
}

func controlActs(a Action) bool {
	// Longer names are those of records, such as the subject of a mail.
	const longestCommand, longestSentence = 4, 8
	name := readName(a.Name)
	isCommand := len(name.words) <= longestCommand || len(name.words) <= longestSentence && name.startsWith(destroys, acts)
	return isCommand && name.alwaysActs() && !name.isTitle() || hintsDestroy(a)
}

// hintsDestroy reports an id, class or icon such as "btn-delete".
func hintsDestroy(a Action) bool { return readCode(a.Hints).has(destroys) }

// asksForMore reports a name such as "Move to…", whose ellipsis says that a choice comes first.
func asksForMore(a Action) bool {
	hasEllipsis := strings.HasSuffix(a.Name, "…") || strings.HasSuffix(a.Name, "...")
	return hasEllipsis && StakeOf(a) == ""
}

// closesEditor reports Cancel, and the Save or OK of a dialog with fields. These often change only the page's memory.
func closesEditor(a Action) bool {
	if BacksOut(a.Name) {
		return !a.InRecord
	}
	if !a.InEditor || StakeOf(a) != "" || isYes(a.Name) {
		return false
	}
	return !a.Surroundings.Ask() && (MayAnswer(a.Name) || purposeWords().Has(a.Name, "saving"))
}

// Commits reports a script's button that sends whatever changes the page has gathered.
func Commits(a Action) bool {
	return (a.Kind == Control || a.ByScript) && purposeWords().Has(a.Name, "saving", "committing")
}

// Confirms reports whether a button only says yes to the action that the person approved by that name and stake.
func Confirms(a Action, approved string, stake Stake) bool {
	own := StakeOf(a)
	if own != "" && own != stake {
		return false
	}
	name, earlier := readName(a.Name), readName(approved)
	answer := readAnswer(a.Name)
	if len(name.words) == 0 || answer.startsWith(saysNo) || BacksOut(a.Name) {
		return false
	}
	// "Delete all" is not what "Delete" approved.
	for i, word := range name.words {
		isAnswer := slices.ContainsFunc(answer.matches, func(m words.Match) bool { return m.First <= i && i <= m.Last })
		isPlain := newPhrase([]string{word}).is(filler) || confirmWords().Whole(word) != ""
		isSameVerb := own != "" && newPhrase([]string{word}).is(destroys) && !NamesLogout(word)
		if !isAnswer && !isPlain && !isSameVerb && !slices.Contains(earlier.words, word) {
			return false
		}
	}
	return true
}
