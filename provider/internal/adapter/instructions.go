package adapter

import (
	"strings"

	"github.com/synth/synth/llm"
)

// SchemaInWords adds a schema to the instructions, for a model that cannot be held to it.
func SchemaInWords(instructions string, schema []byte) string {
	return strings.TrimSpace(instructions + "\n\nGive your final answer as one JSON object that fits this JSON Schema, and nothing else:\n" + string(schema))
}

// Forced reports whether a request demands a tool call.
func Forced(req *llm.Request) bool {
	return len(req.Tools) > 0 && req.ToolChoice != "" && req.ToolChoice != "auto" && req.ToolChoice != "none"
}

// ChoiceInWords returns a request's tool choice as a sentence, for a model that cannot be held to it.
func ChoiceInWords(req *llm.Request) string {
	switch req.ToolChoice {
	case "", "auto":
		return ""
	case "none":
		return "Do not call a tool in your next reply."
	case "required":
		return "Call one of the tools in your next reply."
	}
	return "Call the tool " + ToolName(req.ToolChoice) + " in your next reply."
}
