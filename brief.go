package synth

import (
	"slices"
	"strings"

	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
)

// brief adds what the toolkits have to say to the conversation: the briefs that are
// recorded for this turn, and a new one if that is due. See [Toolkit.Brief].
func (t *turn) brief() error {
	hasBriefs := slices.ContainsFunc(t.def.Toolkits, func(k Toolkit) bool { return k.Brief != nil })
	if !hasBriefs && !t.Resumed() && t.run.recording == nil {
		return nil
	}
	for n := 1; ; n++ {
		key := record.Numbered(t.key+"/brief", n)
		atStart := t.number == 1 && n == 1
		afterResume := t.number > 1 && t.Resumed()
		due := hasBriefs && t.live && !t.briefed && (atStart || afterResume)
		if !due && !t.run.expects(key) {
			return nil
		}
		out, err := t.execute(t, &engine.Plan{Key: key, Start: record.Start{Kind: record.KindBrief, Effect: record.Read}}, t.collectBriefs)
		if err != nil {
			return err
		}
		if text := record.OutputAs[Value](out.End).Text; text != "" {
			t.briefs = append(t.briefs, t.window.Len())
			t.window.Add(conversation.Note(text))
		}
	}
}

func (t *turn) collectBriefs(inner *scope) (*record.End, error) {
	t.briefed = true
	briefing := Briefing{Input: t.input.String(), Resumed: t.number > 1, Calls: t.toolCalls()}
	var notes []string
	for _, kit := range t.def.Toolkits {
		if kit.Brief == nil {
			continue
		}
		note, err := kit.Brief(inner, briefing)
		if err != nil {
			return nil, err
		}
		if note != "" {
			notes = append(notes, note)
		}
	}
	return endOf(Value{Text: strings.Join(notes, "\n\n")})
}
