// Package otlp sends runs to an OpenTelemetry collector, as spans that follow the
// conventions for generative AI.
//
//	tracer, err := otlp.New(ctx, otlp.Config{})
//	defer tracer.Shutdown(ctx)
//	res, err := agent.Run(ctx, prompt, synth.WithTracer(tracer))
//
// A run joins the trace of the span in its context, and stays in it when it resumes
// elsewhere. Its spans are made from the journal as its steps end, in the background,
// so a dead collector never slows or fails a run.
package otlp

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
)

// Config says where spans go. The standard OTEL_* variables set the rest.
type Config struct {
	// Endpoint is a collector's OTLP/HTTP address. By default it is SYNTH_TRACE_ENDPOINT,
	// or else what the standard variables say.
	Endpoint string
	// Header, if set, is sent in place of the headers that those variables give.
	Header http.Header
	// Content adds inputs, answers, arguments, results and error messages. So does
	// OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=true.
	Content bool
}

// maxWaiting is how many runs may wait to be sent. Further ones are dropped, and counted.
const maxWaiting = 1024

// A Tracer is a [synth.LiveTracer]. Without an endpoint it does nothing.
type Tracer struct {
	provider *sdk.TracerProvider
	content  bool
	done     chan struct{}

	mu      sync.Mutex
	waiting chan stoppedRun // nil once closed
	// arrived holds the followers that the tracer's goroutine has yet to take.
	arrived []*follower
	lost    int
	lastErr error
}

type stoppedRun struct {
	id      string
	records []journal.Record
}

func isTrue(name string) bool { return strings.EqualFold(os.Getenv(name), "true") }

// New returns a tracer. It makes no connection yet.
func New(ctx context.Context, c Config) (*Tracer, error) {
	t := &Tracer{content: c.Content || isTrue("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT")}
	exporter, err := c.exporter(ctx)
	if exporter == nil || err != nil {
		return t, err
	}
	service, _ := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", "synth")),
		resource.WithTelemetrySDK(), resource.WithFromEnv()) // a faulty variable leaves the rest
	t.provider = sdk.NewTracerProvider(sdk.WithResource(service), sdk.WithIDGenerator(givenIDs{}),
		sdk.WithBatcher(counting{exporter, t}, sdk.WithBlocking(), sdk.WithBatchTimeout(time.Second)))
	waiting := make(chan stoppedRun, maxWaiting)
	t.waiting, t.done = waiting, make(chan struct{})
	go func() {
		defer close(t.done)
		t.work(waiting)
	}()
	return t, nil
}

func (c Config) exporter(ctx context.Context) (sdk.SpanExporter, error) {
	endpoint := cmp.Or(c.Endpoint, os.Getenv("SYNTH_TRACE_ENDPOINT"))
	standard := os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT")+os.Getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") != "" || os.Getenv("OTEL_TRACES_EXPORTER") == "otlp"
	if isTrue("OTEL_SDK_DISABLED") || endpoint == "" && (!standard || os.Getenv("OTEL_TRACES_EXPORTER") == "none") {
		return nil, nil
	}
	headers := map[string]string{}
	for name, values := range c.Header {
		headers[name] = strings.Join(values, ", ")
	}
	if endpoint == "" && cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL"), os.Getenv("OTEL_EXPORTER_OTLP_PROTOCOL")) == "grpc" {
		var opts []otlptracegrpc.Option
		if c.Header != nil {
			opts = append(opts, otlptracegrpc.WithHeaders(headers))
		}
		return otlptracegrpc.New(ctx, opts...)
	}
	var opts []otlptracehttp.Option
	if c.Header != nil {
		opts = append(opts, otlptracehttp.WithHeaders(headers))
	}
	if endpoint != "" {
		address, err := url.Parse(endpoint)
		if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
			return nil, fault.New(synth.ErrConfig, "trace", "Write it as http://HOST:4318.", "the trace endpoint is not an HTTP address")
		}
		address.Path = cmp.Or(strings.TrimSuffix(address.Path, "/"), "/v1/traces")
		opts = append(opts, otlptracehttp.WithEndpointURL(address.String()))
	}
	return otlptracehttp.New(ctx, opts...)
}

// Parent implements [synth.Tracer].
func (t *Tracer) Parent(ctx context.Context) string {
	headers := propagation.MapCarrier{}
	propagation.TraceContext{}.Inject(ctx, headers)
	return headers["traceparent"]
}

// Export implements [synth.Tracer].
func (t *Tracer) Export(res *synth.Result) {
	if t.provider == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	select {
	case t.waiting <- stoppedRun{res.RunID, res.Journal}:
	default:
		t.lost, t.lastErr = t.lost+1, cmp.Or(t.lastErr, errFull)
	}
}

var errFull = fmt.Errorf("more than %d runs were waiting, or the tracer was closed", maxWaiting)

func (t *Tracer) fail(err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lost, t.lastErr = t.lost+1, err
}

// Failures counts the runs that were dropped, and the batches that the collector did not take.
func (t *Tracer) Failures() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.lost
}

// Shutdown sends what is waiting, until ctx ends. Its error says if anything was lost.
func (t *Tracer) Shutdown(ctx context.Context) error {
	t.mu.Lock()
	waiting := t.waiting
	t.waiting = nil
	t.mu.Unlock()
	if waiting == nil {
		return nil
	}
	close(waiting)
	select {
	case <-t.done:
	case <-ctx.Done():
	}
	if err := cmp.Or(t.provider.Shutdown(ctx), ctx.Err()); err != nil {
		t.fail(err)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lastErr != nil {
		return fmt.Errorf("traces were not all exported: %w", t.lastErr)
	}
	return nil
}

// counting keeps failures from the SDK's global handler, which would log each one.
type counting struct {
	sdk.SpanExporter
	tracer *Tracer
}

func (c counting) ExportSpans(ctx context.Context, spans []sdk.ReadOnlySpan) error {
	if err := c.SpanExporter.ExportSpans(ctx, spans); err != nil {
		c.tracer.fail(err)
	}
	return nil
}
