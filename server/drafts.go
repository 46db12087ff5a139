package server

import (
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/record"
)

// drafts holds what the models of one run have written in the replies that are still open, so
// that a watcher who comes late can catch up.
type drafts struct {
	// open holds those steps, in the order that they began.
	open []*draft
	// changes counts the events that have changed them.
	changes int
}

type draft struct {
	step   string
	pieces []*piece
}

// A piece joins the deltas of one text, field or call.
type piece struct {
	first synth.Event
	text  strings.Builder
}

// nameOfDelta tells apart the texts that the deltas of one step belong to.
type nameOfDelta struct {
	kind        synth.EventType
	field, call string
}

func nameOf(ev *synth.Event) nameOfDelta {
	name := nameOfDelta{kind: ev.Type, field: ev.Field}
	if ev.Call != nil {
		name.call = ev.Call.Step
	}
	return name
}

func (d *drafts) see(ev *synth.Event) {
	if ev.Type == synth.EventStepStart && ev.Span.Kind == record.KindModel {
		d.open = append(d.open, &draft{step: ev.Step})
		return
	}
	at := slices.IndexFunc(d.open, func(open *draft) bool { return open.step == ev.Step })
	if at < 0 {
		return
	}
	d.changes++
	switch open := d.open[at]; ev.Type {
	case synth.EventStepEnd:
		d.open = slices.Delete(d.open, at, at+1)
	case synth.EventDiscard:
		open.pieces = nil
	default:
		name := nameOf(ev)
		known := slices.IndexFunc(open.pieces, func(p *piece) bool { return nameOf(&p.first) == name })
		if known < 0 {
			known = len(open.pieces)
			open.pieces = append(open.pieces, &piece{first: *ev})
		}
		open.pieces[known].text.WriteString(ev.Text)
	}
}

// events returns what has been written so far. If again is set, the watcher may have some of it
// already, and each reply begins with a discard.
func (d *drafts) events(again bool) (events []synth.Event) {
	for _, open := range d.open {
		for i, p := range open.pieces {
			if i == 0 && again {
				events = append(events, discardOf(&p.first))
			}
			whole := p.first
			whole.Text = p.text.String()
			events = append(events, whole)
		}
	}
	return events
}

func discardOf(ev *synth.Event) synth.Event {
	return synth.Event{Type: synth.EventDiscard, RunID: ev.RunID, Step: ev.Step, Agent: ev.Agent, Depth: ev.Depth}
}
