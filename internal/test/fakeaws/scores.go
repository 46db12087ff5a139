package fakeaws

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Scores is the state of evaluations.
type Scores struct {
	// Evaluated are the spans of the last Evaluate, and Traces the OTLP documents that X-Ray was sent.
	Evaluated []Span
	Traces    []json.RawMessage
	// Logs maps a log group to its messages.
	Logs map[string][]string
}

// A Span is as CloudWatch keeps it.
type Span struct {
	TraceID, SpanID, ParentSpanID, Name, Kind        string
	StartTimeUnixNano, EndTimeUnixNano, DurationNano int64
	Scope                                            struct{ Name string }
	Status, Resource, Attributes                     object
}

func (a *AWS) addScores() {
	type evaluation struct {
		EvaluationInput struct{ SessionSpans []Span }
	}
	mock(a, "Evaluate", "POST bedrock-agentcore/evaluations/evaluate/{id}", func(r *http.Request, in evaluation) (any, *Refusal) {
		a.Evaluated = in.EvaluationInput.SessionSpans
		agent := slices.IndexFunc(a.Evaluated, func(s Span) bool {
			return strings.HasPrefix(s.Scope.Name, "opentelemetry.instrumentation.") && s.Attributes["gen_ai.operation.name"] == "invoke_agent" &&
				s.Attributes["session.id"] != nil && s.Attributes["gen_ai.task.output"] != nil && len(s.TraceID) == 32 && len(s.SpanID) == 16
		})
		if agent < 0 {
			return nil, invalid("Provided input has no spans with supported scope")
		}
		// The explanation quotes the answer, as a judge may.
		why := "It said: " + a.Evaluated[agent].Attributes["gen_ai.task.output"].(string)
		result := map[string]object{
			"Builtin.Helpfulness":     {"value": 0.83, "label": "Very Helpful", "explanation": why},
			"Builtin.Correctness":     {"value": 0.5, "label": "Partially Correct", "explanation": why},
			"Builtin.GoalSuccessRate": {"value": 0, "label": "No", "explanation": why},
			"Builtin.Faithfulness":    {"errorCode": "ModelError", "errorMessage": "The judge gave up."},
		}[r.PathValue("id")]
		if result == nil {
			return nil, notFound("Evaluator")
		}
		return object{"evaluationResults": []object{result}}, nil
	})
	mock(a, "PutSpans", "POST xray/v1/traces", func(r *http.Request, in json.RawMessage) (any, *Refusal) {
		if len(in) > 5e6 || r.Header.Get("Content-Type") != "application/json" {
			return nil, invalid("a request is JSON of at most 5 MB")
		}
		a.Traces = append(a.Traces, in)
		return object{}, nil
	})
	type filter struct {
		LogGroupName, NextToken string
		StartTime               int64
	}
	mock(a, "FilterLogEvents", "POST logs/{$}", func(r *http.Request, in filter) (any, *Refusal) {
		if r.Header.Get("X-Amz-Target") != "Logs_20140328.FilterLogEvents" || a.Logs[in.LogGroupName] == nil {
			return nil, notFound("Log group")
		}
		messages, next, refused := page(a.Logs[in.LogGroupName], in.NextToken, 0, 1)
		return object{"events": []object{{"message": messages[0], "timestamp": time.Now().UnixMilli()}}, "nextToken": next}, refused
	})
}
