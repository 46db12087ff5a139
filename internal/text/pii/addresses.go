package pii

import (
	"net/netip"
	"slices"
	"strings"
	"unicode/utf8"
)

// A name such as icon@2x.png is a file.
var fileEndings = []string{"png", "jpg", "jpeg", "gif", "svg", "webp", "js", "css", "service"}

func findEmails(found []Match, text string) []Match {
	for from := 0; ; {
		i := strings.IndexByte(text[from:], '@')
		if i < 0 {
			return found
		}
		sign := from + i
		from = sign + 1
		head := strings.TrimRightFunc(text[:sign], func(r rune) bool { return inHost(r) || strings.ContainsRune("_%+'", r) })
		local := strings.TrimLeft(text[len(head):sign], ".'-")
		host := text[from : len(text)-len(strings.TrimLeftFunc(text[from:], inHost))]
		if host = domain(host); local != "" && local != "git" && host != "" {
			found = append(found, Match{Email, sign - len(local), from + len(host)})
		}
	}
}

func inHost(r rune) bool {
	return r < utf8.RuneSelf && isDigit(byte(r)) || r == '.' || r == '-' || isAlphabetic(r)
}

// domain returns the longest start of host that ends in a top-level domain.
func domain(host string) string {
	host, _, _ = strings.Cut(host, "..")
	for end := len(host); ; {
		dot := strings.LastIndexByte(host[:end], '.')
		if dot <= 0 {
			return ""
		}
		label := host[dot+1 : end]
		top := label[:len(label)-len(strings.TrimLeftFunc(label, isAlphabetic))]
		switch {
		case slices.Contains(fileEndings, top) && strings.IndexByte(host, '.') == dot:
			return ""
		case strings.HasPrefix(label, "xn--"):
			return host[:end]
		case len(top) >= 2:
			return host[:dot+1+len(top)]
		}
		end = dot
	}
}

func findIPv6(found []Match, text string) []Match {
	inAddress := func(b byte) bool { return isDigit(b) || b|0x20-'a' < 6 || b == ':' || b == '.' }
	for from := 0; ; {
		i := strings.IndexByte(text[from:], ':')
		if i < 0 {
			return found
		}
		start, end := from+i, from+i
		for inAddress(at(text, start-1)) && text[start-1] != '.' {
			start--
		}
		for inAddress(at(text, end)) {
			end++
		}
		if isAlnum(at(text, start-1)) { // a label, as in "source:2001:db8::1"
			start = from + i + 1
		}
		from = end
		candidate := strings.TrimRight(text[start:end], ".")
		if !strings.HasSuffix(candidate, "::") {
			candidate = strings.TrimSuffix(candidate, ":")
		}
		if end = start + len(candidate); isAlnum(at(text, end)) || !looksLikeIPv6(candidate) {
			continue
		}
		if addr, err := netip.ParseAddr(candidate); err == nil && identifies(addr) {
			found = append(found, Match{IP, start, end})
		}
	}
}

// looksLikeIPv6 passes over code such as x[1::2] and Face::add.
func looksLikeIPv6(s string) bool {
	return len(s) <= 45 && strings.Count(s, ":") >= 2 && strings.ContainsAny(s, "0123456789") &&
		slices.ContainsFunc(strings.Split(s, ":"), func(group string) bool { return len(group) >= 4 })
}

func identifies(addr netip.Addr) bool {
	return !addr.IsLoopback() && !addr.IsUnspecified() && (!addr.Is4() || addr.As4()[0] != 255)
}
