package hosted

import (
	"github.com/synth/synth"
	"github.com/synth/synth/internal/host"
)

// AttachedPath, with any unique name after it, is a route that a serving guest adds to
// the HTTP API. A POST streams a run that lasts no longer than the request, as a
// command's runs must, and a DELETE interrupts it. A PUT says that its worker is draining.
const AttachedPath = "/v1/attached/"

// ConfigPath is the route that gives a serving guest's agent_config.
const ConfigPath = "/v1/agent-config"

// An Attachment is the body of a POST to [AttachedPath]. The RunID of another tenant than the
// guest's own is qualified, so a guest that knows no tenants refuses it.
type Attachment struct {
	host.Request
	// Worker is set if a worker drives the run.
	Worker *Worker `json:",omitempty"`
}

// A Line is one event of an attached run.
type Line struct {
	Event synth.Event  `json:"event"`
	Last  bool         `json:"last,omitempty"`
	Error *synth.Error `json:"error,omitempty"`
}

// Failure returns the Error as an error, or nil.
func (l Line) Failure() error {
	if l.Error == nil {
		return nil
	}
	return l.Error
}
