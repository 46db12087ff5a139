package sse

import (
	"fmt"
	"strings"
	"testing"
)

func TestFrames(t *testing.T) {
	for _, tc := range []struct{ body, want string }{
		{"\ufeffevent: a\r\ndata: {}\r\n\r\n: ping\n\ndata: [DONE]\n\n", "event {}|alive |done |"},
		{"data: [1,\ndata: 2]\n\ndata:3", "alive |event [1,2]|event 3|"},
		{"{}\n[]\n", "bare {}|bare []|"},
		{"{\n}", "alive |alive |bare {\n}\n|"},
		{"data: {\"a\"", "alive |" + ErrCut.Error()},
		{"data: oops\n\n", "alive |the response is not JSON"},
		{"<html>", "alive |the response is not JSON"},
		{strings.Repeat("data: [1,\n", 3) + "data: " + strings.Repeat("1,", 1000), "alive |alive |alive |bufio.Scanner: token too long"},
	} {
		var got strings.Builder
		for frame, err := range Frames(strings.NewReader(tc.body), 1500) {
			if err != nil {
				got.WriteString(err.Error())
				continue
			}
			fmt.Fprintf(&got, "%s %s|", []string{"alive", "event", "bare", "done"}[frame.Kind], frame.Data)
		}
		if got.String() != tc.want {
			t.Errorf("%.40q gave %q, want %q", tc.body, got.String(), tc.want)
		}
	}
}
