package secrets

import "strings"

// A keyFormat is a credential that announces itself by its first characters.
type keyFormat struct {
	prefixes string
	// isBody tests the bytes after the prefix, of which there are at least shortest.
	isBody   func(byte) bool
	shortest int
	// isKey, if set, has the last word on the body.
	isKey func(body string) bool
	// keepsPrefix is set where the prefix is a word of the sentence.
	keepsPrefix bool
}

var keyFormats = []keyFormat{
	{prefixes: "sk_live_,sk_test_,rk_live_,rk_test_,whsec_,ghp_,gho_,ghu_,ghs_,ghr_,github_pat_,glpat-,shpat_,shpss_,dop_v1_,GOCSPX-,sq0atp-,sq0csp-," +
		"xoxb-,xoxp-,xoxa-,xoxr-,xoxs-,xapp-,sk-ant-,sk-proj-", isBody: isSlugByte, shortest: 10},
	{prefixes: "sk-,key-,npm_,hf_,pypi-", isBody: isSlugByte, shortest: 20, isKey: func(body string) bool { return LooksRandom(body) || all(body, isAlnum) }},
	{prefixes: "AIza", isBody: isSlugByte, shortest: 30},
	{prefixes: "AKIA,ASIA", isBody: func(b byte) bool { return isUpper(b) || isDigit(b) }, shortest: 16},
	{prefixes: "SG.,ya29.,hvs.", isBody: alnumOr("_-."), shortest: 24},
	// JSON Web Tokens.
	{prefixes: "eyJ", isBody: alnumOr("_-."), shortest: 16, isKey: func(body string) bool { return strings.Count(body, ".") >= 2 }},
	// Password hashes.
	{prefixes: "$1$,$2a$,$2b$,$2x$,$2y$,$5$,$6$,$7$,$y$,$P$,$H$,$S$,$wp$,$apr1$,$argon2,$scrypt$,$pbkdf2,pbkdf2_sha,pbkdf2:,:pbkdf2:,scrypt:,{SHA},{SSHA},{MD5},{CRYPT}",
		isBody: alnumOr("$./+=,:-"), shortest: 20},
	{prefixes: "*", isBody: isHex, shortest: 40, isKey: func(body string) bool { return body == strings.ToUpper(body) }},
	{prefixes: "Bearer ,bearer ", isBody: isTokenByte, shortest: 8, isKey: func(body string) bool { return hasDigit(body) || len(body) >= 20 }, keepsPrefix: true},
	{prefixes: "Authorization: Basic ,authorization: Basic ", isBody: isTokenByte, shortest: 8, keepsPrefix: true},
}

type keyPrefix struct {
	text   string
	format *keyFormat
}

// keyPrefixes lists the prefixes by their first byte.
var keyPrefixes = func() (byFirstByte [256][]keyPrefix) {
	for i, format := range keyFormats {
		for prefix := range strings.SplitSeq(format.prefixes, ",") {
			byFirstByte[prefix[0]] = append(byFirstByte[prefix[0]], keyPrefix{prefix, &keyFormats[i]})
		}
	}
	return byFirstByte
}()

// findKeys finds API keys, web tokens, password hashes and private keys.
func findKeys(spans []span, s string) []span {
	for at := 0; at < len(s); at++ {
		if len(keyPrefixes[s[at]]) == 0 || !startsWord(s, at) {
			continue
		}
		if key, ok := keyAt(s, at); ok {
			spans = append(spans, key)
			at = key.end - 1
		}
	}
	return findPrivateKeys(spans, s)
}

func keyAt(s string, at int) (span, bool) {
	// A body is judged by its start, so that a long one that fails costs little.
	const judged = 1024
	for _, prefix := range keyPrefixes[s[at]] {
		if !strings.HasPrefix(s[at:], prefix.text) {
			continue
		}
		format, start := prefix.format, at+len(prefix.text)
		body := s[start:skip(s[:min(len(s), start+judged)], start, format.isBody)]
		if len(body) < format.shortest || len(body) < judged && format.isKey != nil && !format.isKey(body) {
			continue
		}
		end := skip(s, start, format.isBody)
		// A sentence's punctuation is left out, unless the body has nothing else.
		if trimmed := strings.TrimRight(s[start:end], ".,"); trimmed != "" {
			end = start + len(trimmed)
		}
		if format.keepsPrefix {
			return span{start, end}, true
		}
		return span{at, end}, true
	}
	return span{}, false
}

// findPrivateKeys finds PEM and PGP blocks. One that was cut short runs to the end of the text.
func findPrivateKeys(spans []span, s string) []span {
	const begin, end, dashes, longestHeader = "-----BEGIN ", "-----END ", "-----", 48
	for at := strings.Index(s, begin); at >= 0; at = indexFrom(s, begin, at+1) {
		if !strings.Contains(s[at:min(len(s), at+longestHeader)], "PRIVATE KEY") {
			continue
		}
		stop := len(s)
		if footer := indexFrom(s, end, at); footer >= 0 {
			if last := indexFrom(s, dashes, footer+len(end)); last >= 0 {
				stop = last + len(dashes)
			}
		}
		spans = append(spans, span{at, stop})
		at = stop - 1
	}
	return spans
}
