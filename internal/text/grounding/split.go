package grounding

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// This file splits an answer into claims.

// claimsOf returns the sentences of an answer, the rows of its tables, or the values of its JSON.
func claimsOf(answer string) []*Claim {
	var claims []*Claim
	if value, ok := parseJSON(answer); ok {
		eachLeaf("", "", value, func(record, key, text string) {
			if record != "" {
				claims = append(claims, newClaim(record+":"))
			}
			for sentence := range sentences(text) {
				c := newClaim(sentence)
				if key != "" {
					c.Text = key + ": " + sentence
				}
				if len(text) < longValue && key != "" {
					c.label = spaceCamelCase(key)
				}
				claims = append(claims, c)
			}
		})
		return claims
	}
	for sentence := range sentences(tablesAsSentences(answer)) {
		claims = append(claims, newClaim(sentence))
	}
	return claims
}

func newClaim(sentence string) *Claim {
	c := &Claim{Text: sentence, Source: -1, Outcome: Undecided, sentence: withoutMarkup(sentence)}
	c.tokens = tokenize(c.sentence)
	c.tokens = c.tokens[:min(len(c.tokens), maxClaim)]
	c.words = content(c.tokens)
	c.admitsSilence = slices.ContainsFunc(c.tokens, func(t token) bool { return t.negated && unknowing[t.key] })
	c.isAdvice = advice().MatchString(strings.ToLower(strings.ReplaceAll(c.sentence[:min(len(c.sentence), window)], "’", "'")))
	// A question asserts nothing, and a heading only its numbers.
	isHeading := strings.HasSuffix(c.sentence, ":")
	c.isAdvice = c.isAdvice || isHeading
	c.asserts = len(c.words) > 0 && !strings.HasSuffix(c.sentence, "?") && (!isHeading || slices.ContainsFunc(c.tokens, token.isValue))
	return c
}

// maxClaim is in tokens. A sentence is cut into claims long before it has so many, unless it has no spaces.
const maxClaim = 2000

// advice matches the start of a courtesy or a piece of advice. Only its names and values are claims.
var advice = pattern(`^(?:(?:so|also|and|but|just|otherwise|of course|sure|certainly|ok|okay|if [^,]*|in the meantime|for [^,]*|to be safe),? )*` +
	`(?:please\b|thanks?\b|let me know|let us know|feel free|(?:i )?hope\b|you're (?:very )?welcome|no problem|my pleasure|of course\W*$|certainly\W*$|absolutely\W*$|` +
	`(?:good|great|bad) (?:news|question|luck|choice|job|work)\W*$|congratulations|well done|nice work|(?:i'm |i am |we're |we are )?(?:so |very |really )?(?:sorry|happy to|glad)\b|` +
	`(?:i|we) apologi[sz]e|have an? (?:great|good|nice|safe|lovely|wonderful|pleasant)|enjoy\b|safe travels|take care|get well|keep (?:it )?up|` +
	`(?:i|we)(?:'d| would)? (?:recommend|suggest|advise)|(?:i|we) (?:can|could) (?:also )?(?:help|look|check|book|set|send|find)|` +
	`you(?:'ll| will| may| might|'d)(?: probably| also)? (?:want|wish|like) to|you (?:should|could|might)\b|it(?:'s| is| may be| might be| would be) (?:a good idea|worth|best|wise|advisable)|` +
	`(?:consider|remember to|be sure to|make sure|don't (?:forget|hesitate)|do not (?:forget|hesitate)|bring|wear|pack|dress|keep an eye|reach out|talk to|speak (?:to|with)|consult|contact)\b)`)

// citationMarks matches a citation in square brackets, and a web address.
var citationMarks = pattern(` ?\[(?:\d{1,2}(?:, ?\d{1,2})*|[^\[\]]*\.(?i:` + documentTypes + `)\b[^\[\]]*)\]|https?://[^\s)]*[^\s).,]`)

var emphasis = strings.NewReplacer("**", "", "__", "", "`", "")

func withoutMarkup(sentence string) string {
	if strings.Contains(sentence, "[") || strings.Contains(sentence, "://") {
		sentence = citationMarks().ReplaceAllString(sentence, "")
	}
	return strings.TrimSpace(emphasis.Replace(sentence))
}

// tablesAsSentences writes each row of a Markdown table as a sentence, with each cell after its heading.
func tablesAsSentences(text string) string {
	if !strings.Contains(text, "|") {
		return text
	}
	var out strings.Builder
	var headings []string
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		cells := cellsOf(line)
		switch {
		case isRule(line):
			continue
		case i+1 < len(lines) && isRule(lines[i+1]):
			headings = cells
			continue
		case len(cells) < 2 || len(cells) != len(headings):
			headings = nil
		default:
			for j := 1; j < len(cells); j++ {
				cells[j] = strings.ToLower(headings[j]) + ": " + cells[j]
			}
			line = cells[0] + " " + strings.Join(cells[1:], "; ")
		}
		out.WriteString(line + "\n")
	}
	return out.String()
}

func cellsOf(row string) []string {
	cells := strings.Split(strings.Trim(strings.TrimSpace(row), "|"), "|")
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells
}

// isRule reports whether a line is the one under the headings of a Markdown table.
func isRule(line string) bool {
	return strings.Contains(line, "|") && strings.Contains(line, "-") && strings.Trim(line, "|-+: \r") == ""
}

// eachLeaf visits the texts and numbers of a JSON value. Record holds the short texts of the object around each.
func eachLeaf(record, key string, value any, visit func(record, key, text string)) {
	switch value := value.(type) {
	case map[string]any:
		keys := slices.Sorted(maps.Keys(value))
		var names []string
		for _, key := range keys {
			if text, ok := value[key].(string); ok && len(text) < 40 && len(names) < 5 && !strings.ContainsAny(text, "0123456789") {
				names = append(names, text)
			}
		}
		for _, key := range keys {
			eachLeaf(strings.Join(names, ", "), key, value[key], visit)
		}
	case []any:
		for _, item := range value {
			eachLeaf(record, key, item, visit)
		}
	case nil, bool:
	default:
		visit(record, key, fmt.Sprint(value))
	}
}
