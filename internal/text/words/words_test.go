package words

import (
	"slices"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	if len(accented) != len(unaccented) {
		t.Fatalf("%d accented letters have %d replacements", len(accented), len(unaccented))
	}
	for text, want := range map[string]string{
		"Order #17, AGAIN!":         "order 17 again",
		"Café cafe\u0301 Łódź Žluť": "cafe cafe lodz zlut",
		"東京 to大阪":                   "東 京 東京 to 大 阪 大阪",
		"नमस्ते a\x00b \xff":        "नमस्ते a b",
		`"x" OR y* NEAR(z)`:         "x or y near z",
	} {
		if got := strings.Join(slices.Collect(Split(text)), " "); got != want {
			t.Errorf("%q has the words %q, want %q", text, got, want)
		}
	}
}

func TestStem(t *testing.T) {
	for word, want := range map[string]string{
		"caresses": "caress", "ponies": "poni", "feed": "feed", "agreed": "agre", "motoring": "motor", "sing": "sing", "hopping": "hop",
		"falling": "fall", "filing": "file", "happy": "happi", "relational": "relat", "adoption": "adopt", "replacement": "replac",
		"controlling": "control", "generalizations": "gener", "refunds": "refund", "refunded": "refund", "17s": "17s",
	} {
		if got := stem(word); got != want {
			t.Errorf("the stem of %s is %s, want %s", word, got, want)
		}
	}
}
