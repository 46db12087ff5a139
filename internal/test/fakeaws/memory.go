package fakeaws

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
)

// MemoryID is the one memory.
const MemoryID = "support-a1b2c3d4e5"

// Memory holds its events, oldest first.
type Memory struct{ Events []Event }

// An Event is as CreateEvent takes it.
type Event struct {
	EventID     string    `json:"eventId"`
	Actor       string    `json:"actorId"`
	Session     string    `json:"sessionId"`
	Time        float64   `json:"eventTimestamp"`
	ClientToken string    `json:"clientToken,omitempty"`
	Payload     []Payload `json:"payload,omitempty"`
}

// A Payload is a blob or something that was said.
type Payload struct {
	Blob           json.RawMessage `json:"blob,omitempty"`
	Conversational *struct {
		Role    string `json:"role"`
		Content struct {
			Text string `json:"text"`
		} `json:"content"`
	} `json:"conversational,omitempty"`
}

func checkPlace(r *http.Request, actor, session string) *Refusal {
	switch {
	case r.PathValue("memory") != MemoryID:
		return notFound("Memory")
	case len(actor) > 255 || !matches(`[a-zA-Z0-9][a-zA-Z0-9\-_/]*(:[a-zA-Z0-9\-_/]+)*`, actor):
		return invalid("actorId %q", actor)
	case len(session) > 100 || !matches(`[a-zA-Z0-9][a-zA-Z0-9\-_]*`, session):
		return invalid("sessionId %q", session)
	}
	return nil
}

func (a *AWS) addMemory() {
	mock(a, "CreateEvent", "POST bedrock-agentcore/memories/{memory}/events", func(r *http.Request, e Event) (any, *Refusal) {
		if refused := checkPlace(r, e.Actor, e.Session); refused != nil {
			return nil, refused
		}
		if len(e.Payload) > 100 || r.ContentLength > 10e6 || e.Time == 0 {
			return nil, invalid("an event has a time, and at most 100 payloads and 10 MB")
		}
		for _, p := range e.Payload {
			said := p.Conversational
			if len(p.Blob) > 100e3 || said != nil && (said.Content.Text == "" || len(said.Content.Text) > 100e3 || !matches("USER|ASSISTANT|TOOL|OTHER", said.Role)) {
				return nil, invalid("a payload has a role, and from 1 byte to 100 KB")
			}
		}
		if !slices.ContainsFunc(a.Events, func(old Event) bool { return old.ClientToken == e.ClientToken }) {
			e.EventID = strconv.Itoa(a.serial)
			a.Events = append(a.Events, e)
		}
		return object{"event": Event{EventID: e.EventID}}, nil
	})
	type query struct {
		IncludePayloads bool
		MaxResults      int
		NextToken       string
	}
	mock(a, "ListEvents", "POST bedrock-agentcore/memories/{memory}/actor/{actor}/sessions/{session}", func(r *http.Request, q query) (any, *Refusal) {
		if refused := checkPlace(r, r.PathValue("actor"), r.PathValue("session")); refused != nil {
			return nil, refused
		}
		var found []Event
		for _, e := range slices.Backward(a.Events) {
			e.ClientToken = ""
			if !q.IncludePayloads {
				e.Payload = nil
			}
			if e.Actor == r.PathValue("actor") && e.Session == r.PathValue("session") {
				found = append(found, e)
			}
		}
		for i := 0; i+1 < len(found); i += 3 { // newest first, but ties come in any order
			found[i], found[i+1] = found[i+1], found[i]
		}
		events, next, refused := page(found, q.NextToken, q.MaxResults, 30)
		return object{"events": events, "nextToken": next}, refused
	})
}
