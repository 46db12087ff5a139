package mcp

import (
	"fmt"
	"path"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/synth/synth"
	"github.com/synth/synth/llm"
)

func valueOf(contents ...sdk.Content) synth.Value {
	var value synth.Value
	var texts []string
	file := func(name, mediaType string, data []byte) {
		if strings.HasPrefix(mediaType, "image/") || mediaType == "application/pdf" {
			value.Files = append(value.Files, llm.File(name, mediaType, data))
		} else if strings.HasPrefix(mediaType, "text/") {
			texts = append(texts, strings.ToValidUTF8(string(data), "\uFFFD"))
		} else { // a provider would refuse the whole request
			texts = append(texts, fmt.Sprintf("[%d bytes of %s, which a model cannot read]", len(data), mediaType))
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
