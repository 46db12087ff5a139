package agentcore_test

import (
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/deploy/agentcore"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/synthtest"
)

func Example() {
	agent := &synth.Agent{Model: synthtest.Script(synthtest.Say("It left on Monday."))}
	handler, err := agentcore.NewHandler(journal.NewMemory(), []synth.Runner{agent})
	if err != nil {
		log.Fatal(err)
	}
	defer handler.Close()

	reply := httptest.NewRecorder()
	handler.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "/invocations", strings.NewReader(`{"prompt": "Where is order 17?"}`)))
	var res synth.Result
	if err := json.Unmarshal(reply.Body.Bytes(), &res); err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Status, res.Text)
	// Output: done It left on Monday.
}
