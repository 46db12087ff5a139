package grounding

import (
	"math"
	"slices"
	"strings"
)

// This file finds the spans between moments, and the moments that a span leads to.

// spans tries the time between two dates, or two times of day.
func (s *search) spans() {
	if v := s.terms[s.i].of; v.dimension() != duration && !slices.Contains(v.units, inMinutes) {
		return
	}
	moments := s.moments()
	spoken := slices.DeleteFunc(slices.Clone(moments), func(f *field) bool { return !s.speaksOf(f) })
	if len(spoken) >= 2 {
		moments = spoken
	}
	for _, a := range moments {
		for _, b := range moments {
			if a == b || a.value.kind != b.value.kind {
				continue
			}
			span := &value{units: []unit{inMinutes}}
			if a.value.kind == timeOfDay {
				span.number = float64((a.value.minutes - a.value.zone - b.value.minutes + b.value.zone + 2880) % 1440)
			} else if a.value.year > 0 && b.value.year > 0 {
				span.number = a.value.midnight().Sub(b.value.midnight()).Minutes()
				if days := span.number / 1440; s.terms[s.i].of.units[0].factor > 86400*300 {
					span.number = math.Floor(days/365.25) * 365.25 * 1440 // an age counts whole years
				} else if days > 0 && !strings.Contains(s.terms[s.i].text, "night") { // both ends may be counted
					s.try(&value{number: days + 1, units: []unit{inDays}}, a.record.source, byChance)
				}
			}
			if span.number > 0 {
				s.try(span, a.record.source, asStated)
			}
		}
	}
}

func (s *search) moments() []*field {
	var moments []*field
	for _, f := range s.table.valued {
		if (f.value.kind == timeOfDay || f.value.kind == date && f.value.day > 0) && len(moments) < maxOperands {
			moments = append(moments, f)
		}
	}
	return moments
}

// shifts tries a date or a time with a duration added or taken away.
func (s *search) shifts() {
	for _, by := range s.operands() {
		if by.dimension() != duration {
			continue
		}
		seconds := by.number * by.units[0].factor
		for _, f := range s.moments() {
			for _, sign := range []int{1, -1} {
				var shifted *value
				switch {
				case f.value.kind == timeOfDay && seconds < 86400:
					shifted = &value{kind: timeOfDay, moment: f.value.moment}
					shifted.minutes += sign * int(seconds/60)
				case f.value.kind == date && f.value.year > 0 && seconds >= 86400 && seconds < 1e10 && by.units[0].factor > 86400*28:
					shifted = momentsAt(f.value.midnight().AddDate(0, sign*int(math.Round(seconds/2629800)), 0))[0]
				case f.value.kind == date && f.value.year > 0 && seconds >= 86400 && seconds < 1e10:
					shifted = momentsAt(f.value.midnight().AddDate(0, 0, sign*int(seconds/86400)))[0]
				default:
					continue
				}
				if s.terms[s.i].of.kind == timeOfDay || s.terms[s.i].of.month > 0 {
					s.try(shifted, f.record.source, asStated)
				}
			}
		}
	}
}
