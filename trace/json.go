package trace

import (
	"errors"
	"io"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/view/genai"
)

// OTLPOptions change what [WriteOTLP] writes.
type OTLPOptions struct {
	// Content adds inputs, answers, arguments, results and error messages. Without it
	// the spans hold nothing that a user, a model or a tool wrote.
	Content bool
}

// WriteOTLP writes a run as OTLP JSON, which a collector accepts at /v1/traces.
func WriteOTLP(w io.Writer, res *synth.Result, opts OTLPOptions) error {
	if res.Journal == nil {
		return errors.New("trace: only a top-level Result, live or loaded, has the journal that OTLP needs")
	}
	built, err := genai.Build(res.RunID, res.Journal, opts.Content)
	if err != nil {
		return err
	}
	document := built.OTLP(built.Spans, "github.com/synth/synth", genai.Attribute{Key: "service.name", Value: "synth"})
	_, err = w.Write(append(strictjson.Must(document), '\n'))
	return err
}
