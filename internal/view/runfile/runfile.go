// Package runfile is the file that holds one run: what `synth runs export` writes
// and what tests replay.
package runfile

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

const version = 1

// A File is a run's journal with its id.
type File struct {
	Version int              `json:"synth_run"`
	RunID   string           `json:"run_id"`
	Records []journal.Record `json:"records"`
	// History is what the run's thread sent to the model before it, so that it can go on without the thread.
	History []*llm.Message `json:"history,omitempty"`
}

// Input returns the run's input, after its History.
func (f File) Input() (synth.Value, error) {
	header, err := record.HeaderOf(f.RunID, f.Records)
	if err != nil {
		return synth.Value{}, err
	}
	var in synth.Value
	err = json.Unmarshal(header.Input, &in)
	in.History = slices.Concat(f.History, in.History)
	return in, err
}

// Journal returns the records with the History in their header, so that the run can
// resume or be replayed without its thread.
func (f File) Journal() []journal.Record { return record.WithHistory(f.Records, f.History) }

// Of returns the file of a stored run. Beside an error, the file lacks the History.
func Of(ctx context.Context, store journal.Store, res *synth.Result) (File, error) {
	f := File{RunID: res.RunID, Records: res.Journal}
	header, err := record.HeaderOf(res.RunID, res.Journal)
	if err != nil || header.Thread == "" || header.History != nil {
		return f, err
	}
	before, err := conversation.LoadThread(ctx, store, header.Thread, header.ThreadSeq)
	if err != nil {
		return f, fmt.Errorf("reading the run's thread: %w", err)
	}
	window := before.Window()
	f.History = window.Sent()
	return f, nil
}

// Encode returns the file as indented JSON.
func Encode(f File) ([]byte, error) {
	f.Version = version
	data, err := strictjson.Marshal(f)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if err := json.Indent(&out, data, "", "  "); err != nil {
		return nil, err
	}
	return append(out.Bytes(), '\n'), nil
}

// Decode undoes Encode.
func Decode(data []byte) (File, error) {
	var f File
	var compact bytes.Buffer
	err := json.Compact(&compact, data)
	if err == nil {
		err = json.Unmarshal(compact.Bytes(), &f)
	}
	switch {
	case err != nil:
		return f, fmt.Errorf("it is not an exported run: %w", err)
	case f.Version > version:
		return f, fmt.Errorf("it has format %d, and this version of Synth reads up to %d", f.Version, version)
	case f.Version == 0 || len(f.Records) == 0:
		return f, errors.New("it is not an exported run: it has no records")
	}
	return f, nil
}
