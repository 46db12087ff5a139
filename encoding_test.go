package synth

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/llm"
)

// A type that writes its own members must store every field, as its struct tags say.
func TestWrittenMembersAreThoseOfTheTags(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		for _, v := range []strictjson.MemberWriter{
			new(record.Start), new(record.End), &record.Reply{Message: new(llm.Message)}, new(storedValue), new(requestDigests),
		} {
			fillAtRandom(random, reflect.ValueOf(v).Elem(), 5)
			var want bytes.Buffer
			encoder := json.NewEncoder(&want)
			encoder.SetEscapeHTML(false)
			if err := encoder.Encode(v); err != nil {
				t.Fatal(err)
			}
			if got := strictjson.Must(v); string(got)+"\n" != want.String() {
				t.Fatalf("%T:\n got %s\nwant %s", v, got, &want)
			}
		}
	}
}

// fillAtRandom sets about two in three of the exported fields of v, down to a depth.
func fillAtRandom(random *rand.Rand, v reflect.Value, depth int) {
	if depth == 0 || !v.CanSet() || v.Kind() != reflect.Struct && random.IntN(3) == 0 {
		return
	}
	switch {
	case v.Type() == reflect.TypeFor[json.RawMessage]():
		v.SetBytes([]byte(`{"a": [1.50, "<b> c"]}`))
	case v.Kind() == reflect.String:
		texts := []string{"plain <&>", "a \"quote\"", `back\slash`, "line\n", "é\u2028", "bad\xff", "\x7f"}
		v.SetString(texts[random.IntN(len(texts))])
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(random.Int64N(100) - 10)
	case v.CanFloat():
		v.SetFloat(random.Float64())
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fillAtRandom(random, v.Elem(), depth)
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), random.IntN(3), 2))
		for i := range v.Len() {
			fillAtRandom(random, v.Index(i), depth-1)
		}
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			fillAtRandom(random, v.Field(i), depth-1)
		}
	}
}
