package trace

import (
	"errors"
	"io"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/genai"
	"github.com/synth/synth/internal/plain"
)

// WriteOTLP writes a run as OTLP JSON, which a collector accepts at /v1/traces.
// Without content it holds nothing that a user, a model or a tool wrote.
func WriteOTLP(w io.Writer, res *synth.Result, content bool) error {
	if res.Journal == nil {
		return errors.New("trace: only a top-level Result, live or loaded, has the journal that OTLP needs")
	}
	built, err := genai.Build(res.RunID, res.Journal, content)
	if err != nil {
		return err
	}
	document := built.OTLP(built.Spans, "github.com/synth/synth", genai.Attribute{Key: "service.name", Value: "synth"})
	_, err = w.Write(append(plain.Must(document), '\n'))
	return err
}
