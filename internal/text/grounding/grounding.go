// Package grounding compares English text with its sources, without a model: by
// words, numbers, names, dates, negation and the fields of JSON.
package grounding

import (
	"cmp"
	"math"
	"slices"
)

// Support returns how likely it is that sources support all of an answer, and the
// claims that they seem not to, worst first. The answer may also use what is in
// given, such as the question. It reports false if the answer claims nothing.
func Support(answer string, sources, given []string) (score float64, unsupported []*Claim, ok bool) {
	claims := judged(answer, sources, given)
	if len(claims) == 0 {
		return 0, nil, false
	}
	score = fitted.score(claims)
	slices.SortStableFunc(claims, func(a, b *Claim) int { return cmp.Compare(fitted.blame(b), fitted.blame(a)) })
	for i, c := range claims {
		if fitted.blame(c) < namedFrom && (i > 0 || score >= passing) {
			break
		}
		if len(c.Reasons) == 0 {
			c.Reasons = []string{"much of its wording is not in the sources"}
		}
		unsupported = append(unsupported, c)
	}
	return score, unsupported, true
}

const (
	// A claim is named from this much blame, and the worst one always is unless the answer passes.
	namedFrom = 0.2
	passing   = 0.8
)

func judged(answer string, sources, given []string) []*Claim {
	claims := claimsOf(answer)
	if len(claims) > 0 {
		x := newIndex(sources, given)
		for _, c := range claims {
			x.judge(c)
		}
	}
	return claims
}

// A model gives each claim a risk, by logistic regression. An answer is supported
// if none of its claims' risks comes true.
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

func (m *model) blame(c *Claim) float64 { return max(m.risk(c), c.evidence()) }

// priorOdds takes a probability from the fitted rows, of which 44% are bad, to
// answers of which one in five is.
const priorOdds = 3

// score also discounts by the share of the answer that has plain evidence against
// it. The weights come from long answers, where one odd number is weak evidence;
// in an answer of one sentence it is the whole answer. An answer with a number
// that no source has never passes.
func (m *model) score(claims []*Claim) float64 {
	supported, against, ceiling := 1.0, 0.0, 1.0
	for _, c := range claims {
		supported *= 1 - m.risk(c)
		against += c.evidence() / float64(len(claims))
		if c.features[newNumber] > 0 {
			ceiling = passing
		}
	}
	supported = priorOdds * supported / (priorOdds*supported + 1 - supported)
	return ceiling * supported * (1 - against)
}

// evidence is set by judgement, not fitted: an answer that is all one such claim
// is blocked for the first sort, and flagged for the others.
func (c *Claim) evidence() float64 {
	f := &c.features
	switch {
	case f[newNumber]+f[newName]+f[contraryField]+f[wrongSchedule]+f[reversed] > 0:
		return 0.75
	case f[swapped]+f[emptyField]+f[newCount] > 0:
		return 0.5
	case f[newShare] >= 0.6:
		return 0.3
	}
	return 0
}
