// Package spell finds what a mistyped name was meant to be.
package spell

import (
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/synth/synth/internal/text/clip"
)

// Nearest returns the choice that is the fewest edits away from word.
func Nearest(word string, choices []string) string {
	word = strings.ToLower(clip.Head(word, 100))
	nearest, least := "", 0
	for _, choice := range choices {
		distance := levenshtein.ComputeDistance(word, strings.ToLower(choice))
		if len(word) > 3 && (strings.Contains(choice, word) || strings.Contains(word, choice)) {
			distance = min(distance, 2)
		}
		if nearest == "" || distance < least {
			nearest, least = choice, distance
		}
	}
	return nearest
}
