package server

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/synth/synth/client"
)

func TestAFileIsCompletedOrRefused(t *testing.T) {
	for file, want := range map[string]string{
		`{"name": "a.csv", "media_type": "text/csv", "data": "YSxi"}`: "file text/csv a,b",
		`{"data": "R0lGODlh"}`:                      "image image/gif",
		`{"name": "a.txt", "text": "hello"}`:        "file text/plain hello",
		`{"data": "//5oAGkA"}`:                      "file text/plain hi",
		`{"url": "https://example.test/a.png?v=1"}`: "image image/png",
		`{"name": "a.txt", "content": "hello"}`:     "neither data",
		`{"name": "a.txt", "data": "Y2Fm6Q=="}`:     "WINDOWS-1252",
	} {
		var req client.RunRequest
		if err := json.Unmarshal([]byte(`{"files": [`+file+`]}`), &req); err != nil {
			t.Fatal(err)
		}
		in, err := valueOf(req)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%s %s %s", in.Files[0].Kind, in.Files[0].MediaType, in.Files[0].Data)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}
