package pii

import "slices"

const maxPhoneDigits = 15

func (n *number) isInternational() bool {
	return len(n.digits) >= 8 && len(n.digits) <= maxPhoneDigits && n.digits[0] != '0' && !n.isDecimal()
}

// isPhone takes a number without a country code by its shape, or else by the words around it.
func (n *number) isPhone() bool {
	switch {
	case len(n.digits) > maxPhoneDigits || n.isDecimal() || n.hasDate():
		return false
	case n.isNorthAmerican() || n.alone && n.hasTrunkPrefix():
		return true
	case n.isYears() || n.shaped(1, 3, 3):
		return false
	}
	return n.follows(phoneCues) || len(n.groups) > 1 && n.precedes(phoneSuffixes)
}

func (n *number) isNorthAmerican() bool {
	country := n.shaped(1, 3, 3, 4) && n.digits[0] == '1' || n.shaped(3, 3, 3, 4) && string(n.digits[:3]) == "001"
	if !country && !n.shaped(3, 3, 4) || n.groups[len(n.groups)-1].link == '/' {
		return false
	}
	// Three numbers in a row of a table have the same shape.
	return !n.linkedBy(" ") || n.alone && n.digits[len(n.digits)-10] >= '2'
}

// hasTrunkPrefix reports whether it is spelled as most countries spell national numbers.
func (n *number) hasTrunkPrefix() bool {
	bracketed := len(n.groups) > 1 && n.groups[1].link == ')' && n.text[n.start] == '(' && n.groups[0].len() <= 3
	return (n.digits[0] == '0' || bracketed) && len(n.digits) >= 9 && len(n.groups) > 1 && !n.shaped(5, 4) && !n.shaped(3, 2, 4) &&
		!slices.ContainsFunc(n.groups, func(g group) bool { return g.len() == 1 }) &&
		(len(n.digits) <= 12 || string(n.digits[:2]) == "00" && n.digits[2] != '0')
}

func (n *number) isDecimal() bool {
	last := len(n.groups) - 1
	return last > 0 && n.groups[last].link == '.' && !slices.ContainsFunc(n.groups[1:last], func(g group) bool { return g.link == '.' })
}

func (n *number) isYear(g group) bool {
	return g.len() == 4 && (n.text[g.start:g.start+2] == "19" || n.text[g.start:g.start+2] == "20")
}

func (n *number) isYears() bool {
	return !slices.ContainsFunc(n.groups, func(g group) bool { return !n.isYear(g) })
}

func (n *number) hasDate() bool {
	isDay := func(g group) bool { return g.len() == 1 || g.len() == 2 && n.text[g.start:g.end] <= "31" }
	for i := 0; i+2 < len(n.groups); i++ {
		a, b, c := n.groups[i], n.groups[i+1], n.groups[i+2]
		if b.link == c.link && b.link != ' ' && isDay(b) && (n.isYear(a) && isDay(c) || isDay(a) && n.isYear(c)) {
			return true
		}
	}
	return false
}
