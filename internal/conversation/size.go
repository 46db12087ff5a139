package conversation

import (
	"strings"
	"unicode/utf8"

	"github.com/synth/synth/llm"
)

const (
	messageTokens = 4
	fileTokens    = 1600
)

// TextTokens estimates the tokens in text: four ASCII bytes to a token, and
// about one for any other character.
func TextTokens(text string) int {
	return (len(text) + (len(text)-utf8.RuneCountInString(text))/2 + 3) / 4
}

// Tokens estimates the tokens in a message.
func Tokens(m *llm.Message) int { return messageTokens + partTokens(m.Parts) }

func partTokens(parts []llm.Part) (n int) {
	for i := range parts {
		p := &parts[i]
		n += TextTokens(p.Text) + (len(p.Args)+len(p.Name)+len(p.ID))/3 + partTokens(p.Files)
		switch {
		case strings.HasPrefix(p.MediaType, "text/") && len(p.Data) > 0:
			n += len(p.Data) / 4
		case p.Kind == llm.ImagePart || p.Kind == llm.FilePart:
			n += fileTokens
		}
	}
	return n
}

// A Scale is what a provider counted in a request, beside our estimate of it.
// The zero value corrects nothing.
type Scale struct {
	Estimated int `json:"estimated"`
	Reported  int `json:"reported"`
}

// Correct returns what the provider would count in a request of this estimate.
func (s Scale) Correct(estimate int) int {
	switch {
	case s.Estimated <= 0:
		return estimate
	case estimate < s.Estimated:
		return int(int64(estimate) * int64(s.Reported) / int64(s.Estimated))
	}
	// New text is taken to be as dense as the old, within bounds: in a short
	// request most of the difference is the provider's fixed preamble.
	density := min(max(float64(s.Reported)/float64(s.Estimated), 1), 2)
	return s.Reported + int(float64(estimate-s.Estimated)*density)
}

// Lasting returns s if it is fit for a later run, which may have another model.
func (s Scale) Lasting() Scale {
	if s.Reported > 4*s.Estimated {
		return Scale{}
	}
	return s
}

// Calibrate corrects later estimates by the input tokens that a provider
// reported for the present messages plus overhead.
func (c *Window) Calibrate(overhead, reported int) {
	// A count far below the estimate is more likely partial than true.
	if estimated := overhead + c.tokens; reported >= estimated/2 && reported > 0 {
		c.Scale = Scale{estimated, reported}
	}
}

// Size returns the corrected estimate of the next request.
func (c *Window) Size(overhead int) int { return c.Scale.Correct(overhead + c.tokens) }
