package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/synth/synth"
	"github.com/synth/synth/llm"
)

// A Resource is a document that a server offers. Its URI may be a template.
type Resource struct {
	URI         string `json:"uri"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	MediaType   string `json:"media_type,omitempty"`
}

// A Prompt is a template of messages that a server offers.
type Prompt struct {
	Name        string     `json:"name"`
	Description string     `json:"description,omitempty"`
	Arguments   []Argument `json:"arguments,omitempty"`
}

// An Argument is a named value that [Client.GetPrompt] fills into a [Prompt].
type Argument struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Required    bool   `json:"required,omitempty"`
}

// Resources lists the server's resources, and then its templates.
func (c *Client) Resources(ctx context.Context) (all []Resource, _ error) {
	err := c.read(ctx, func(ctx context.Context, conn *connection) error {
		resources, err := collect(conn.session.Resources(ctx, nil))
		if err != nil {
			return err
		}
		for _, r := range resources {
			all = append(all, Resource{r.URI, r.Name, r.Description, r.MIMEType})
		}
		templates, _ := collect(conn.session.ResourceTemplates(ctx, nil)) // a server need not have the method
		for _, t := range templates {
			all = append(all, Resource{t.URITemplate, t.Name, t.Description, t.MIMEType})
		}
		return nil
	})
	return all, err
}

// ReadResource returns a resource's text and files.
func (c *Client) ReadResource(ctx context.Context, uri string) (synth.Value, error) {
	var contents []sdk.Content
	err := c.read(ctx, func(ctx context.Context, conn *connection) error {
		res, err := conn.session.ReadResource(ctx, &sdk.ReadResourceParams{URI: uri})
		if err != nil {
			return err
		}
		for _, r := range res.Contents {
			contents = append(contents, &sdk.EmbeddedResource{Resource: r})
		}
		return nil
	})
	return valueOf(contents...), err
}

// Prompts lists the server's prompts.
func (c *Client) Prompts(ctx context.Context) (all []Prompt, _ error) {
	err := c.read(ctx, func(ctx context.Context, conn *connection) error {
		prompts, err := collect(conn.session.Prompts(ctx, nil))
		for _, p := range prompts {
			prompt := Prompt{Name: p.Name, Description: p.Description}
			for _, a := range p.Arguments {
				prompt.Arguments = append(prompt.Arguments, Argument{a.Name, a.Description, a.Required})
			}
			all = append(all, prompt)
		}
		return err
	})
	return all, err
}

// GetPrompt has the server fill args into the named prompt, and returns the resulting messages.
// They can be used as the input of a run.
func (c *Client) GetPrompt(ctx context.Context, name string, args map[string]string) (messages []*llm.Message, _ error) {
	err := c.read(ctx, func(ctx context.Context, conn *connection) error {
		res, err := conn.session.GetPrompt(ctx, &sdk.GetPromptParams{Name: name, Arguments: args})
		if err != nil {
			return err
		}
		for _, m := range res.Messages {
			value := valueOf(m.Content)
			if value.Text != "" {
				value.Files = append(value.Files, llm.Text(value.Text))
			}
			messages = append(messages, &llm.Message{Role: llm.Role(m.Role), Parts: value.Files})
		}
		return nil
	})
	return messages, err
}

// readingTools give a model the resources and prompts.
func (c *Client) readingTools() (tools []synth.Tool) {
	type resourceArgs struct {
		URI string `json:"uri" jsonschema:"the resource's URI, with any template filled in"`
	}
	type promptArgs struct {
		Name      string            `json:"name"`
		Arguments map[string]string `json:"arguments,omitempty"`
	}
	if c.ResourceTools {
		list := func(ctx context.Context, _ struct{}) ([]Resource, error) { return c.Resources(ctx) }
		read := func(ctx context.Context, a resourceArgs) (synth.Value, error) { return c.ReadResource(ctx, a.URI) }
		tools = append(tools,
			synth.NewTool(c.qualified("list_resources"), "List the documents that this server offers.", list, synth.Read),
			synth.NewTool(c.qualified("read_resource"), "Read one of this server's documents.", read, synth.Read))
	}
	if c.PromptTools {
		list := func(ctx context.Context, _ struct{}) ([]Prompt, error) { return c.Prompts(ctx) }
		get := func(ctx context.Context, a promptArgs) (value synth.Value, _ error) {
			messages, err := c.GetPrompt(ctx, a.Name, a.Arguments)
			for _, m := range messages {
				value.Text += string(m.Role) + ": " + m.Text() + "\n"
				for _, part := range m.Parts {
					if part.Kind != llm.TextPart {
						value.Files = append(value.Files, part)
					}
				}
			}
			return value, err
		}
		tools = append(tools,
			synth.NewTool(c.qualified("list_prompts"), "List the prompts that this server offers.", list, synth.Read),
			synth.NewTool(c.qualified("get_prompt"), "Fill in one of this server's prompts.", get, synth.Read))
	}
	return tools
}
