package fakellm

import (
	"fmt"
	"strconv"
	"strings"
)

// An api streams a turn in a format other than Chat Completions.
type api interface {
	answer(r *reply, word string, n int)
	call(r *reply, seq int, args []string)
}

// otherAPI returns the api at a path, if any, and the text that marks a tool's result there.
func otherAPI(path string) (api, string) {
	switch {
	case strings.HasSuffix(path, "/messages"):
		return messages{}, `"tool_use_id"`
	case strings.HasSuffix(path, "/responses"):
		return responses{}, `"function_call_output"`
	}
	return nil, `"role":"tool"`
}

// named queues an event that has its type as its name too.
func (r *reply) named(kind string, fields ...string) {
	r.out.WriteString("event: " + kind + "\n")
	r.event(`{"type":"`, kind, `"`, strings.Join(fields, ""), `}`)
}

type messages struct{}

func (m messages) answer(r *reply, word string, n int) {
	m.begin(r, `{"type":"text","text":""}`)
	for range n {
		r.named("content_block_delta", `,"index":0,"delta":{"type":"text_delta","text":"`, word, `"}`)
	}
	m.end(r, "end_turn", n)
}

func (m messages) call(r *reply, seq int, args []string) {
	m.begin(r, fmt.Sprintf(`{"type":"tool_use","id":"toolu_%024d","name":"add","input":{}}`, seq))
	for _, piece := range args {
		r.named("content_block_delta", `,"index":0,"delta":{"type":"input_json_delta","partial_json":"`, piece, `"}`)
	}
	m.end(r, "tool_use", len(args))
}

func (messages) begin(r *reply, block string) {
	r.named("message_start", `,"message":{"id":"msg_000000000000000000000001","type":"message","role":"assistant","model":"scripted",`,
		`"content":[],"stop_reason":null,"stop_sequence":null,"usage":{"input_tokens":`, strconv.Itoa(r.prompt),
		`,"cache_creation_input_tokens":0,"cache_read_input_tokens":0,"output_tokens":1,"service_tier":"standard"}}`)
	r.named("content_block_start", `,"index":0,"content_block":`, block)
}

func (messages) end(r *reply, reason string, tokens int) {
	r.named("content_block_stop", `,"index":0`)
	r.named("message_delta", `,"delta":{"stop_reason":"`, reason, `","stop_sequence":null},"usage":{"output_tokens":`, strconv.Itoa(tokens), `}`)
	r.named("message_stop")
}

type responses struct{}

const (
	itemID       = `"it_000000000000000000000000000000000000000000000001"`
	inItem       = `,"sequence_number":1,"output_index":0,"item_id":` + itemID
	responseHead = `,"sequence_number":1,"response":{"id":"resp_000000000000000000000000000000000000000000000001",` +
		`"object":"response","created_at":1,"model":"scripted","error":null,"incomplete_details":null,`
)

func (p responses) answer(r *reply, word string, n int) {
	const head = `{"id":` + itemID + `,"type":"message","role":"assistant",`
	p.begin(r, head+`"status":"in_progress","content":[]}`)
	r.named("response.content_part.added", inItem, `,"content_index":0,"part":{"type":"output_text","annotations":[],"text":""}`)
	for range n {
		r.named("response.output_text.delta", inItem, `,"content_index":0,"delta":"`, word, `","logprobs":[]`)
	}
	text := strings.Repeat(word, n)
	part := `{"type":"output_text","annotations":[],"text":"` + text + `"}`
	r.named("response.output_text.done", inItem, `,"content_index":0,"text":"`, text, `"`)
	r.named("response.content_part.done", inItem, `,"content_index":0,"part":`, part)
	p.end(r, head+`"status":"completed","content":[`+part+`]}`, n)
}

func (p responses) call(r *reply, seq int, args []string) {
	head := fmt.Sprintf(`{"id":%s,"type":"function_call","call_id":"call_%024d","name":"add",`, itemID, seq)
	p.begin(r, head+`"status":"in_progress","arguments":""}`)
	for _, piece := range args {
		r.named("response.function_call_arguments.delta", inItem, `,"delta":"`, piece, `"`)
	}
	whole := `"arguments":"` + strings.Join(args, "") + `"`
	r.named("response.function_call_arguments.done", inItem, ",", whole)
	p.end(r, head+`"status":"completed",`+whole+`}`, len(args))
}

func (responses) begin(r *reply, item string) {
	r.named("response.created", responseHead, `"status":"in_progress","output":[],"usage":null}`)
	r.named("response.output_item.added", `,"sequence_number":1,"output_index":0,"item":`, item)
}

func (responses) end(r *reply, item string, tokens int) {
	r.named("response.output_item.done", `,"sequence_number":1,"output_index":0,"item":`, item)
	r.named("response.completed", responseHead, `"status":"completed","output":[`, item, fmt.Sprintf(
		`],"usage":{"input_tokens":%d,"input_tokens_details":{"cached_tokens":0},"output_tokens":%d,"output_tokens_details":{"reasoning_tokens":0},"total_tokens":%d}}`,
		r.prompt, tokens, r.prompt+tokens))
}
