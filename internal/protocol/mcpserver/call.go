package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"net/url"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// asCaller has the lifetime of a call, and the values of the HTTP request that brought it.
type asCaller struct {
	context.Context
	request context.Context
}

func (c asCaller) Value(key any) any { return context.WithoutCancel(c.request).Value(key) }

// call starts a run or, if the call comes back with a person's answers, goes on with one.
func (s *Server) call(ctx context.Context, entrypoint string, o offer, req *sdk.CallToolRequest) *sdk.CallToolResult {
	caller := ctx
	if req.Extra != nil && req.Extra.Header != nil {
		request, ok := s.requests.Load(req.Extra.Header.Get(requestHeader))
		if !ok {
			return problem("the request has ended")
		}
		caller = asCaller{ctx, request.(context.Context)}
	}
	var events iter.Seq2[synth.Event, error]
	if runID := req.Params.RequestState; runID != "" {
		answers := answersOf(req.Params.InputResponses)
		if len(answers) == 0 {
			return problem("The run %s stays paused: the person gave no answer.", runID)
		}
		events = s.Host.Resume(caller, runID, answers...)
	} else {
		args := req.Params.Arguments
		if len(args) == 0 || string(args) == "null" {
			args = json.RawMessage("{}")
		}
		in, threadID, err := o.input(args)
		if err != nil {
			return problem("%v", err)
		}
		events = s.Host.Start(caller, entrypoint, threadID, in)
	}
	res, err := follow(ctx, req, events)
	switch {
	case res == nil:
		return problem("%v", err)
	case res.Status == journal.Paused && canElicit(req) && s.Host.MayAnswer(caller):
		forms := sdk.InputRequestMap{}
		for _, item := range res.Pending {
			if key, form := formFor(item); form != nil {
				forms[key] = form
			}
		}
		if len(forms) > 0 {
			return &sdk.CallToolResult{InputRequests: forms, RequestState: res.RunID}
		}
	}
	result := resultOf(res)
	result.Meta = sdk.Meta{"synth/run_id": res.RunID}
	return result
}

// follow waits for a run to stop, and reports its steps as progress if the client wants that.
func follow(ctx context.Context, req *sdk.CallToolRequest, events iter.Seq2[synth.Event, error]) (res *synth.Result, last error) {
	token, steps := req.Params.GetProgressToken(), 0.0
	for event, err := range events {
		res, last = event.Result, err
		if token != nil && event.Type == synth.EventStepStart {
			steps++
			_ = req.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: steps, Message: event.Step})
		}
	}
	return res, last
}

func problem(format string, args ...any) *sdk.CallToolResult {
	return &sdk.CallToolResult{IsError: true, Content: contentOf(fmt.Sprintf(format, args...), nil)}
}

func whyWaiting(res *synth.Result) string {
	switch {
	case res.Error != nil:
		return "it will be tried again (" + res.Error.Message + ")"
	case res.Wake.IsZero():
		return "it waits for a signal"
	}
	return "it goes on by " + res.Wake.Format(time.RFC3339)
}

func resultOf(res *synth.Result) *sdk.CallToolResult {
	switch {
	case res.Status == journal.Paused:
		var items []string
		for _, item := range res.Pending {
			items = append(items, fmt.Sprintf("%s %s: %s", item.Kind, item.ID, item.Prompt))
		}
		return problem("The run %[1]s waits for a person, who can answer with `synth resume %[1]s`. Do not call again.\n%s", res.RunID, strings.Join(items, "\n"))
	case res.Status == journal.Waiting:
		return problem("The run %[1]s is not finished: %[2]s. `synth runs show %[1]s` will have its answer. Do not call again.", res.RunID, whyWaiting(res))
	case res.Status == journal.Undone && res.Error != nil:
		return problem("The run %s was undone: %s", res.RunID, res.Error.Message)
	case res.Status != journal.Done && res.Error != nil:
		return problem("%s", strings.TrimSpace(res.Error.Message+" "+res.Error.Suggestion))
	case res.Status != journal.Done:
		return problem("The run %s is %s.", res.RunID, res.Status)
	}
	output := string(res.Output)
	if output == "null" {
		output = ""
	}
	result := &sdk.CallToolResult{Content: contentOf(cmp.Or(res.Text, output), res.Files)}
	if strings.HasPrefix(output, "{") {
		result.StructuredContent = res.Output
	}
	switch res.Stop {
	case llm.StopRefusal:
		result.Content = append(result.Content, &sdk.TextContent{Text: "[The model refused to answer.]"})
	case llm.StopLength:
		result.Content = append(result.Content, &sdk.TextContent{Text: "[The answer was cut off at the model's limit.]"})
	}
	return result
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
