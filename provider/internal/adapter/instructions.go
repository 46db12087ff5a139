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

// ChoiceInWords adds a tool choice to the instructions, for a model that cannot be held to it.
func ChoiceInWords(instructions string, req *llm.Request) string {
	switch req.ToolChoice {
	case "", "auto":
		return instructions
	case "none":
		instructions += "\n\nDo not call a tool in your next reply."
	case "required":
		instructions += "\n\nCall one of the tools in your next reply."
	default:
		instructions += "\n\nCall the tool " + ToolName(req.ToolChoice) + " in your next reply."
	}
	return strings.TrimSpace(instructions)
}
