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

// OtherEncoding names the likely encoding of a text that [Bytes] has not made UTF-8, or returns "".
func OtherEncoding(text []byte) string {
	isControl := func(b byte) bool { return b < ' ' && b != '\t' && b != '\n' && b != '\r' }
	var nuls [2]int // at even and at odd offsets
	for i, b := range text {
		if b == 0 {
			nuls[i%2]++
		} else if isControl(b) && b != '\x1b' && b != '\f' {
			return "" // it is not text
		}
	}
	switch {
	case nuls[1] > len(text)/4 && nuls[0] == 0:
		return "UTF-16LE"
	case nuls[0] > len(text)/4 && nuls[1] == 0:
		return "UTF-16BE"
	case nuls[0]+nuls[1] == 0 && !utf8.Valid(text):
		return "WINDOWS-1252"
	}
	return ""
}
