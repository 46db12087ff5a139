package trace

import (
	"encoding/hex"
	"errors"
	"io"
	"strconv"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/genai"
	"github.com/synth/synth/internal/plain"
)

type object = map[string]any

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
	const internal, client, failed = 1, 3, 2
	spans := make([]object, len(built.Spans))
	for i, s := range built.Spans {
		spans[i] = object{
			"traceId": hex.EncodeToString(built.ID[:]), "spanId": hex.EncodeToString(s.ID[:]), "name": s.Name, "kind": internal,
			"startTimeUnixNano": strconv.FormatInt(s.Start.UnixNano(), 10), "endTimeUnixNano": strconv.FormatInt(s.End.UnixNano(), 10),
			"attributes": keyValues(s.Attributes...),
		}
		if s.Parent != (genai.ID{}) {
			spans[i]["parentSpanId"] = hex.EncodeToString(s.Parent[:])
		}
		if s.Client {
			spans[i]["kind"] = client
		}
		if s.Failed {
			spans[i]["status"] = object{"code": failed}
		}
	}
	_, err = w.Write(append(plain.Must(object{"resourceSpans": []object{{
		"resource":   object{"attributes": keyValues(genai.Attribute{Key: "service.name", Value: "synth"})},
		"scopeSpans": []object{{"scope": object{"name": "github.com/synth/synth"}, "spans": spans}},
	}}}), '\n'))
	return err
}

func keyValues(attributes ...genai.Attribute) []object {
	all := make([]object, len(attributes))
	for i, a := range attributes {
		all[i] = object{"key": a.Key, "value": anyValue(a.Value)}
	}
	return all
}

func anyValue(value any) object {
	switch value := value.(type) {
	case int:
		return object{"intValue": strconv.Itoa(value)}
	case float64:
		return object{"doubleValue": value}
	case []string:
		values := make([]object, len(value))
		for i, text := range value {
			values[i] = anyValue(text)
		}
		return object{"arrayValue": object{"values": values}}
	}
	return object{"stringValue": value}
}
