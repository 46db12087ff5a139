package otlp

import (
	"context"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/synth/synth/internal/view/genai"
)

// givenIDs has the SDK use the ids that come from the journal, which are the same in every process.
type givenIDs struct{}

type ids struct {
	trace trace.TraceID
	span  trace.SpanID
}

func (givenIDs) NewIDs(ctx context.Context) (trace.TraceID, trace.SpanID) {
	given := ctx.Value(givenIDs{}).(ids)
	return given.trace, given.span
}

func (g givenIDs) NewSpanID(ctx context.Context, _ trace.TraceID) trace.SpanID {
	_, span := g.NewIDs(ctx)
	return span
}

// send sends the spans that have ended, and have not been sent.
func (t *Tracer) send(built *genai.Trace) {
	tracer := t.provider.Tracer("github.com/synth/synth")
	start := func(s *genai.Span, sampled bool) trace.Span {
		ctx := context.WithValue(context.Background(), givenIDs{}, ids{built.ID, trace.SpanID(s.ID)})
		if s.Parent != (genai.ID{}) {
			ctx = trace.ContextWithSpanContext(ctx, trace.NewSpanContext(trace.SpanContextConfig{
				TraceID: built.ID, SpanID: trace.SpanID(s.Parent), TraceFlags: trace.TraceFlags(0).WithSampled(sampled),
			}))
		}
		kind := trace.SpanKindInternal
		if s.Client {
			kind = trace.SpanKindClient
		}
		_, span := tracer.Start(ctx, s.Name, trace.WithTimestamp(s.Start), trace.WithSpanKind(kind), trace.WithAttributes(attributes(s)...))
		return span
	}
	// The sampler's word on the root holds for every pass. This span never ends, so it is not sent.
	if len(built.Spans) == 0 || !start(built.Spans[0], built.Sampled).SpanContext().IsSampled() {
		return
	}
	for _, s := range built.Spans[built.Unsent:] {
		if s.Sent || s.End.IsZero() {
			continue
		}
		s.Sent = true
		span := start(s, s.ID != built.Root || built.Sampled)
		if s.Failed {
			span.SetStatus(codes.Error, "")
		}
		span.End(trace.WithTimestamp(s.End))
	}
}

func attributes(s *genai.Span) []attribute.KeyValue {
	all := make([]attribute.KeyValue, len(s.Attributes))
	for i, a := range s.Attributes {
		switch value := a.Value.(type) {
		case string:
			all[i] = attribute.String(a.Key, value)
		case int:
			all[i] = attribute.Int(a.Key, value)
		case float64:
			all[i] = attribute.Float64(a.Key, value)
		case []string:
			all[i] = attribute.StringSlice(a.Key, value)
		}
	}
	return all
}
