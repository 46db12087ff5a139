package agentcore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/bedrockagentcore"
	"github.com/aws/aws-sdk-go-v2/service/bedrockagentcore/types"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/agentcore/account"
	"github.com/synth/synth/llm"
)

// A CodeInterpreter gives an agent tools to run code and commands in AgentCore's sandboxes. Each
// thread has its own sandbox, which keeps its files and variables. So does each run without a
// thread. Call [CodeInterpreter.Close] when you are done with it.
type CodeInterpreter struct {
	// ID names an interpreter of your own, in place of AWS's.
	ID string
	// Lifetime is how long a sandbox lasts, whether or not it is in use. The default is 15 minutes,
	// and the maximum is 8 hours.
	Lifetime time.Duration

	aws       link
	mu        sync.Mutex
	sandboxes map[string]sandbox
}

type sandbox struct {
	id   string
	ends time.Time
}

// Toolkit returns the tools sandbox_code, sandbox_command, sandbox_list, sandbox_read, sandbox_write and sandbox_remove.
func (c *CodeInterpreter) Toolkit() synth.Toolkit {
	type codeArgs struct {
		Code     string `json:"code" jsonschema:"the program; print what you want to see"`
		Language string `json:"language" enum:"python,javascript,typescript" default:"python"`
	}
	type commandArgs struct {
		Command string `json:"command" jsonschema:"a shell command"`
	}
	type pathArgs struct {
		Path string `json:"path" jsonschema:"a relative path"`
	}
	type writeArgs struct {
		Path    string `json:"path" jsonschema:"a relative path"`
		Content string `json:"content"`
	}
	return synth.Toolkit{Name: "code_interpreter", Tools: []synth.Tool{
		sandboxTool(c, "sandbox_code", "Run code in a remote sandbox, which keeps variables and files between calls.", types.ToolNameExecuteCode, synth.Write,
			func(a codeArgs) types.ToolArguments {
				return types.ToolArguments{Code: &a.Code, Language: types.ProgrammingLanguage(cmp.Or(a.Language, "python"))}
			}),
		sandboxTool(c, "sandbox_command", "Run a shell command in the sandbox.", types.ToolNameExecuteCommand, synth.Write,
			func(a commandArgs) types.ToolArguments { return types.ToolArguments{Command: &a.Command} }),
		sandboxTool(c, "sandbox_list", "List a folder of the sandbox; . is the top.", types.ToolNameListFiles, synth.Read,
			func(a pathArgs) types.ToolArguments { return types.ToolArguments{DirectoryPath: &a.Path} }),
		sandboxTool(c, "sandbox_read", "Read a file of the sandbox.", types.ToolNameReadFiles, synth.Read,
			func(a pathArgs) types.ToolArguments { return types.ToolArguments{Paths: []string{a.Path}} }),
		sandboxTool(c, "sandbox_write", "Write a text file in the sandbox.", types.ToolNameWriteFiles, synth.Idempotent,
			func(a writeArgs) types.ToolArguments {
				return types.ToolArguments{Content: []types.InputContentBlock{{Path: &a.Path, Text: &a.Content}}}
			}),
		sandboxTool(c, "sandbox_remove", "Delete a file of the sandbox.", types.ToolNameRemoveFiles, synth.Idempotent,
			func(a pathArgs) types.ToolArguments { return types.ToolArguments{Paths: []string{a.Path}} }),
	}}
}

func sandboxTool[In any](c *CodeInterpreter, name, description string, operation types.ToolName, effect synth.Effect, arguments func(In) types.ToolArguments) synth.Tool {
	return synth.NewTool(name, description, func(ctx context.Context, in In) (synth.Value, error) {
		return c.call(ctx, operation, effect, arguments(in))
	}, effect)
}

func (c *CodeInterpreter) id() *string { return new(cmp.Or(c.ID, "aws.codeinterpreter.v1")) }

// sandboxOf returns the caller's sandbox, and starts one if there is none or that is gone.
func (c *CodeInterpreter) sandboxOf(ctx context.Context, s *service, gone string) (id string, isNew bool, _ error) {
	run, lifetime, now := synth.Info(ctx), cmp.Or(c.Lifetime, 15*time.Minute), time.Now()
	owner := "thread/" + run.ThreadID
	if run.ThreadID == "" {
		owner = "run/" + run.RunID
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if box := c.sandboxes[owner]; box.id != gone && now.Before(box.ends) {
		return box.id, false, nil
	}
	out, err := s.StartCodeInterpreterSession(ctx, &bedrockagentcore.StartCodeInterpreterSessionInput{
		CodeInterpreterIdentifier: c.id(), SessionTimeoutSeconds: new(int32(lifetime.Seconds())),
	})
	if err != nil {
		return "", false, s.Explain("starting a sandbox", err)
	}
	if maps.DeleteFunc(c.sandboxes, func(_ string, box sandbox) bool { return now.After(box.ends) }); c.sandboxes == nil {
		c.sandboxes = map[string]sandbox{}
	}
	c.sandboxes[owner] = sandbox{aws.ToString(out.SessionId), now.Add(lifetime)}
	return aws.ToString(out.SessionId), true, nil
}

// onlyWhenThrottled keeps the SDK from sending again a call that may have run.
func onlyWhenThrottled(o *bedrockagentcore.Options) {
	o.Retryer = account.Retryer(func(o *retry.StandardOptions) {
		o.Retryables = []retry.IsErrorRetryable{retry.RetryableErrorCode{Codes: retry.DefaultThrottleErrorCodes}}
	})
}

func (c *CodeInterpreter) call(ctx context.Context, operation types.ToolName, effect synth.Effect, arguments types.ToolArguments) (synth.Value, error) {
	s, err := c.aws.open(ctx)
	if err != nil {
		return synth.Value{}, err
	}
	for gone := ""; ; {
		id, isNew, err := c.sandboxOf(ctx, s, gone)
		if err != nil {
			return synth.Value{}, err
		}
		var got outcome
		out, err := s.InvokeCodeInterpreter(ctx, &bedrockagentcore.InvokeCodeInterpreterInput{
			CodeInterpreterIdentifier: c.id(), SessionId: &id, Name: operation, Arguments: &arguments,
		}, onlyWhenThrottled)
		response, answered := errors.AsType[*awshttp.ResponseError](err)
		refused := answered && response.HTTPStatusCode()/100 == http.StatusBadRequest/100
		if refused && !isNew && (account.Code(err) == "ResourceNotFoundException" || strings.Contains(err.Error(), "not active")) && gone == "" {
			gone = id
			continue
		}
		if err == nil {
			err = got.read(out.GetStream())
		}
		if err = s.Explain("calling the sandbox", err); err != nil {
			if effect == synth.Write && !refused {
				err = fmt.Errorf("%w: %w", synth.ErrInDoubt, err)
			}
			return synth.Value{}, err
		}
		got.Text = cmp.Or(strings.TrimSpace(got.Text), "(no output)")
		if isNew {
			got.Text = "[This is a new sandbox: it has nothing from earlier calls.]\n" + got.Text
		}
		if got.failed {
			return synth.Value{}, errors.New(got.Text)
		}
		return got.Value, nil
	}
}

// An outcome is what a sandbox answered.
type outcome struct {
	synth.Value
	failed bool
}

func (o *outcome) read(stream *bedrockagentcore.InvokeCodeInterpreterEventStream) error {
	defer stream.Close()
	ended := errors.New("its reply ended without a result")
	for event := range stream.Events() {
		if result, ok := event.(*types.CodeInterpreterStreamOutputMemberResult); ok {
			o.add(result.Value)
			ended = nil
		}
	}
	return cmp.Or(stream.Err(), ended)
}

func (o *outcome) add(result types.CodeInterpreterResult) {
	say := func(texts ...*string) {
		for _, text := range texts {
			if aws.ToString(text) != "" {
				o.Text += strings.TrimSuffix(*text, "\n") + "\n"
			}
		}
	}
	run := cmp.Or(result.StructuredContent, new(types.ToolResultStructuredContent))
	printed := aws.ToString(run.Stdout)+aws.ToString(run.Stderr) != ""
	say(run.Stdout, run.Stderr)
	for _, block := range result.Content {
		file := cmp.Or(block.Resource, &types.ResourceContent{Blob: block.Data, MimeType: block.MimeType})
		if say(block.Name, file.Text); !printed { // the text repeats what was printed
			say(block.Text)
		}
		if kind := aws.ToString(file.MimeType); len(file.Blob) > 0 && (strings.HasPrefix(kind, "image/") || kind == "application/pdf") {
			o.Files = append(o.Files, llm.File(aws.ToString(file.Uri), kind, file.Blob))
		} else if len(file.Blob) > 0 {
			say(new(fmt.Sprintf("[binary content: %d bytes]", len(file.Blob))))
		}
	}
	if code := aws.ToInt32(run.ExitCode); code != 0 {
		say(new(fmt.Sprintf("[exit status %d]", code)))
	}
	o.failed = o.failed || aws.ToBool(result.IsError)
}

// Close stops the sandboxes. Without it, each keeps running until its Lifetime is over.
func (c *CodeInterpreter) Close() (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, box := range c.sandboxes {
		if s, _ := c.aws.open(ctx); time.Now().Before(box.ends) { // it was open when the sandbox started
			_, stopErr := s.StopCodeInterpreterSession(ctx, &bedrockagentcore.StopCodeInterpreterSessionInput{CodeInterpreterIdentifier: c.id(), SessionId: &box.id})
			if account.Code(stopErr) != "ResourceNotFoundException" {
				err = errors.Join(err, s.Explain("stopping a sandbox", stopErr))
			}
		}
	}
	clear(c.sandboxes)
	return err
}
