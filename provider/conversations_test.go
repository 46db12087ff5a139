package provider_test

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
)

func TestSecondRequestCarriesBackWhatTheRealOneDid(t *testing.T) {
	for _, dir := range sharedData(t, "conversations/*/*") {
		rec := decode[recording](t, readFile(t, dir, "case.json"))
		t.Run(rec.API+"/"+filepath.Base(dir), func(t *testing.T) {
			first := readFile(t, dir, "1.body")
			if rec.API == "ollama" {
				first = nil // its call ids are optional, and the recorded client sent none back
			}
			sent := make(chan []byte, 2)
			model := serve(t, provider.Config{Model: rec.modelName(), NoStream: !rec.Turns[0].Stream}, func(w http.ResponseWriter, r *http.Request) {
				sent <- bodyOf(r)
				rec.Turns[len(sent)-1].replay(w, readFile(t, dir, fmt.Sprint(len(sent), ".body")))
			})
			req := ask("Hello")
			reply, err := generate(t, model, req)
			rec.Turns[0].check(t, reply, err)

			want := echoed(t, readFile(t, dir, "2.request.json"), first)
			texts := resultTexts(t, want)
			results := &llm.Message{Role: llm.Tool}
			for i, call := range reply.Message.Calls() {
				results.Parts = append(results.Parts, llm.Part{Kind: llm.ResultPart, ID: call.ID, Name: call.Name, Text: texts[i].Str})
			}
			stored := decode[llm.Message](t, []byte(jsonOf(reply.Message)))
			req.Messages = append(req.Messages, &stored, results)
			reply, err = generate(t, model, req)
			rec.Turns[1].check(t, reply, err)

			<-sent
			if diff := gocmp.Diff(want, echoed(t, <-sent, first)); diff != "" {
				t.Errorf("-real +ours:\n%s", diff)
			}
		})
	}
}

// echoed returns a request's history after the user's first message.
func echoed(t *testing.T, request, reply []byte) any {
	t.Helper()
	body := gjson.ParseBytes(request)
	history := decode[[]any](t, []byte(cmp.Or(body.Get("messages").Raw, body.Get("contents").Raw, body.Get("input").Raw)))
	user := slices.IndexFunc(history, func(item any) bool { return item.(map[string]any)["role"] == "user" })
	return canonical(history[user+1:], reply)
}

func resultTexts(t *testing.T, history any) []gjson.Result {
	t.Helper()
	all := gjson.Parse(jsonOf(history))
	for _, path := range []string{
		`#(role=="tool")#.content`, `#(type=="function_call_output")#.output`, `1.content.#.content`,
		`1.content.#.toolResult.content`, `1.parts.#.functionResponse.response.output`,
	} {
		if texts := all.Get(path).Array(); len(texts) > 0 {
			return texts
		}
	}
	t.Fatalf("no results in %s", all.Raw)
	return nil
}

var (
	itemID = regexp.MustCompile(`^(rs|msg|fc)_`)
	// One recorder straightened the quotes of its requests.
	straightQuotes = strings.NewReplacer("’", "'", "“", `"`, "”", `"`)
)

// canonical removes what clients are free to choose: cache marks, optional fields, ids
// that the provider did not give, and the short or long spelling of a text.
func canonical(value any, reply []byte) any {
	switch value := value.(type) {
	case string:
		return straightQuotes.Replace(value)
	case []any:
		var items []any
		for _, item := range value {
			if object, _ := item.(map[string]any); object["cachePoint"] == nil {
				items = append(items, canonical(item, reply))
			}
		}
		if len(items) == 1 {
			if object, _ := items[0].(map[string]any); len(object) == 1 && object["text"] != nil {
				return object["text"]
			}
		}
		return items
	case map[string]any:
		object := map[string]any{}
		for key, member := range value {
			text, _ := member.(string)
			switch {
			case slices.Contains([]string{"cache_control", "status", "is_error", "index", "annotations"}, key), member == "":
			case key == "type" && slices.Contains([]string{"function", "message", "text", "output_text"}, text):
			case (key == "id" || key == "tool_call_id") && (itemID.MatchString(text) || !bytes.Contains(reply, []byte(`"`+text+`"`))):
			case key == "arguments" && text != "":
				object[key] = gjson.Parse(text).Value()
			case key == "result":
				object["output"] = canonical(member, reply)
			default:
				object[key] = canonical(member, reply)
			}
		}
		return object
	}
	return value
}
