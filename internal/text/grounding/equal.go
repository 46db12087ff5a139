package grounding

import (
	"math"
	"slices"
	"strings"
)

// This file compares two values, allowing for units and rounding.

// equals reports whether the value at i is other in some form, whatever their signs and currencies.
func (r *reading) equals(i int, other *value) bool {
	v := r.terms[i].of
	switch {
	case v.kind == quantity && other.kind == quantity:
		return r.agrees(i, other, r.slack(i))
	case v.kind == quantity && other.kind == date:
		return v.ordinal && int(v.number) == other.day || v.isPlain() && other.year > 0 && v.number == float64(other.year)
	case v.kind == quantity && other.kind == timeOfDay: // as in "from 9 to 5"
		return v.isPlain() && other.minutes%60 == 0 && math.Mod(v.number, 12) == float64(other.minutes/60%12) && v.number <= 24 &&
			len(r.nouns(i)) == 0 && (prepositions[r.word(i-1)] || r.word(i-1) == "until" || i+1 < len(r.terms) && r.terms[i+1].of != nil)
	case v.kind == quantity && other.kind == identifier:
		return v.isPlain() && !v.spelled && len(r.nouns(i)) == 0 && slices.Contains(strings.FieldsFunc(other.text, isNotDigit), v.text) ||
			v.isPlain() && len(v.text) > 2 && strings.HasSuffix(other.text, v.text)
	case v.kind == timeOfDay && other.dimension() == duration: // as in "a lap of 1:35"
		seconds := other.number * other.units[0].factor
		return math.Round(seconds) == float64(v.minutes) || math.Round(seconds/60) == float64(v.minutes)
	case v.kind != other.kind:
		return false
	case v.kind == date:
		return v.sameDate(other.moment)
	case v.kind == timeOfDay:
		return v.sameClock(other.moment)
	}
	return strings.TrimPrefix(fold(v.text), "v") == strings.TrimPrefix(fold(other.text), "v")
}

// A slack is how far below and above a stated number the true one may lie.
type slack struct{ below, above float64 }

// slack allows for rounding, and for words such as "about" and "over".
func (r *reading) slack(i int) slack {
	v := r.terms[i].of
	size, half := math.Abs(v.number), v.step/2*(1+1e-9)
	before := r.word(i - 1)
	if before == "than" || before == "to" && r.word(i-2) == "close" {
		before = r.word(i - 2)
	}
	switch {
	case v.isPlain() && v.number >= 1900 && v.number <= 2100 && len(v.text) == 4:
		return slack{}
	case roughly[before] || strings.HasSuffix(r.claim.sentence[:v.start], "~"):
		rough := max(half, size/25, min(lastPlace(v)/2, size/8))
		return slack{rough, rough}
	case lowerBounds[before]:
		return slack{0, max(v.step, size/2)}
	case upperBounds[before]:
		return slack{max(v.step, size/2), 0}
	case v.dimension() == duration:
		half = min(half, size/10)
	case size >= 1e4 && significantDigits(v) >= 2:
		half = max(half, lastPlace(v)/2)
	}
	return slack{half, half}
}

// lastPlace returns the place of the last digit of a number that is not 0.
func lastPlace(v *value) float64 {
	place := v.step
	for v.number != 0 && place < 1e15 && math.Abs(math.Remainder(v.number, place*10)) < place/2 {
		place *= 10
	}
	return place
}

func significantDigits(v *value) int {
	return 1 + int(math.Log10(max(1, math.Abs(v.number)/lastPlace(v))))
}

// agrees reports whether other, in the unit of the quantity at i, has its size.
func (r *reading) agrees(i int, other *value, s slack) bool {
	_, ok := r.reading(i, other, s)
	return ok
}

// reading returns other in the unit of the quantity at i, if it has its size.
func (r *reading) reading(i int, other *value, s slack) (float64, bool) {
	v := r.terms[i].of
	for _, to := range v.units {
		for _, from := range other.units {
			n, ok := convert(other.number, from, to)
			over := math.Abs(n) - math.Abs(v.number)
			if converted := n != other.number && to.dimension != money && to.dimension != share; converted && math.Abs(over) < math.Abs(n)/100 {
				over = 0
			}
			// A count is exact.
			if v.isPlain() && v.step == 1 && math.Abs(v.number) < 10 && s.above == s.below && s.above < 0.51 && math.Abs(over) > 1e-9 {
				continue
			}
			if ok && over >= -s.below && over <= s.above {
				return n, true
			}
		}
	}
	return 0, false
}

// isNear reports whether the value at i may be other, cut short, in another time zone or in another currency.
func (r *reading) isNear(i int, other *value) bool {
	v := r.terms[i].of
	switch v.kind {
	case timeOfDay:
		return other.hasZone && (v.minutes-other.minutes)%30 == 0 || roughly[r.word(i-1)]
	case date:
		return v.month == 0
	case identifier:
		return false
	}
	s := r.slack(i)
	if s.above != s.below || !sameCurrency(v.currency, other.currency) || v.dimension() != other.dimension() && v.dimension() != money && v.dimension() != share {
		return true
	}
	wide := max(2*s.above, min(lastPlace(v), math.Abs(v.number)/20))
	return r.agrees(i, other, slack{wide * 0.999, wide * 0.999})
}
