package tools_test

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/synth/synth"
	"github.com/synth/synth/tools"
)

func ExampleKit() {
	kit, err := tools.Kit{Root: "."}.Only("read_file", "grep")
	if err != nil {
		panic(err)
	}
	page, err := kit.Tools[0].Run(context.Background(), json.RawMessage(`{"path": "example_test.go", "limit": 1}`))
	fmt.Print(page.Text, err)
	// Output:
	// 1	package tools_test
	// [The file goes on: read from offset 2.]
	// <nil>
}

func ExamplePermissions() {
	policy, err := tools.Permissions{Ask: []string{"shell"}, Allow: []string{"shell(git status*)"}}.Policy()
	if err != nil {
		panic(err)
	}
	ruling := policy(context.Background(), synth.ToolCall{Name: "shell", Args: json.RawMessage(`{"command": "git status && git push"}`)})
	fmt.Println(ruling.Ask, ruling.Reason)
	// Output: true "git push" matches the rule ask: shell
}
