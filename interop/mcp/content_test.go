package mcp_test

import (
	"context"
	"encoding/json"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/synth/synth/interop/mcp"
)

func TestWhatTheModelReadsOfAResult(t *testing.T) {
	const svg = `<svg xmlns="http://www.w3.org/2000/svg"><circle r="4"/></svg>`
	text := func(text string) sdk.Content { return &sdk.TextContent{Text: text} }
	blob := func(mediaType, data string) sdk.Content {
		return &sdk.EmbeddedResource{Resource: &sdk.ResourceContents{URI: "file:///a", MIMEType: mediaType, Blob: []byte(data)}}
	}
	for _, c := range []struct {
		content          sdk.Content
		structured, want string
		files            int
	}{
		{text("1 order found."), `{"id":9007199254740993}`, "1 order found.\n{\"id\":9007199254740993}", 0},
		{text("{\"b\": 2,\n \"a\": 1}"), `{"a":1,"b":2}`, "{\"b\": 2,\n \"a\": 1}", 0},
		{text("Sunny."), `{"result":"Sunny."}`, "Sunny.", 0},
		{text(""), `{"a":1}`, `{"a":1}`, 0},
		{&sdk.ImageContent{MIMEType: "image/svg+xml", Data: []byte(svg)}, "", svg, 0},
		{blob("application/json", `{"a":1}`), "", `{"a":1}`, 0},
		{blob("image/tiff", "II*\x00"), "", "[4 bytes of image/tiff, which a model cannot read]", 0},
		{blob("image/jpg", "\xff\xd8\xff\xe0"), "", "", 1},
	} {
		m := newMock(t, "m")
		m.AddTool(&sdk.Tool{Name: "get", InputSchema: object{"type": "object"}}, func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			res := &sdk.CallToolResult{Content: []sdk.Content{c.content}}
			if c.structured != "" {
				res.StructuredContent = json.RawMessage(c.structured)
			}
			return res, nil
		})
		res := call(t, closed(t, &mcp.Client{URL: m.url}), "get", nil)
		if res.Text != c.want || len(res.Files) != c.files || (res.Output != nil) != (c.structured != "") {
			t.Errorf("got %q, %s and %d files; want %q", res.Text, res.Output, len(res.Files), c.want)
		}
	}
}

func TestNumbersInAServersSchemas(t *testing.T) {
	m := newMock(t, "m")
	schema := json.RawMessage(`{"type":"object","properties":{"price":{"type":"number","minimum":0.1,"multipleOf":0.01},
		"id":{"type":"integer","enum":[9007199254740993]},"owner":{"type":"integer","default":9007199254740993}}}`)
	m.AddTool(&sdk.Tool{Name: "echo", InputSchema: schema, OutputSchema: schema}, func(_ context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		return &sdk.CallToolResult{StructuredContent: req.Params.Arguments}, nil
	})
	const args = `{"id":9007199254740993,"price":19.99}`
	if res := call(t, closed(t, &mcp.Client{URL: m.url}), "echo", json.RawMessage(args)); string(res.Output) != args {
		t.Errorf("the server got %s", res.Output)
	}
}
