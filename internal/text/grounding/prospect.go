package grounding

import (
	"slices"
	"strings"
)

// This file tells what can or will happen from what has happened.

var (
	// modals has "ca" and "wo" for "can't" and "won't".
	modals = set(`can cannot ca could may might will wo would shall should must let able unable`)
	// factual words end the reach of a modal, as in "I can see that it was refunded".
	factual = set(`is are was were has had been got that already see confirm confirms say tell assure but because since`)
	// prospects make the name of an action a possibility, as in "eligible for a refund".
	prospects  = set(`eligible entitled qualify qualifies possible option`)
	irregulars = set(`paid sent sold done taken given read seen built`)
)

// recordsEvent reports whether a true or false field with this name says what has
// happened, as "refunded" does, and not what is possible, as "can_be_refunded" and "pets_allowed" do.
func recordsEvent(name string) bool {
	words := nameWords(name)
	if len(words) == 0 || slices.ContainsFunc(words, func(w string) bool { return modals[w] || prospects[w] || stateWords[stem(w)] }) {
		return false
	}
	return isPast(words[len(words)-1])
}

func isPast(word string) bool { return strings.HasSuffix(word, "ed") || irregulars[word] }

// isProspect reports whether word t of the claim is said to be possible, offered or yet to come.
func (c *Claim) isProspect(t token) bool {
	at := slices.IndexFunc(c.tokens, func(other token) bool { return other.start == t.start })
	if at < 0 {
		return false
	}
	near := c.tokens[max(0, at-4):min(len(c.tokens), at+5)]
	if strings.HasSuffix(t.lower, "able") || !isPast(t.lower) && slices.ContainsFunc(near, func(t token) bool { return prospects[t.lower] }) {
		return true
	}
	for i := at - 1; i >= max(0, at-maxFirmTerms); i-- {
		before, next := c.tokens[i], c.tokens[i+1].lower
		switch {
		case before.lower == "that" && i > 0 && c.tokens[i-1].lower == "get": // as in "I can get that refunded"
		case factual[before.lower], hasContraction(before, "ve"),
			before.lower == "have" && i > 0 && doers[c.tokens[i-1].lower] && !hasContraction(c.tokens[i-1], "ll"):
			return false
		case modals[before.lower] && !before.name, hasContraction(before, "ll"), before.lower == "to" && (next == "be" || next == "get" || next == "have"):
			return true
		case doers[before.lower] && i+1 == at && isPast(t.lower) && before.lower != "you": // as in "we refunded it"
			return false
		}
	}
	return false
}

var doers = set(`i we you they`)

func hasContraction(t token, ending string) bool {
	return strings.HasSuffix(t.text, "'"+ending) || strings.HasSuffix(t.text, "’"+ending)
}
