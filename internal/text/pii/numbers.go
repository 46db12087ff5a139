package pii

import (
	"net/netip"
	"slices"
	"strings"
	"unicode/utf8"
)

// A group is a run of digits.
type group struct {
	start, end int
	// link joins it to the group before: ' ', '-', '.', '/', ')' or 0.
	link byte
}

func (g group) len() int { return g.end - g.start }

// A number is one or more groups that may be a card, a phone number and so on.
type number struct {
	text   string
	groups []group
	// start takes in a plus sign or an opening bracket.
	start, end int
	digits     []byte
	// alone is set if no further group comes before or after it.
	alone bool
	// deep is set far into a chain, where no word is near enough to be a cue.
	deep bool
}

const (
	minDigits = 4 // 8.8.8.8
	maxDigits = 19
)

func findNumbers(found []Match, text string) []Match {
	var chain []group
	for i := 0; i < len(text); i++ {
		if !isDigit(text[i]) {
			continue
		}
		chain = readChain(chain[:0], text, i)
		if i = chain[len(chain)-1].end; i-chain[0].start < 7 {
			continue
		}
		for first := 0; first < len(chain); first++ {
			if m, last, ok := longestMatch(text, chain, first); ok {
				found, first = append(found, m), last
			}
		}
	}
	return found
}

func readChain(chain []group, text string, i int) []group {
	for link := byte(0); ; {
		g := group{start: i, link: link}
		for isDigit(at(text, i)) {
			i++
		}
		g.end = i
		chain = append(chain, g)
		if link, i = readLink(text, i); link == 0 {
			return chain
		}
	}
}

// readLink reads what joins two groups, such as "-" or ") ", and returns 0 if no group follows.
func readLink(text string, i int) (link byte, next int) {
	for count := 0; count <= 3 && i < len(text); count++ {
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case isDigit(text[i]):
			return link, i
		case r == ')' || link == ')' && (r == ' ' || r == '-' || isJoiner(r)):
			link = ')'
		case r == ' ' || r == '(' || isWideSpace(r):
			link = ' '
		case r == '-' || isJoiner(r):
			link = '-'
		case (r == '.' || r == '/') && count == 0 && isDigit(at(text, i+1)):
			link = byte(r)
		default:
			return 0, 0
		}
		i += size
	}
	return 0, 0
}

// longestMatch tries the numbers that begin at a group, since a chain may hold several.
func longestMatch(text string, chain []group, first int) (_ Match, last int, ok bool) {
	// What a dash or dot joins is one thing, unless it is a range of addresses.
	parts := func(i int) bool { return i == 0 || i == len(chain) || chain[i].link != '.' }
	apart := func(i int) bool { return parts(i) && (i == 0 || i == len(chain) || chain[i].link != '-') }
	if !parts(first) {
		return Match{}, 0, false
	}
	var buffer [maxDigits]byte
	digits := buffer[:0]
	for last = first; last < len(chain) && len(digits)+chain[last].len() <= maxDigits; last++ {
		digits = append(digits, text[chain[last].start:chain[last].end]...)
	}
	for last--; len(digits) >= minDigits; last, digits = last-1, digits[:len(digits)-chain[last].len()] {
		n := number{
			text: text, groups: chain[first : last+1], start: chain[first].start, end: chain[last].end, digits: digits,
			alone: first == 0 && last == len(chain)-1, deep: chain[first].start-chain[0].start > lookBehind,
		}
		kind := ""
		switch {
		case !parts(last + 1):
		case n.isIPv4():
			kind = IP
		case apart(first) && apart(last+1):
			kind = n.classify()
		}
		if kind != "" {
			return Match{kind, n.start, n.end}, last, true
		}
	}
	return Match{}, 0, false
}

func (n *number) isIPv4() bool {
	if len(n.groups) != 4 || !n.linkedBy(".") || isLetter(at(n.text, n.start-1)) || isLetter(at(n.text, n.end)) {
		return false
	}
	addr, err := netip.ParseAddr(n.text[n.start:n.end])
	return err == nil && identifies(addr) && !n.labelled(versionLabels)
}

func (n *number) classify() string {
	if len(n.digits) < 7 {
		return ""
	}
	if at(n.text, n.start-1) == '(' && len(n.groups) > 1 && n.groups[1].link == ')' {
		n.start--
	}
	plus := at(n.text, n.start-1) == '+'
	if plus {
		n.start--
	}
	if at(n.text, n.end) == 'x' && isDigit(at(n.text, n.end+1)) { // an extension
		for n.end++; isDigit(at(n.text, n.end)); {
			n.end++
		}
	}
	kind := ""
	switch {
	case n.isPartOfSomethingElse():
	case plus && n.isInternational():
		kind = Phone
	case n.isCard():
		kind = Card
	case n.isSSN():
		kind = SSN
	case n.isPhone():
		kind = Phone
	}
	if kind == "" || !plus && n.labelled(referenceLabels) {
		return ""
	}
	return kind
}

// isPartOfSomethingElse finds identifiers, sums of money, and times of day.
func (n *number) isPartOfSomethingElse() bool {
	before, after := at(n.text, n.start-1), at(n.text, n.end)
	switch {
	case isAlnum(before) && isDigit(n.text[n.start]), isAlnum(after), after == '%':
		return true
	case after == ':' && isDigit(at(n.text, n.end+1)):
		return true
	case before == '-' && isAlnum(at(n.text, n.start-2)) && isDigit(n.text[n.start]):
		return !n.labelled(phoneCues) && !n.labelled(cardCues) && !n.labelled(ssnCues)
	}
	r, _ := utf8.DecodeLastRuneInString(n.text[:n.start])
	return strings.ContainsRune("$€£¥", r)
}

func (n *number) linkedBy(links string) bool {
	return !slices.ContainsFunc(n.groups[1:], func(g group) bool { return strings.IndexByte(links, g.link) < 0 })
}

func (n *number) shaped(lengths ...int) bool {
	return slices.EqualFunc(n.groups, lengths, func(g group, length int) bool { return g.len() == length })
}

func (n *number) isSSN() bool {
	if len(n.digits) != 9 || n.text[n.end-1] != n.digits[8] {
		return false
	}
	d := string(n.digits)
	issued := d[:3] != "000" && d[:3] != "666" && d[0] != '9' && d[3:5] != "00" && d[5:] != "0000"
	if n.shaped(3, 2, 4) && n.groups[1].link == n.groups[2].link && issued && !n.labelled(phoneCues) {
		return n.linkedBy("-") || n.alone && n.linkedBy(" .") || n.follows(ssnCues)
	}
	return (n.shaped(9) || n.shaped(3, 2, 4)) && n.follows(ssnCues)
}

func (n *number) isCard() bool {
	if len(n.digits) < 12 || !luhn(n.digits) {
		return false
	}
	inFours := n.groups[0].len() == 4 && n.linkedBy(" -.") &&
		!slices.ContainsFunc(n.groups[:len(n.groups)-1], func(g group) bool { return g.len() != 4 && g.len() != 6 })
	if len(n.groups) > 1 && !inFours {
		return n.alone && n.linkedBy(" -") && n.follows(cardCues)
	}
	return hasIssuer(n.digits) || n.follows(cardCues)
}

func luhn(digits []byte) bool {
	sum := 0
	for i, d := range digits {
		value := int(d - '0')
		if (len(digits)-i)%2 == 0 {
			value = 2*value%10 + value/5
		}
		sum += value
	}
	return sum%10 == 0
}

// issuers holds the first four digits and the lengths that card networks use.
var issuers = []struct {
	from, to string
	lengths  []int
}{
	{"4000", "4999", []int{13, 16, 19}}, // Visa
	{"5000", "5899", []int{16}},         // Mastercard, Maestro
	{"2200", "2720", []int{16}},         // Mir, Mastercard
	{"3400", "3499", []int{15}},         // American Express
	{"3700", "3799", []int{15}},
	{"3000", "3059", []int{14, 16}}, // Diners Club
	{"3600", "3699", []int{14, 16}},
	{"3800", "3999", []int{14, 16}},
	{"3500", "3599", []int{16, 19}}, // JCB
	{"1800", "1800", []int{15}},
	{"2131", "2131", []int{15}},
	{"6000", "6999", []int{16, 19}}, // Discover, UnionPay, RuPay, Maestro
}

func hasIssuer(digits []byte) bool {
	for _, issuer := range issuers {
		if prefix := string(digits[:4]); prefix >= issuer.from && prefix <= issuer.to && slices.Contains(issuer.lengths, len(digits)) {
			return true
		}
	}
	return false
}
