package words

import "strings"

// This file reduces English words to stems, by the algorithm of M. F. Porter, "An algorithm
// for suffix stripping" (1980). The core of Synth links no library for it.

// A rule replaces a suffix. In each list a suffix comes before any that it ends with.
type rule struct{ suffix, replacement string }

var (
	plurals  = []rule{{"sses", "ss"}, {"ies", "i"}, {"ss", "ss"}, {"s", ""}}
	compound = []rule{
		{"ational", "ate"}, {"tional", "tion"}, {"enci", "ence"}, {"anci", "ance"}, {"izer", "ize"}, {"abli", "able"}, {"alli", "al"},
		{"entli", "ent"}, {"eli", "e"}, {"ousli", "ous"}, {"ization", "ize"}, {"ation", "ate"}, {"ator", "ate"}, {"alism", "al"},
		{"iveness", "ive"}, {"fulness", "ful"}, {"ousness", "ous"}, {"aliti", "al"}, {"iviti", "ive"}, {"biliti", "ble"},
	}
	derived = []rule{{"icate", "ic"}, {"ative", ""}, {"alize", "al"}, {"iciti", "ic"}, {"ical", "ic"}, {"ful", ""}, {"ness", ""}}
	endings = []rule{
		{"al", ""}, {"ance", ""}, {"ence", ""}, {"er", ""}, {"ic", ""}, {"able", ""}, {"ible", ""}, {"ant", ""}, {"ement", ""}, {"ment", ""},
		{"ent", ""}, {"ou", ""}, {"ism", ""}, {"ate", ""}, {"iti", ""}, {"ous", ""}, {"ive", ""}, {"ize", ""},
	}
)

// stem leaves alone a word that is short, or that has anything but the letters a to z.
func stem(word string) string {
	if len(word) < 3 || strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return word
	}
	word = withoutTense(replaceSuffix(word, plurals, 0))
	if rest, ok := strings.CutSuffix(word, "y"); ok && hasVowel(rest) {
		word = rest + "i"
	}
	word = replaceSuffix(replaceSuffix(word, compound, 1), derived, 1)
	if !strings.HasSuffix(word, "sion") && !strings.HasSuffix(word, "tion") {
		word = replaceSuffix(word, endings, 2)
	} else if rest := strings.TrimSuffix(word, "ion"); measure(rest) > 1 {
		word = rest
	}
	if rest, ok := strings.CutSuffix(word, "e"); ok && (measure(rest) > 1 || measure(rest) == 1 && !endsShort(rest)) {
		word = rest
	}
	if strings.HasSuffix(word, "ll") && measure(word) > 1 {
		word = word[:len(word)-1]
	}
	return word
}

// replaceSuffix applies the first rule whose suffix the word has, if the rest has the least measure.
func replaceSuffix(word string, rules []rule, least int) string {
	for _, r := range rules {
		if rest, ok := strings.CutSuffix(word, r.suffix); ok {
			if measure(rest) < least {
				return word
			}
			return rest + r.replacement
		}
	}
	return word
}

// withoutTense removes -ed and -ing.
func withoutTense(word string) string {
	if strings.HasSuffix(word, "eed") {
		return replaceSuffix(word, []rule{{"eed", "ee"}}, 1)
	}
	rest, ok := strings.CutSuffix(word, "ed")
	if !ok {
		rest, ok = strings.CutSuffix(word, "ing")
	}
	last := len(rest) - 1
	switch {
	case !ok || !hasVowel(rest):
		return word
	case last > 0 && rest[last] == rest[last-1] && isConsonant(rest, last) && !strings.Contains("lsz", rest[last:]):
		return rest[:last]
	case strings.HasSuffix(rest, "at"), strings.HasSuffix(rest, "bl"), strings.HasSuffix(rest, "iz"), measure(rest) == 1 && endsShort(rest):
		return rest + "e"
	}
	return rest
}

func isConsonant(word string, at int) bool {
	switch word[at] {
	case 'a', 'e', 'i', 'o', 'u':
		return false
	case 'y':
		return at == 0 || !isConsonant(word, at-1)
	}
	return true
}

func hasVowel(word string) bool {
	for at := range len(word) {
		if !isConsonant(word, at) {
			return true
		}
	}
	return false
}

// measure counts the places where a consonant follows a vowel.
func measure(word string) (count int) {
	for at := 1; at < len(word); at++ {
		if isConsonant(word, at) && !isConsonant(word, at-1) {
			count++
		}
	}
	return count
}

// endsShort reports whether a word ends as "hop" does: consonant, vowel, and a consonant other than w, x or y.
func endsShort(word string) bool {
	last := len(word) - 1
	return last >= 2 && isConsonant(word, last-2) && !isConsonant(word, last-1) && isConsonant(word, last) && !strings.Contains("wxy", word[last:])
}
