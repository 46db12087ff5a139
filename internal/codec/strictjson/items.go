package strictjson

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// The most items that the lists of a request may hold between them. An item of three bytes
// can take hundreds once it is decoded. A run's input stays JSON, and so may hold more.
const (
	maxItems      = 250_000
	maxInputItems = 2_000_000
)

// CheckItems refuses a request whose lists would take too much memory to decode. It leaves
// malformed JSON for the decoder to report.
func CheckItems(request []byte) error {
	if bytes.Count(request, []byte(","))+bytes.Count(request, []byte("[")) <= maxItems {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(request))
	decoder.UseNumber()
	var open []json.Delim
	var items, inputItems int
	var inInput bool
	for {
		token, err := decoder.Token()
		if err != nil {
			return nil //nolint:nilerr // the end, or malformed JSON
		}
		if token == json.Delim(']') || token == json.Delim('}') {
			open = open[:len(open)-1]
			continue
		}
		delim, opens := token.(json.Delim)
		isItem := len(open) > 0 && open[len(open)-1] == '['
		switch {
		case isItem && inInput:
			inputItems++
		case isItem:
			items++
		case len(open) == 1 && !opens: // a top-level key precedes its value
			inInput = token == "input"
		}
		if items > maxItems {
			return fmt.Errorf("the request's lists have more than %d items", maxItems)
		}
		if inputItems > maxInputItems {
			return fmt.Errorf("the input's lists have more than %d items", maxInputItems)
		}
		if opens {
			open = append(open, delim)
		}
	}
}
