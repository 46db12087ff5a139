// Package grounding compares English text with its sources, without a model: by
// words, numbers, names, dates, negation and the records of structured data.
package grounding

import "math"

// A Source is a text, or structured data, that an answer should rest on.
type Source struct {
	Text string
	// Args are the arguments of the call that gave the text, as JSON. They say what it is about.
	Args string
	// Failed is set if the text is the error of the call.
	Failed bool
	// Earlier is set if it comes from an earlier turn of the conversation.
	Earlier bool
}

// An Outcome is what the sources say of a claim.
type Outcome string

// The outcomes. This package finds no claim Unsupported: a judge does.
const (
	Supported    Outcome = "supported"
	Contradicted Outcome = "contradicted"
	Undecided    Outcome = "undecided"
	Unsupported  Outcome = "unsupported"
)

// A Method is how an outcome was reached.
type Method string

// The methods.
const (
	ByWords      Method = "words"
	ByValue      Method = "value"
	ByArithmetic Method = "arithmetic"
)

// Support decides each claim of an answer. The answer may also use what is in given, whose
// first text is the question. Courteous is set if the answer has sentences that only are.
func Support(answer string, sources []Source, given []string) (claims []*Claim, courteous bool) {
	claims, courteous = judged(answer, sources, given)
	fitted.decide(claims)
	return claims, courteous
}

func judged(answer string, sources []Source, given []string) (claims []*Claim, courteous bool) {
	all := claimsOf(answer)
	if len(all) == 0 {
		return nil, false
	}
	x := newIndex(sources, given)
	var earlier []term
	for _, c := range all {
		if c.asserts {
			x.judge(c, earlier)
		}
		switch {
		case c.isAdvice && c.By == "" && len(c.Reasons) == 0:
			courteous = true
		case c.asserts:
			claims = append(claims, c)
		}
		if terms := c.terms(); anyIdea(terms, func(w string) bool { return x.table.naming[w] }) {
			earlier = terms
		}
	}
	return claims, courteous
}

// A model gives each claim a risk, by logistic regression.
type model struct {
	bias    float64
	weights [featureCount]float64
}

func (m *model) risk(c *Claim) float64 {
	sum := m.bias
	for f, value := range c.features {
		sum += m.weights[f] * value
	}
	return 1 / (1 + math.Exp(-sum))
}

const (
	// likelyUnsupported is the risk from which a claim is suspect without any plain evidence against it.
	likelyUnsupported = 0.45
	// A claim is foreign if it has this share of words that no source has.
	foreignShare = 0.6
)

// decide gives each claim its risk, and marks those that are very likely unsupported: by
// their risk, or since they are foreign to the sources and make up much of the answer.
func (m *model) decide(claims []*Claim) {
	foreign := 0
	for _, c := range claims {
		if c.isForeign() {
			foreign++
		}
	}
	for _, c := range claims {
		c.Risk = m.risk(c)
		c.Suspect = c.Outcome == Undecided && (len(c.Reasons) > 0 || c.Risk >= likelyUnsupported || c.isForeign() && 3*foreign >= len(claims))
	}
}

func (c *Claim) isForeign() bool {
	return c.features[newShare] >= foreignShare && !anyWord(c.terms(), possibilities) && (c.By == "" || c.features[newRun] >= math.Log1p(5))
}

// priorOdds takes a probability from the fitted rows, of which 44% are bad, to
// answers of which one in five is.
const priorOdds = 3

// Score is below 0.3 if a claim is contradicted or unsupported, from there to below 0.8 if one is suspect,
// and otherwise at least 0.8. Within those bands it is how likely it is that no claim's risk comes true.
func Score(claims []*Claim) float64 {
	sound, floor, width := 1.0, 0.8, 0.2
	for _, c := range claims {
		sound *= 1 - c.Risk
		if c.Outcome == Contradicted || c.Outcome == Unsupported {
			floor, width = 0, 0.29
		} else if c.Suspect && floor > 0 {
			floor, width = 0.3, 0.49
		}
	}
	return floor + width*priorOdds*sound/(priorOdds*sound+1-sound)
}
