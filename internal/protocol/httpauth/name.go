package httpauth

import (
	"crypto/sha256"
	"fmt"
	"regexp"
)

var illegal = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// ToolName returns a name that every provider accepts. One that had to change
// ends in a digest of the original, so that no two become the same.
func ToolName(name string) string {
	legal := illegal.ReplaceAllString(name, "_")
	if legal == name && len(name) <= 64 {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%.55s_%x", legal, sum[:4])
}
