// Package utf8text reads text files as editors save them.
package utf8text

import (
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Reader returns r as UTF-8, heeding and dropping any byte-order mark.
func Reader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Bytes returns data as UTF-8, heeding and dropping any byte-order mark.
func Bytes(data []byte) []byte {
	if len(data) == 0 || data[0] < utf8.RuneSelf {
		return data // no mark begins with ASCII, and a search over many files should not copy each
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // decoders replace bad input, and do not fail
	return text
}
