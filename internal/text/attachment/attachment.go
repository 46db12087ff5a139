// Package attachment makes a part of a message from a file that a user sends.
package attachment

import (
	"cmp"
	"mime"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/text/utf8text"
	"github.com/synth/synth/llm"
)

const unknownType = "application/octet-stream"

// New returns a file as a part, with any text in UTF-8. An empty media type is taken
// from the content or the name. Text in an encoding that it does not declare is an error.
func New(name, mediaType string, data []byte) (llm.Part, error) {
	if mediaType == "" {
		mediaType, _, _ = strings.Cut(http.DetectContentType(data), ";")
		if mediaType == unknownType {
			mediaType = cmp.Or(mime.TypeByExtension(filepath.Ext(name)), mediaType)
		}
	}
	if mediaType != unknownType && !llm.File(name, mediaType, nil).IsTextFile() {
		return llm.File(name, mediaType, data), nil
	}
	if mediaType != unknownType {
		data = utf8text.Bytes(data)
	}
	return llm.File(name, mediaType, data), CheckText(cmp.Or(name, "the file"), data)
}

// CheckText returns an error if data is text in another encoding than UTF-8.
func CheckText(name string, data []byte) error {
	encoding := utf8text.OtherEncoding(data)
	if encoding == "" {
		return nil
	}
	return fault.New(fault.Config, "input", "Save it as UTF-8, or convert it: iconv -f "+encoding+" -t UTF-8",
		"%s is text that is not UTF-8; its encoding may be %s", name, encoding)
}
