package mcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/text/utf8text"
	"github.com/synth/synth/llm"
)

// fileTypes are the types that providers take as files.
var fileTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf"}

// isText reports whether data is text, as SVG, JSON, XML and YAML are.
func isText(mediaType string, data []byte) bool {
	return strings.HasPrefix(mediaType, "text/") || len(data) > 0 && strings.HasPrefix(http.DetectContentType(data), "text/") && utf8.Valid(utf8text.Bytes(data))
}

// resultOf returns a tool's result. A model reads only the text of a value that has
// both text and JSON, so structured content that the text does not repeat is added to it.
func resultOf(res *sdk.CallToolResult) synth.Value {
	value := valueOf(res.Content...)
	if res.StructuredContent == nil {
		return value
	}
	value.JSON = strictjson.Must(res.StructuredContent)
	if value.Text != "" && !repeats(res.Content, value) {
		value.Text += "\n" + string(value.JSON)
	}
	return value
}

// repeats reports whether the text of a result already says what its JSON does.
func repeats(contents []sdk.Content, result synth.Value) bool {
	// Servers wrap a result that is not an object, as in {"result": "text"}.
	forms := []json.RawMessage{result.JSON}
	var wrapper map[string]json.RawMessage
	if json.Unmarshal(result.JSON, &wrapper) == nil && len(wrapper) == 1 {
		forms = slices.AppendSeq(forms, maps.Values(wrapper))
	}
	texts := []string{result.Text}
	for _, content := range contents {
		if c, ok := content.(*sdk.TextContent); ok {
			texts = append(texts, c.Text)
		}
	}
	for _, form := range forms {
		for _, text := range texts {
			if strictjson.Equal(form, []byte(text)) || strictjson.Equal(form, strictjson.Must(text)) {
				return true
			}
		}
	}
	return string(result.JSON) == "null"
}

func valueOf(contents ...sdk.Content) synth.Value {
	var value synth.Value
	var texts []string
	file := func(name, declared string, data []byte) {
		mediaType, _, _ := strings.Cut(strings.ToLower(declared), ";")
		if sniffed := http.DetectContentType(data); slices.Contains(fileTypes, sniffed) {
			mediaType = sniffed // servers write image/jpg, or no type
		}
		switch {
		case slices.Contains(fileTypes, mediaType):
			value.Files = append(value.Files, llm.File(name, mediaType, data))
		case isText(mediaType, data):
			texts = append(texts, strings.ToValidUTF8(string(utf8text.Bytes(data)), "\uFFFD"))
		default: // a provider would refuse the whole request
			texts = append(texts, fmt.Sprintf("[%d bytes of %s, which a model cannot read]", len(data), cmp.Or(mediaType, "an unknown type")))
		}
	}
	for _, content := range contents {
		switch c := content.(type) {
		case *sdk.TextContent:
			texts = append(texts, c.Text)
		case *sdk.ImageContent:
			file("", c.MIMEType, c.Data)
		case *sdk.AudioContent:
			file("", c.MIMEType, c.Data)
		case *sdk.ResourceLink:
			texts = append(texts, strings.TrimSpace(fmt.Sprintf("[%s](%s) %s", c.Name, c.URI, c.Description)))
		case *sdk.EmbeddedResource:
			if r := c.Resource; r != nil && r.Blob != nil {
				file(path.Base(r.URI), r.MIMEType, r.Blob)
			} else if r != nil {
				texts = append(texts, r.Text)
			}
		}
	}
	value.Text = strings.Join(texts, "\n")
	return value
}
