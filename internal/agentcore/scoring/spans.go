// Package scoring has AgentCore Evaluations score runs: it shapes their spans as AWS
// reads them, and sends them.
package scoring

import (
	"cmp"
	"context"
	"encoding/hex"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/agentcore/account"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/internal/view/genai"
)

// scope has the prefix without which AWS passes over a span.
const scope = "opentelemetry.instrumentation.synth"

// traceOf returns a run's spans, with their content and what AWS asks beyond the conventions.
func traceOf(res *synth.Result) (*genai.Trace, error) {
	const maxText = 32 << 10
	if res == nil || len(res.Journal) == 0 {
		return nil, fault.New(synth.ErrConfig, "agentcore", "Pass the Result of synth.Run or synth.Load.",
			"only a top-level Result has the journal that an evaluation needs")
	}
	built, err := genai.Build(res.RunID, res.Journal, true)
	if err != nil {
		return nil, err
	}
	for _, span := range built.Spans {
		set := func(key, value string) {
			span.Attributes = append(slices.DeleteFunc(span.Attributes, func(a genai.Attribute) bool { return a.Key == key }),
				genai.Attribute{Key: key, Value: clip.Head(strings.ToValidUTF8(value, "\uFFFD"), maxText)})
		}
		set("session.id", cmp.Or(res.ThreadID, res.RunID))
		if slices.Contains(span.Attributes, genai.Attribute{Key: "synth.step", Value: res.Step}) {
			set("gen_ai.operation.name", "invoke_agent") // AWS knows no workflows
			set("gen_ai.task.input", res.Input.String())
			if slices.Contains(span.Attributes, genai.Attribute{Key: "synth.status", Value: "done"}) {
				set("gen_ai.task.output", res.Text)
			}
		}
	}
	return built, nil
}

// asLogged returns a span in the form that CloudWatch keeps, which is the one that Evaluate takes.
func asLogged(t *genai.Trace, s *genai.Span) map[string]any {
	attributes := map[string]any{}
	for _, a := range s.Attributes {
		attributes[a.Key] = a.Value
	}
	span := map[string]any{
		"traceId": hex.EncodeToString(t.ID[:]), "spanId": hex.EncodeToString(s.ID[:]), "name": s.Name, "attributes": attributes,
		"kind":              map[bool]string{true: "CLIENT", false: "INTERNAL"}[s.Client],
		"status":            map[string]any{"code": map[bool]string{true: "ERROR", false: "OK"}[s.Failed]},
		"startTimeUnixNano": s.Start.UnixNano(), "endTimeUnixNano": s.End.UnixNano(), "durationNano": s.End.Sub(s.Start).Nanoseconds(),
		"scope":    map[string]any{"name": scope},
		"resource": map[string]any{"attributes": map[string]any{"service.name": "synth", "aws.service.type": "gen_ai_agent"}},
	}
	if s.Parent != (genai.ID{}) {
		span["parentSpanId"] = hex.EncodeToString(s.Parent[:])
	}
	return span
}

// Source returns the service name and the log group by which online evaluation finds a runtime's spans.
func Source(runtimeARN string) (service, logGroup string) {
	parsed, _ := arn.Parse(runtimeARN) // AWS wrote it
	id := path.Base(parsed.Resource)
	name, _, _ := strings.Cut(id, "-")
	return name + ".DEFAULT", "/aws/bedrock-agentcore/runtimes/" + id + "-DEFAULT"
}

// Export sends CloudWatch the spans of a run's latest pass, as those of a runtime.
func Export(ctx context.Context, a account.Account, runtimeARN string, res *synth.Result) error {
	const batchBytes = 2 << 20 // AWS takes 5 MB
	built, err := traceOf(res)
	if err != nil {
		return err
	}
	service, logGroup := Source(runtimeARN)
	resource := []genai.Attribute{
		{Key: "service.name", Value: service}, {Key: "aws.local.service", Value: service}, {Key: "aws.service.type", Value: "gen_ai_agent"},
		{Key: "aws.log.group.names", Value: logGroup}, {Key: "cloud.platform", Value: "aws_bedrock_agentcore"},
		{Key: "cloud.resource_id", Value: runtimeARN + "/runtime-endpoint/DEFAULT:DEFAULT"},
	}
	for spans := built.Spans[built.Unsent:]; len(spans) > 0; {
		n := 0
		for size := 0; n < len(spans) && size < batchBytes; n++ {
			size += len(strictjson.Must(spans[n]))
		}
		request := account.Request{Service: account.XRay, Path: "/v1/traces", Body: built.OTLP(spans[:n], scope, resource...)}
		if err := a.Call(ctx, request, nil); err != nil {
			return a.Explain("sending spans to CloudWatch, where Transaction Search must be on", err)
		}
		spans = spans[n:]
	}
	return nil
}
