// Package runfile is the file that holds one run: what `synth runs export` writes
// and what tests replay.
package runfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/synth/synth/internal/plain"
	"github.com/synth/synth/journal"
)

const version = 1

// A File is a run's journal with its id.
type File struct {
	Version int              `json:"synth_run"`
	RunID   string           `json:"run_id"`
	Records []journal.Record `json:"records"`
}

// Encode returns the file as indented JSON.
func Encode(f File) ([]byte, error) {
	f.Version = version
	data, err := plain.Marshal(f)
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
