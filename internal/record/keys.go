package record

import (
	"strconv"
	"strings"
)

var (
	keyEscaper   = strings.NewReplacer("%", "%25", "/", "%2F", "\x00", "%00")
	keyUnescaper = strings.NewReplacer("%25", "%", "%2F", "/", "%00", "\x00")
)

// Key returns the key of the step called name below parent. Parent is nil for the root.
func Key(parent *Step, name string) string {
	name = keyEscaper.Replace(strings.ToValidUTF8(name, "\uFFFD"))
	if parent == nil {
		return name
	}
	return parent.Key + "/" + name
}

// Dir returns a key without its last part, such as agent/turn-2 for agent/turn-2/model.
func Dir(key string) string { return key[:max(0, strings.LastIndexByte(key, '/'))] }

// Numbered returns the key of the nth step of one name, counting from 1.
func Numbered(key string, n int) string {
	if n == 1 {
		return key
	}
	return key + "-" + strconv.Itoa(n)
}

// DoubtKey returns the key of the item that asks about one attempt at a write.
func DoubtKey(write string, attempt int) string { return write + "/doubt-" + strconv.Itoa(attempt) }

// callNumber splits a key such as agent/turn-2/tool-3. The number of any other key is 0.
func callNumber(key string) (turn string, number int) {
	turn = Dir(key)
	if digits, ok := strings.CutPrefix(key[len(turn):], "/tool-"); ok {
		number, _ = strconv.Atoi(digits)
	}
	return turn, number
}
