// Package fakellm is a fast, stateless, scripted stand-in for the OpenAI Chat
// Completions API, for tests and benchmarks.
//
// The request's model name picks the script:
//
//	tools-N    call add(a,b) once per turn until the request holds N tool
//	           results, then answer "done"
//	tokens-N   answer with N text chunks
//	wait-MS    open the stream, hold it MS milliseconds, then answer "done"
//
// Fault scripts (the last four are meant for streaming requests):
//
//	badargs-N  like tools-N, but the arguments are not valid JSON
//	unknown-N  like tools-N, but the tool is named "nope"
//	limit-T    429 with Retry-After until Unix time T (ms), then "done"
//	drip-MS    100 text chunks, MS milliseconds apart
//	cut-N      N text chunks, then a clean end of body: no finish_reason
//	drop-N     N text chunks, then the connection closes mid-body
//	cuttool-N  like tools-N, but the body ends inside the last argument
//
// At /messages and /responses it streams tools-N and tokens-N as Anthropic's Messages
// API and OpenAI's Responses API do.
//
// The history is never parsed: a few substring searches find all we need.
package fakellm

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

const (
	maxRequest = 64 << 20 // largest request body accepted
	highWater  = 32 << 10 // coalesced events are written out at this size
)

// Serve reads one request and plays the script its model name asks for.
func Serve(w http.ResponseWriter, req *http.Request) {
	arrived := time.Now()
	buf := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buf)
	buf.Reset()
	if _, err := buf.ReadFrom(http.MaxBytesReader(w, req.Body, maxRequest)); err != nil {
		fail(w, http.StatusBadRequest, "invalid_request_error", "unreadable body")
		return
	}
	body := buf.Bytes()
	name, _, _ := bytes.Cut(bytes.TrimPrefix(value(body, `"model"`), []byte(`"`)), []byte(`"`))
	model := string(name[:min(len(name), 64)])
	other, resultMark := otherAPI(req.URL.Path)
	results := bytes.Count(body, []byte(resultMark))
	script, arg, _ := strings.Cut(model, "-")
	n, err := strconv.Atoi(arg)
	if err != nil || n < 0 {
		script = ""
	}
	r := &reply{
		w: w, req: req, out: buf, prompt: len(body) / 4,
		stream: bytes.HasPrefix(value(body, `"stream"`), []byte("true")),
	}
	r.begin(model, arrived)
	buf.Reset() // the request is finished with; reuse its buffer for the reply

	if other != nil && (script == "tools" || script == "tokens") {
		switch {
		case script == "tokens":
			other.answer(r, " tok", n)
		case results >= n:
			other.answer(r, "done", 1)
		default:
			other.call(r, results, addArguments(results))
		}
		r.send()
		return
	}
	switch script {
	case "tools", "badargs", "unknown", "cuttool":
		if results >= n {
			r.answer("done", 1)
			return
		}
		tool, args := "add", addArguments(results)
		switch script {
		case "badargs":
			args[3] = `oops`
		case "unknown":
			tool = "nope"
		case "cuttool":
			args[3] = `10` // as if "b":1000} had been cut short
			r.callDeltas(results, tool, args)
			r.send()
			return
		}
		r.call(results, tool, args)
	case "tokens":
		r.answer(" tok", n)
	case "wait":
		r.text("", 0)
		if r.pause(n) {
			r.answer("done", 1)
		}
	case "drip":
		for range 99 {
			if r.text(" tok", 1); !r.pause(n) {
				return
			}
		}
		r.answer(" tok", 1)
	case "cut", "drop":
		r.text(" tok", n)
		if r.pause(0); script == "drop" {
			panic(http.ErrAbortHandler) // net/http closes the connection quietly
		}
	case "limit":
		if left := int64(n) - arrived.UnixMilli(); left > 0 {
			w.Header().Set("Retry-After", strconv.FormatInt((left+999)/1000, 10))
			fail(w, http.StatusTooManyRequests, "rate_limit_exceeded", "Rate limit reached")
			return
		}
		r.answer("done", 1)
	default:
		fail(w, http.StatusNotFound, "model_not_found", "unknown script")
	}
}

// addArguments returns the JSON-escaped fragments of a call's arguments.
func addArguments(a int) []string { return []string{`{\"a\":`, strconv.Itoa(a), `,\"b\":`, `1}`} }

// value returns the input from the start of the first value stored under the
// quoted key. Text inside JSON strings cannot match, as its quotes are escaped.
// A nested key of the same name (in a tool's schema, say) can: avoid those.
func value(body []byte, key string) []byte {
	_, rest, _ := bytes.Cut(body, []byte(key+":"))
	return bytes.TrimLeft(rest, " \t\r\n")
}

// fail writes an error in OpenAI's format.
func fail(w http.ResponseWriter, status int, code, msg string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"error":{"message":%q,"type":%q,"param":null,"code":%q}}`, msg, code, code)
}

// A reply writes one completion, as server-sent events or as one JSON object.
type reply struct {
	w      http.ResponseWriter
	req    *http.Request
	out    *bytes.Buffer // events not yet written
	stream bool
	head   string // the opening fields that every chunk repeats
	opened bool   // whether the role chunk has been written
	prompt int    // rough token count of the request
}

func (r *reply) begin(model string, now time.Time) {
	object, contentType := "chat.completion", "application/json"
	if r.stream {
		object, contentType = "chat.completion.chunk", "text/event-stream; charset=utf-8"
	}
	r.w.Header().Set("Content-Type", contentType)
	r.head = fmt.Sprintf(`{"id":"chatcmpl-%029d","object":%q,"created":%d,"model":%q,`+
		`"service_tier":"default","system_fingerprint":"fp_50cad350e4",`,
		now.UnixNano(), object, now.Unix(), model)
}

// answer ends the turn with n copies of word.
func (r *reply) answer(word string, n int) {
	if !r.stream {
		r.whole(`"content":"`+strings.Repeat(word, n)+`"`, "stop", n)
		return
	}
	r.text(word, n)
	r.finish("stop", n)
}

// call ends the turn with one tool call; args are JSON-escaped fragments.
func (r *reply) call(seq int, tool string, args []string) {
	if !r.stream {
		r.whole(`"content":null,"tool_calls":[{`+callFields(seq, tool, strings.Join(args, ""))+`}]`, "tool_calls", len(args))
		return
	}
	r.callDeltas(seq, tool, args)
	r.finish("tool_calls", len(args))
}

func callFields(seq int, tool, args string) string {
	return fmt.Sprintf(`"id":"call_%024d","type":"function","function":{"name":"%s","arguments":"%s"}`, seq, tool, args)
}

// callDeltas streams a tool call as OpenAI does: its name, then the fragments.
func (r *reply) callDeltas(seq int, tool string, args []string) {
	r.chunk(`"role":"assistant","content":null,"tool_calls":[{"index":0,`+callFields(seq, tool, "")+`}],"refusal":null`, "null")
	for _, a := range args {
		r.chunk(`"tool_calls":[{"index":0,"function":{"arguments":"`+a+`"}}]`, "null")
	}
}

// text streams n copies of word, after the role chunk if that is still due.
func (r *reply) text(word string, n int) {
	if r.stream && !r.opened {
		r.opened = true
		r.chunk(`"role":"assistant","content":"","refusal":null`, "null")
	}
	delta := `"content":"` + word + `"`
	for i := 0; r.stream && i < n && r.req.Context().Err() == nil; i++ {
		r.chunk(delta, "null")
	}
}

// finish streams the finish_reason chunk, the usage chunk and the terminator.
func (r *reply) finish(reason string, tokens int) {
	r.chunk("", `"`+reason+`"`)
	r.event(r.head, `"choices":[],`, r.usage(tokens), `}`)
	r.event("[DONE]")
	r.send()
}

// whole writes a non-streaming completion.
func (r *reply) whole(message, reason string, tokens int) {
	_, _ = io.WriteString(r.w, r.head+`"choices":[{"index":0,"message":{"role":"assistant",`+message+
		`,"refusal":null},"logprobs":null,"finish_reason":"`+reason+`"}],`+r.usage(tokens)+`}`)
}

func (r *reply) usage(tokens int) string {
	return fmt.Sprintf(`"usage":{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d,`+
		`"prompt_tokens_details":{"cached_tokens":0,"audio_tokens":0},`+
		`"completion_tokens_details":{"reasoning_tokens":0,"audio_tokens":0,`+
		`"accepted_prediction_tokens":0,"rejected_prediction_tokens":0}}`, r.prompt, tokens, r.prompt+tokens)
}

func (r *reply) chunk(delta, finish string) {
	r.event(r.head, `"choices":[{"index":0,"delta":{`, delta, `},"logprobs":null,"finish_reason":`, finish, `}],"usage":null}`)
}

// event queues one server-sent event made of parts.
func (r *reply) event(parts ...string) {
	r.out.WriteString("data: ")
	for _, p := range parts {
		r.out.WriteString(p)
	}
	r.out.WriteString("\n\n")
	if r.out.Len() >= highWater {
		r.send()
	}
}

// send hands queued events to net/http. A write error means the client has
// left, which also cancels the request's context, so it is not checked here.
func (r *reply) send() { _, _ = r.out.WriteTo(r.w) }

// pause puts queued events on the wire and waits ms milliseconds. It reports
// whether the client is still there.
func (r *reply) pause(ms int) bool {
	if r.stream {
		r.send()
		r.w.(http.Flusher).Flush()
	}
	if ms > 0 {
		select {
		case <-time.After(time.Duration(ms) * time.Millisecond):
		case <-r.req.Context().Done():
		}
	}
	return r.req.Context().Err() == nil
}
