package otlp_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	oteltrace "go.opentelemetry.io/otel/trace"
	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	spans "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
	"github.com/synth/synth/trace"
	"github.com/synth/synth/trace/otlp"
)

func Example() {
	ctx := context.Background()
	tracer, err := otlp.New(ctx, otlp.Config{}) // SYNTH_TRACE_ENDPOINT, or the OTEL_* variables
	if err != nil {
		panic(err)
	}
	res, _ := (&synth.Agent{Model: synthtest.Script()}).Run(ctx, "Hello.", synth.WithTracer(tracer))
	fmt.Println(res.Text, tracer.Shutdown(ctx))
	// Output: Hello. <nil>
}

// A receiver decodes the official protobufs.
type receiver struct {
	collector.UnimplementedTraceServiceServer
	mu    sync.Mutex
	spans []*spans.Span
}

func (r *receiver) Export(_ context.Context, req *collector.ExportTraceServiceRequest) (*collector.ExportTraceServiceResponse, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, resource := range req.ResourceSpans {
		for _, scope := range resource.ScopeSpans {
			r.spans = append(r.spans, scope.Spans...)
		}
	}
	return &collector.ExportTraceServiceResponse{}, nil
}

func listen(t *testing.T) (*receiver, string) {
	r := new(receiver)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		var decoded collector.ExportTraceServiceRequest
		if err := proto.Unmarshal(body, &decoded); err != nil || req.URL.Path != "/v1/traces" {
			t.Errorf("%s: %v", req.URL, err)
		}
		_, _ = r.Export(req.Context(), &decoded)
	}))
	t.Cleanup(server.Close)
	return r, server.URL
}

// tree draws the spans below a parent, and removes them.
func (r *receiver) tree(parent []byte) string {
	var drawn []string
	for _, s := range slices.Clone(r.spans) {
		if !bytes.Equal(s.ParentSpanId, parent) {
			continue
		}
		r.spans = slices.DeleteFunc(r.spans, func(other *spans.Span) bool { return other == s })
		text := s.Name
		for _, a := range s.Attributes {
			if a.Key == "gen_ai.usage.input_tokens" {
				text += fmt.Sprint(" ", a.Value.GetIntValue())
			} else if a.Key == "synth.status" && a.Value.GetStringValue() != "done" {
				text += " " + a.Value.GetStringValue()
			}
		}
		if below := r.tree(s.SpanId); below != "" {
			text += " (" + below + ")"
		}
		drawn = append(drawn, text)
	}
	return strings.Join(drawn, ", ")
}

// traced runs once with a tracer of its own, as a process would.
func traced(ctx context.Context, t *testing.T, c otlp.Config, r synth.Runner, input string, opts ...synth.Option) *synth.Result {
	tracer, err := otlp.New(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	res, _ := synth.Run(ctx, r, input, append(opts, synth.WithTracer(tracer))...)
	if err := tracer.Shutdown(t.Context()); err != nil {
		t.Fatal(err)
	}
	return res
}

func using(tokens int, reply synthtest.Reply) synthtest.Reply {
	reply.Usage = llm.Usage{Input: tokens}
	return reply
}

// crashing loses its owner at the batch that holds the start of a step.
type crashing struct {
	journal.Store
	journal.Writer
	step string
}

func (c crashing) Claim(ctx context.Context, id string, notify func()) (w journal.Writer, err error) {
	c.Writer, err = c.Store.Claim(ctx, id, notify)
	return c, err
}

func (c crashing) Append(ctx context.Context, b journal.Batch) error {
	err := c.Writer.Append(ctx, b)
	if slices.ContainsFunc(b.Records, func(r journal.Record) bool { return r.Step == c.step }) {
		return errors.New("crashed")
	}
	return err
}

func TestANestedRunThatPausesAndCrashesIsOneTree(t *testing.T) {
	pay := synth.NewTool("pay", "Pays.", func(context.Context, struct{}) (string, error) { return "paid", nil }, synth.Idempotent)
	clerk := &synth.Agent{
		Name: "clerk", Tools: []synth.Tool{pay}, Model: synthtest.Script(using(70, synthtest.Call("pay", nil)), using(5, synthtest.Say("ok"))),
		Permissions: func(context.Context, synth.ToolCall) synth.Ruling { return synth.Ruling{Ask: true} },
	}
	runner := &flow.Pipeline{Name: "order", Stages: []synth.Runner{&synth.Agent{Name: "greet", Model: synthtest.Script(using(30, synthtest.Say("hi")))}, clerk}}
	caller := oteltrace.NewSpanContext(oteltrace.SpanContextConfig{TraceID: oteltrace.TraceID{1}, SpanID: oteltrace.SpanID{2}, TraceFlags: oteltrace.FlagsSampled})
	received, endpoint := listen(t)
	c, db, id := otlp.Config{Endpoint: endpoint}, journal.NewMemory(), synth.WithRunID("r")

	res := traced(oteltrace.ContextWithSpanContext(t.Context(), caller), t, c, runner, "go", synth.WithStore(db), id)
	approve := synth.WithAnswers(synth.Answer{ID: res.Pending[0].ID, Action: synth.Approve})
	traced(t.Context(), t, c, runner, "go", synth.WithStore(crashing{Store: db, step: "order/clerk/turn-1/tool-1"}), id, approve)
	traced(t.Context(), t, c, runner, "go", synth.WithStore(db), id)
	res = traced(t.Context(), t, c, runner, "go", synth.WithStore(db), id)

	const want = "invoke_workflow order paused (invoke_agent greet (chat test 30), invoke_agent clerk paused (chat test 70), " +
		"invoke_workflow order interrupted (invoke_agent clerk interrupted (approval pay, execute_tool pay interrupted)), " +
		"invoke_workflow order (invoke_agent clerk (execute_tool pay, chat test 5)))"
	check := func(r *receiver) {
		for _, s := range r.spans {
			if oteltrace.TraceID(s.TraceId) != caller.TraceID() || s.EndTimeUnixNano < s.StartTimeUnixNano {
				t.Errorf("span %v", s)
			}
		}
		parent := caller.SpanID()
		if got := r.tree(parent[:]); got != want || len(r.spans) > 0 {
			t.Errorf("got %s\nwith orphans %v", got, r.spans)
		}
	}
	check(received)

	// OTLP JSON differs from the protobuf mapping only in writing ids as hex.
	var file bytes.Buffer
	if err := trace.WriteOTLP(&file, res, trace.OTLPOptions{}); err != nil {
		t.Fatal(err)
	}
	data := regexp.MustCompile(`Id":"\w+`).ReplaceAllFunc(file.Bytes(), func(match []byte) []byte {
		id, _ := hex.DecodeString(string(match[5:]))
		return base64.StdEncoding.AppendEncode([]byte(`Id":"`), id)
	})
	var decoded collector.ExportTraceServiceRequest
	if err := protojson.Unmarshal(data, &decoded); err != nil {
		t.Fatal(err)
	}
	_, _ = received.Export(t.Context(), &decoded)
	check(received)
}

func TestContentIsLeftOutUnlessAskedFor(t *testing.T) {
	long := "SECRET-result\xff" + strings.Repeat("€", 20_000)
	tools := []synth.Tool{
		synth.NewTool("ok", "Works.", func(context.Context, map[string]string) (string, error) { return long, nil }),
		synth.NewTool("bad", "Fails.", func(context.Context, struct{}) (string, error) { return "", errors.New("SECRET-failure") }),
	}
	for content, want := range map[bool]int{false: 0, true: 8} {
		call := synthtest.Call("ok", `{"a": "SECRET-argument"}`).And("bad", nil).And("SECRET-name", nil)
		call.Reasoning = "SECRET-reasoning"
		agent := &synth.Agent{Instructions: "SECRET-instructions", Tools: tools, Limits: synth.Limits{RetryBackoff: -1}, Model: synthtest.Script(
			call, synthtest.Reply{Err: &llm.Error{Kind: llm.ErrServer, Message: "SECRET-provider", Retry: true}}, synthtest.Say("SECRET-answer"),
		)}
		received, endpoint := listen(t)
		traced(t.Context(), t, otlp.Config{Endpoint: endpoint, Content: content}, agent, "SECRET-prompt")
		found := slices.Compact(slices.Sorted(slices.Values(regexp.MustCompile(`SECRET-[a-z]+`).FindAllString(fmt.Sprint(received.spans), -1))))
		if len(found) != want || len(received.spans) != 7 || slices.Contains(found, "SECRET-reasoning") {
			t.Errorf("with content %v, %d spans hold %v", content, len(received.spans), found)
		}
	}
}

func TestAnAbandonedStreamReachesACollectorOverGRPC(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	received, server := new(receiver), grpc.NewServer()
	collector.RegisterTraceServiceServer(server, received)
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", "http://"+listener.Addr().String())
	t.Setenv("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc")
	tracer, err := otlp.New(t.Context(), otlp.Config{})
	if err != nil {
		t.Fatal(err)
	}
	agent := &synth.Agent{Model: synthtest.Func(func(ctx context.Context, _ *llm.Request) synthtest.Reply {
		<-ctx.Done()
		return synthtest.Reply{Err: ctx.Err()}
	})}
	for ev := range agent.Stream(t.Context(), "go", synth.WithTracer(tracer)) {
		if ev.Span.Kind == "model" {
			break
		}
	}
	err = tracer.Shutdown(t.Context())
	received.mu.Lock()
	defer received.mu.Unlock()
	if got := received.tree(nil); err != nil || got != "invoke_agent agent interrupted (chat test failed)" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestADeadCollectorNeverHoldsUpARun(t *testing.T) {
	release := make(chan struct{})
	stuck := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-release }))
	defer stuck.Close()
	defer close(release)
	tracer, err := otlp.New(t.Context(), otlp.Config{Endpoint: stuck.URL})
	if err != nil {
		t.Fatal(err)
	}
	agent := &synth.Agent{Model: synthtest.Script()}
	for tracer.Failures() == 0 { // until every queue is full
		if _, err := agent.Run(t.Context(), "go", synth.WithTracer(tracer)); err != nil {
			t.Fatal(err)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if err := tracer.Shutdown(ctx); err == nil {
		t.Error("Close does not say that spans were lost")
	}
}

func TestSpansAreSentAsTheirStepsEnd(t *testing.T) {
	received, address := listen(t)
	count := func() int {
		received.mu.Lock()
		defer received.mu.Unlock()
		return len(received.spans)
	}
	job := synth.Func("job", func(ctx context.Context, _ string) (int, error) {
		if _, err := synth.Step(ctx, "first", func(context.Context) (int, error) { return 1, nil }); err != nil {
			return 0, err
		}
		return synth.Step(ctx, "long", func(context.Context) (int, error) {
			for deadline := time.Now().Add(time.Minute); count() == 0 && time.Now().Before(deadline); {
				time.Sleep(10 * time.Millisecond)
			}
			return count(), nil
		})
	})
	res := traced(t.Context(), t, otlp.Config{Endpoint: address}, job, "go", synth.WithStore(journal.NewMemory()))
	if res.Text != "1" || count() != 3 {
		t.Errorf("%s spans came while it ran, and %d in all:\n%s", res.Text, count(), received.tree(nil))
	}
}
