package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/text/utf8text"
	"github.com/synth/synth/llm"
)

// A refusal is an error whose status its kind does not tell.
type refusal struct {
	status int
	error
}

func (r refusal) Unwrap() error { return r.error }

func refuse(status int, kind synth.ErrorKind, suggestion, format string, args ...any) error {
	return refusal{status, fault.New(kind, "server", suggestion, format, args...)}
}

func badRequest(suggestion, format string, args ...any) error {
	return refuse(http.StatusBadRequest, "bad_request", suggestion, format, args...)
}

func notFound(suggestion, format string, args ...any) error {
	return refuse(http.StatusNotFound, synth.ErrNotFound, suggestion, format, args...)
}

func misconfigured(suggestion, format string, args ...any) error {
	return refuse(http.StatusBadRequest, synth.ErrConfig, suggestion, format, args...)
}

func tooLarge(limit int64) error {
	return refuse(http.StatusRequestEntityTooLarge, synth.ErrLimit, "Send less, or raise the server's limit.", "the body is larger than %d bytes", limit)
}

func draining() error {
	return refuse(http.StatusServiceUnavailable, "overloaded", "Try again.", "the server is shutting down")
}

type errorBody struct {
	Error *synth.Error `json:"error"`
}

var statusOfKind = map[synth.ErrorKind]int{
	synth.ErrConfig: http.StatusBadRequest, llm.ErrBadRequest: http.StatusBadRequest, synth.ErrNotFound: http.StatusNotFound, synth.ErrConflict: http.StatusConflict,
	synth.ErrLimit: http.StatusRequestEntityTooLarge, "store": http.StatusServiceUnavailable,
}

// WriteError answers a request with an error in the API's form.
func WriteError(w http.ResponseWriter, err error) {
	described := synth.AsError(err)
	status, known := statusOfKind[described.Kind]
	if r, ok := errors.AsType[refusal](err); ok {
		status = r.status
	} else if !known {
		status = http.StatusInternalServerError
	}
	switch status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	writeJSON(w, status, errorBody{described})
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(strictjson.Must(value), '\n')) // the caller has gone
}

// uploadTime bounds the sending of a body.
const uploadTime = 5 * time.Minute

func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(uploadTime)) // not every writer has deadlines
	data, err := io.ReadAll(r.Body)
	if big, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, tooLarge(big.Limit)
	}
	if err != nil {
		return nil, badRequest("Send it again.", "reading the body: %v", err)
	}
	_ = control.SetReadDeadline(time.Time{})
	return data, nil
}

func checkItems(body []byte) error {
	if err := strictjson.CheckItems(body); err != nil {
		return refuse(http.StatusRequestEntityTooLarge, synth.ErrLimit, "Split the request, or send the data as a file.", "%v", err)
	}
	return nil
}

// readJSON decodes a body, where none is {}. Unless lenient, which suits other
// people's protocols, an unknown field is an error.
func readJSON(w http.ResponseWriter, r *http.Request, into any, lenient bool) error {
	data, err := readBody(w, r)
	if err != nil || len(bytes.TrimSpace(data)) == 0 {
		return err
	}
	data = utf8text.Bytes(data)
	if err := checkItems(data); err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	if decoder.UseNumber(); !lenient {
		decoder.DisallowUnknownFields()
	}
	if err = decoder.Decode(into); err == nil && decoder.More() {
		err = errors.New("more follows the JSON value")
	}
	if err != nil {
		return badRequest("Send one JSON object, as /v1/openapi.json describes.", "the body cannot be read: %v", err)
	}
	return nil
}
