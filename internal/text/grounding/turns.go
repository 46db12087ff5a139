package grounding

import "slices"

// updates mark a sentence that knowingly replaces an earlier one.
var updates = set(`now actually correction corrected updated changed instead mistake apologies apologize sorry longer previously`)

// Contradictions returns the claims of an answer that conflict with earlier answers.
// The question tells when a new value belongs to a new subject.
func Contradictions(answer, question string, earlier []string) []*Claim {
	var sources []Source
	for _, text := range earlier {
		sources = append(sources, Source{Text: text})
	}
	x := newIndex(sources, []string{question})
	var found []*Claim
	for _, c := range claimsOf(answer) {
		if !c.asserts || c.isAdvice || c.admitsSilence || slices.ContainsFunc(c.tokens, func(t token) bool { return updates[t.lower] }) {
			continue
		}
		passage := x.closest(c.words).tokens
		if _, reason := conflict(c.words, passage, func(t token) bool { return x.given[t.key] }); reason != "" && shared(content(passage), c.words) >= 0.5 {
			c.Reasons = []string{"an earlier answer " + reason}
			found = append(found, c)
		}
	}
	return found
}

// Topic counts the words that say what a task is about, those of an answer, and those in both.
func Topic(task, answer string) (inTask, inAnswer, inBoth int) {
	keys := func(text string) map[string]bool {
		found := map[string]bool{}
		for _, t := range content(tokenize(text)) {
			if !requests[t.key] {
				found[t.key] = true
			}
		}
		return found
	}
	asked, answered := keys(task), keys(answer)
	for key := range asked {
		if answered[key] {
			inBoth++
		}
	}
	return len(asked), len(answered), inBoth
}
