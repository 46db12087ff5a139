package adapter

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
)

const (
	longestName = 64
	longestID   = 40
	// madeIDLength suits every API, Mistral's being the strictest.
	madeIDLength = 9
)

// ToolName returns a name that every API accepts. A legal name stays as it is.
// Any other gets a digest, so that two names never meet, whatever other tools there are.
func ToolName(name string) string {
	if name != "" && len(name) <= longestName && isLetter(rune(name[0])) && isPlain(name) {
		return name
	}
	legal := strings.Map(func(r rune) rune {
		if isPlainRune(r) {
			return r
		}
		return '_'
	}, name)
	if legal == "" || !isLetter(rune(legal[0])) {
		legal = "t" + legal
	}
	suffix := "_" + digest(name)[:8]
	return legal[:min(len(legal), longestName-len(suffix))] + suffix
}

// PlainID reports whether a call id is short and has only letters, digits, - and _.
func PlainID(id string) bool { return id != "" && len(id) <= longestID && isPlain(id) }

// ShortID reports whether a call id is nine letters or digits, as Mistral's models demand.
func ShortID(id string) bool {
	return len(id) == madeIDLength && isPlain(id) && !strings.ContainsAny(id, "-_")
}

// claimID returns a legal id that no earlier call has. It depends only on the
// history so far, so it is the same on every turn and after a restart.
func (c *Conversation) claimID(id string, legal func(string) bool) string {
	if legal == nil {
		legal = PlainID
	}
	for !legal(id) || c.usedIDs[id] {
		id = digest(id + "\x00" + strconv.Itoa(len(c.usedIDs)))[:madeIDLength]
	}
	c.usedIDs[id] = true
	return id
}

func newID() string { return rand.Text()[:madeIDLength] }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

func isPlain(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !isPlainRune(r) })
}

func isPlainRune(r rune) bool { return isLetter(r) || r >= '0' && r <= '9' || r == '_' || r == '-' }

func isLetter(r rune) bool { return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' }
