package pii

import (
	"regexp"
	"strings"
	"sync"
)

const shortestSecret = 20

var secretForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|\b|_)(` + strings.Join([]string{
		`sk-[\w-]*[A-Z0-9][\w-]{15,}`,           // OpenAI, Anthropic
		`(?:[sr]k_(?:live|test)|whsec)_\w{16,}`, // Stripe
		`(?:AKIA|ASIA)[A-Z0-9]{16}\b`,           // AWS
		`AIza[\w-]{35,}`,                        // Google
		`(?:gh[pousr]|github_pat)_\w{30,}`,      // GitHub
		`glpat-[\w-]{20,}`,                      // GitLab
		`xox[abeprs]-[\w-]{15,}`,                // Slack
		`(?:hf|npm|gsk)_[A-Za-z0-9]{30,}`,       // Hugging Face, npm, Groq
		`SG\.[\w-]{20,}\.[\w-]{20,}`,            // SendGrid
		`eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*`,    // JSON Web Token
	}, "|") + `)`)
})

var inSecret = func() (table [256]bool) {
	for b := range table {
		table[b] = isAlnum(byte(b)) || b == '_' || b == '-' || b == '.'
	}
	return table
}()

// findSecrets gives the regular expression only long words, which prose rarely has.
func findSecrets(found []Match, text string) []Match {
	for start := 0; start+shortestSecret <= len(text); {
		// Look from the far end of the shortest possible key, to skip most bytes.
		i := start + shortestSecret - 1
		for i >= start && inSecret[text[i]] {
			i--
		}
		if i >= start {
			start = i + 1
			continue
		}
		end := start + shortestSecret
		for end < len(text) && inSecret[text[end]] {
			end++
		}
		for _, m := range secretForm().FindAllStringSubmatchIndex(text[start:end], -1) {
			found = append(found, Match{Secret, start + m[2], start + m[3]})
		}
		start = end
	}
	return found
}

const (
	keyBegin  = "-----BEGIN "
	maxHeader = 64
)

// nextPrivateKey returns the first PEM private key in text[from:], and whether its
// end has come. A header that is itself unfinished has an end of 0.
func nextPrivateKey(text string, from int) (start, end int, closed bool) {
	for {
		i := strings.Index(text[from:], keyBegin)
		if i < 0 {
			return -1, 0, false
		}
		start, from = from+i, from+i+len(keyBegin)
		label, _, whole := strings.Cut(text[from:min(len(text), from+maxHeader)], "-----")
		if !whole && len(text) < from+maxHeader {
			return start, 0, false
		}
		if whole && strings.Contains(label, "PRIVATE KEY") {
			footer := "-----END " + label + "-----"
			if j := strings.Index(text[from:], footer); j >= 0 {
				return start, from + j + len(footer), true
			}
			return start, len(text), false
		}
	}
}

func findPrivateKeys(found []Match, text string) []Match {
	for start, end, _ := nextPrivateKey(text, 0); end > 0; start, end, _ = nextPrivateKey(text, end) {
		found = append(found, Match{Secret, start, end})
	}
	return found
}

// openPrivateKey returns the start of a key that runs into the end of text, or else the end.
func openPrivateKey(text string) int {
	for start, end, closed := nextPrivateKey(text, 0); start >= 0; start, end, closed = nextPrivateKey(text, end) {
		if !closed {
			return start
		}
	}
	return len(text)
}
