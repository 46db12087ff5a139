package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"math"
	"regexp"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/protocol/httpauth"
	builtin "github.com/synth/synth/tools"
)

// Toolkit returns the server's tools, for [synth.Agent.Toolkits]. The client connects at the
// agent's first turn. If the server changes its tools, the next turn gets the new ones.
func (c *Client) Toolkit() synth.Toolkit {
	return synth.Toolkit{Name: cmp.Or(c.Name, "an MCP server"), Load: c.Tools}
}

// Tools returns the server's current tools, sorted by name. The caller must not change the slice.
func (c *Client) Tools(ctx context.Context) (tools []synth.Tool, _ error) {
	err := c.read(ctx, func(ctx context.Context, conn *connection) error {
		conn.toolsMu.Lock()
		defer conn.toolsMu.Unlock()
		if changes := conn.changes.Load(); conn.tools == nil || conn.listed != changes {
			listed, err := c.list(ctx, conn.session)
			if err != nil {
				return err
			}
			conn.tools, conn.listed = listed, changes
		}
		tools = conn.tools
		return nil
	})
	return tools, err
}

func (c *Client) list(ctx context.Context, session *sdk.ClientSession) (_ []synth.Tool, err error) {
	var theirs []*sdk.Tool
	if has := session.InitializeResult().Capabilities; has == nil || has.Tools != nil || has.Resources == nil && has.Prompts == nil {
		if theirs, err = collect(session.Tools(ctx, nil)); err != nil {
			return nil, err
		}
	}
	tools, names := []synth.Tool{}, []string{}
	for _, t := range theirs {
		names = append(names, t.Name)
		if (c.Only == nil || slices.Contains(c.Only, t.Name)) && !slices.ContainsFunc(c.Except, func(pattern string) bool { return c.names(pattern, t.Name) }) {
			tools = append(tools, c.tool(t))
		}
	}
	for _, name := range slices.Concat(c.Only, c.Interactive) {
		if !slices.Contains(names, name) {
			return nil, c.fail(synth.ErrConfig, fmt.Sprintf("Its tools are: %.1000s.", strings.Join(names, ", ")), "it has no tool %q", name)
		}
	}
	for _, pattern := range c.Except {
		if !slices.ContainsFunc(names, func(name string) bool { return c.names(pattern, name) }) {
			slog.WarnContext(ctx, "an MCP server has no tool of a name that is to be left out", "server", c.Name, "name", pattern)
		}
	}
	tools = append(tools, c.readingTools()...)
	for i := range tools {
		tools[i].Untrusted = c.Untrusted
	}
	slices.SortStableFunc(tools, func(a, b synth.Tool) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(tools, func(a, b synth.Tool) bool { return a.Name == b.Name }), nil
}

// names reports whether a pattern matches a tool, with or without its server's name, in any letter case.
func (c *Client) names(pattern, tool string) bool {
	expression := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(pattern)), `\*`, ".*")
	matches := regexp.MustCompile("(?i)^" + strings.ToValidUTF8(expression, "") + "$").MatchString
	return slices.ContainsFunc([]string{tool, c.qualified(tool), "mcp__" + c.qualified(tool)}, matches)
}

var illegal = regexp.MustCompile(`[^A-Za-z0-9_-]`)

func (c *Client) qualified(tool string) string {
	if c.Name == "" {
		return httpauth.ToolName(tool)
	}
	return httpauth.ToolName(illegal.ReplaceAllString(c.Name, "_") + "__" + tool)
}

func (c *Client) tool(t *sdk.Tool) synth.Tool {
	tool := synth.Tool{Name: c.qualified(t.Name), Description: cmp.Or(t.Description, t.Title, t.Name), Effect: synth.Write, Timeout: c.timeout()}
	if t.InputSchema != nil {
		tool.Schema = withoutRounded(t.InputSchema)
		if _, err := schema.Compile(tool.Schema); err != nil {
			// One schema in an unknown dialect must not cost the tool: the server still checks.
			tool.Description += "\nIts arguments follow this JSON Schema: " + string(tool.Schema)
			tool.Schema = json.RawMessage(`{"type":"object","additionalProperties":true}`)
		}
	}
	if hints := t.Annotations; c.Trusted && hints != nil && hints.ReadOnlyHint {
		tool.Effect = synth.Read
	} else if c.Trusted && hints != nil && hints.IdempotentHint {
		tool.Effect = synth.Idempotent
	}
	remote := remoteTool{Client: c, Tool: t, effect: tool.Effect}
	tool.Run = remote.runAtOnce
	if slices.Contains(c.Interactive, t.Name) {
		tool.Run, tool.Effect, tool.Timeout = remote.runWithPauses, synth.Group, 0
	}
	if len(c.Command) > 0 { // the paths of a server on HTTP are not this machine's
		return builtin.Kit{Root: c.Dir}.Protect(tool)
	}
	return tool
}

// numberKeywords are the keywords of a schema that hold exact values.
var numberKeywords = []string{"default", "const", "enum", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}

// withoutRounded returns a schema without the keywords that hold a number of 2^53 or more.
// The SDK has decoded these as float64, which may round them. The server applies the exact ones.
func withoutRounded(schema any) json.RawMessage {
	var copied any
	_ = json.Unmarshal(strictjson.Must(schema), &copied) // it was just encoded
	dropRounded(copied)
	return strictjson.Must(copied)
}

// dropRounded removes such keywords in place, and reports whether such a number is left.
func dropRounded(schema any) (left bool) {
	switch schema := schema.(type) {
	case float64:
		return math.Abs(schema) >= 1<<53
	case []any:
		for _, item := range schema {
			left = dropRounded(item) || left
		}
	case map[string]any:
		for key, value := range schema {
			rounded := dropRounded(value)
			if rounded && slices.Contains(numberKeywords, key) {
				delete(schema, key)
			} else if rounded {
				left = true
			}
		}
	}
	return left
}

type remoteTool struct {
	Client *Client
	Tool   *sdk.Tool
	effect synth.Effect
}

// send makes one call, whose questions go to answer.
func (t remoteTool) send(ctx context.Context, args json.RawMessage, answer answerFunc) (synth.Value, error) {
	c, run := t.Client, synth.Info(ctx).RunID
	if run == "" { // within a run the step is timed, by a clock that stops for a person
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, c.timeout())
		defer cancel()
	}
	var res *sdk.CallToolResult
	err := c.request(ctx, t.effect, func(ctx context.Context, conn *connection) (err error) {
		ctx, end := conn.begin(ctx, run, answer)
		defer end()
		res, err = conn.session.CallTool(ctx, &sdk.CallToolParams{Name: t.Tool.Name, Arguments: args})
		return err
	})
	if err != nil {
		return synth.Value{}, err
	}
	value := resultOf(res)
	if res.IsError {
		return synth.Value{}, c.fail(ErrTool, "", "%s", cmp.Or(value.String(), t.Tool.Name+" failed"))
	}
	if t.Tool.OutputSchema != nil && value.JSON != nil {
		if checker, err := schema.Compile(withoutRounded(t.Tool.OutputSchema)); err == nil {
			if err := checker.Validate(value.JSON); err != nil {
				return synth.Value{}, c.fail(ErrTool, "", "%s ran, but its result does not fit its own schema: %v", t.Tool.Name, err)
			}
		}
	}
	return value, nil
}
