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
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

const version = 1

// A File is a run's journal with its id.
type File struct {
	Version int              `json:"synth_run"`
	RunID   string           `json:"run_id"`
	Records []journal.Record `json:"records"`
	// History is what the run's thread sent to the model before it, for a replay without the thread.
	History []*llm.Message `json:"history,omitempty"`
}

// first is what this package reads of a run's first record.
type first struct {
	Input     synth.Value `json:"input"`
	ThreadSeq int64       `json:"thread_seq"`
}

func (f File) first() (record first) {
	_ = json.Unmarshal(f.Records[0].Data, &record) // running it reports any damage
	return record
}

// Input returns the run's input, after its History.
func (f File) Input() synth.Value {
	in := f.first().Input
	in.History = slices.Concat(f.History, in.History)
	return in
}

// Of returns the file of a stored run.
func Of(ctx context.Context, store journal.Store, res *synth.Result) (File, error) {
	f := File{RunID: res.RunID, Records: res.Journal}
	if res.ThreadID == "" {
		return f, nil
	}
	before, err := conversation.LoadThread(ctx, store, res.ThreadID, f.first().ThreadSeq)
	if err != nil {
		return f, fmt.Errorf("reading the run's thread: %w", err)
	}
	talk := conversation.Window{Base: before.Base, Messages: slices.Clip(before.Messages)}
	talk.Task = talk.Len()
	talk.Apply(before.View)
	f.History = talk.Sent()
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
