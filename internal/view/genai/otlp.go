package genai

import (
	"encoding/hex"
	"strconv"
)

type object = map[string]any

// OTLP returns some of a trace's spans as the JSON that a collector accepts at /v1/traces.
func (t *Trace) OTLP(these []*Span, scope string, resource ...Attribute) map[string]any {
	const internal, client, failed = 1, 3, 2
	spans := make([]object, len(these))
	for i, s := range these {
		spans[i] = object{
			"traceId": hex.EncodeToString(t.ID[:]), "spanId": hex.EncodeToString(s.ID[:]), "name": s.Name, "kind": internal,
			"startTimeUnixNano": strconv.FormatInt(s.Start.UnixNano(), 10), "endTimeUnixNano": strconv.FormatInt(s.End.UnixNano(), 10),
			"attributes": keyValues(s.Attributes...),
		}
		if s.Parent != (ID{}) {
			spans[i]["parentSpanId"] = hex.EncodeToString(s.Parent[:])
		}
		if s.Client {
			spans[i]["kind"] = client
		}
		if s.Failed {
			spans[i]["status"] = object{"code": failed}
		}
	}
	return object{"resourceSpans": []object{{
		"resource":   object{"attributes": keyValues(resource...)},
		"scopeSpans": []object{{"scope": object{"name": scope}, "spans": spans}},
	}}}
}

func keyValues(attributes ...Attribute) []object {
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
