package verify_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/verify"
)

// dead returns a verifier that never gives a verdict, as one whose process was killed.
func dead() *verify.Verifier {
	v := new(verify.Verifier)
	v.Close()
	return v
}

func TestRecoveredAnswersAreVerifiedAsLiveOnesAre(t *testing.T) {
	for name, nested := range map[string]bool{"root": false, "stage": true} {
		// converse gives two answers on a thread, and returns the cases and the last verdict.
		converse := func(crash bool) (map[string]string, *verify.Verdict) {
			db, cases := journal.NewMemory(), map[string]string{}
			v := &verify.Verifier{Logger: quiet, OnVerdict: func(c verify.Case, _ *verify.Verdict) {
				c.Latency, c.Calls[0].Latency = 0, 0
				data, _ := json.Marshal(c)
				cases[c.RunID] = string(data)
			}}
			for _, turn := range [][2]string{{"first", right}, {"second", wrong}} {
				var r synth.Runner = clerk(map[bool]*verify.Verifier{false: v, true: dead()}[crash], turn[1])
				if nested {
					r = &flow.Pipeline{Stages: []synth.Runner{r}}
				}
				if _, err := synth.Run(t.Context(), r, question, synth.WithStore(db), synth.WithThread("t"), synth.WithRunID(turn[0])); err != nil {
					t.Fatal(err)
				}
			}
			if err := v.Recover(t.Context(), db, clerk(v, "")); err != nil {
				t.Fatal(err)
			}
			v.Close()
			res, err := synth.Load(t.Context(), db, "second")
			left, _ := db.Scan(t.Context(), "unverified/agent", "", 0)
			if err != nil || len(left) > 0 {
				t.Fatalf("%v, and %d answers are still listed", err, len(left))
			}
			if nested {
				res = res.Children[0]
			}
			return cases, verify.VerdictOf(res)
		}
		live, _ := converse(false)
		recovered, verdict := converse(true)
		if len(live) != 2 || !reflect.DeepEqual(live, recovered) || verdict == nil || !verdict.Severe || !verdict.Delivered {
			t.Errorf("%s: live %+v\nrecovered %+v\nverdict %+v", name, live, recovered, verdict)
		}
	}
}

func TestTheNextAnswerRecoversEarlierOnes(t *testing.T) {
	db, v := journal.NewMemory(), new(verify.Verifier)
	for _, id := range []string{"lost", "deleted", "next"} {
		verifier := dead()
		if id == "next" {
			verifier = v
			if err := db.Delete(t.Context(), "deleted"); err != nil {
				t.Fatal(err)
			}
		}
		if _, err := clerk(verifier, right).Run(t.Context(), question, synth.WithStore(db), synth.WithRunID(id)); err != nil {
			t.Fatal(err)
		}
	}
	v.Close()
	res, err := synth.Load(t.Context(), db, "lost")
	left, _ := db.Scan(t.Context(), "unverified/agent", "", 0)
	if err != nil || verify.VerdictOf(res) == nil || len(left) > 0 {
		t.Errorf("verdict %v, %d answers still listed, %v", verify.VerdictOf(res), len(left), err)
	}
}
