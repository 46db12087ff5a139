package mcp

import "testing"

func TestAToolIsLeftOutUnderAnyOfItsNames(t *testing.T) {
	c := &Client{Name: "s"}
	for pattern, want := range map[string]bool{"wipe": true, "s__wipe": true, "mcp__s__wipe": true, "wi*": true, "WIPE": true, "wip": false, "t__wipe": false} {
		if c.names(pattern, "wipe") != want {
			t.Errorf("%s: want %t", pattern, want)
		}
	}
}
