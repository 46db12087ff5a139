package mcp

import (
	"fmt"
	"net/url"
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

func contentOf(text string, files []llm.Part) []sdk.Content {
	var contents []sdk.Content
	if text != "" || len(files) == 0 {
		contents = append(contents, &sdk.TextContent{Text: text})
	}
	for _, f := range files {
		resource := &sdk.ResourceContents{URI: "synth:///" + url.PathEscape(f.Name), MIMEType: f.MediaType, Blob: f.Data}
		var content sdk.Content = &sdk.EmbeddedResource{Resource: resource}
		switch kind, _, _ := strings.Cut(f.MediaType, "/"); {
		case f.URL != "":
			content = &sdk.ResourceLink{URI: f.URL, Name: f.Name, MIMEType: f.MediaType}
		case kind == "image":
			content = &sdk.ImageContent{Data: f.Data, MIMEType: f.MediaType}
		case kind == "audio":
			content = &sdk.AudioContent{Data: f.Data, MIMEType: f.MediaType}
		case kind == "text":
			resource.Text, resource.Blob = string(f.Data), nil
		}
		contents = append(contents, content)
	}
	return contents
}
