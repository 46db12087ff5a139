package agentfile

import (
	"encoding/json"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/codec/yamlkeys"
	"github.com/synth/synth/internal/host/quota"
	"github.com/synth/synth/internal/host/schedule"
)

type servingKeys struct {
	Schedules []scheduleDef `key:"schedules" doc:"Times at which a server starts a run."`
	Quotas    []quotaDef    `key:"quotas" doc:"Limits on runs, over all servers of a store."`
}

type scheduleDef struct {
	yamlkeys.At
	Name     string            `key:"name" doc:"The schedule's name."`
	Cron     string            `key:"cron" doc:"Minute, hour, day, month and weekday, as in crontab."`
	Timezone string            `key:"timezone" doc:"The time zone of cron, such as Europe/Oslo. UTC by default."`
	Every    time.Duration     `key:"every" doc:"An interval, in place of cron."`
	Input    json.RawMessage   `key:"input" doc:"The input of each run: text, or any JSON value."`
	Labels   map[string]string `key:"labels" doc:"Labels for each run."`
	Overlap  bool              `key:"overlap" doc:"Start a run while an earlier one is unfinished, and do not skip the tick."`
}

// input returns the schedule's input as text if it is text, and as it was written if it is other JSON.
func (s scheduleDef) input() any {
	var text string
	if s.Input == nil || json.Unmarshal(s.Input, &text) == nil {
		return text
	}
	return s.Input
}

type quotaDef struct {
	yamlkeys.At
	Label      string        `key:"label" doc:"A label, each of whose values has the quota to itself."`
	Concurrent int           `key:"concurrent" doc:"How many runs may work at once."`
	Rate       int           `key:"rate" doc:"How many runs may start in any period."`
	Per        time.Duration `key:"per" doc:"The length of that period."`
}

// served gives a runner the schedules and quotas of its definition.
func (b *builder) served(def *definition, runner synth.Runner) (synth.Runner, error) {
	for _, s := range def.Schedules {
		runner = flow.Scheduled(runner, synth.Schedule{
			Name: s.Name, Cron: s.Cron, Timezone: s.Timezone, Every: s.Every, Input: s.input(), Labels: s.Labels, Overlap: s.Overlap,
		})
		if err := schedule.Check(runner); err != nil {
			return nil, b.blame(s.Line, err)
		}
	}
	for _, q := range def.Quotas {
		runner = flow.Limited(runner, synth.Quota{Label: q.Label, Concurrent: q.Concurrent, Rate: q.Rate, Per: q.Per})
		if err := quota.Check(runner.Describe().Quotas); err != nil {
			return nil, b.blame(q.Line, err)
		}
	}
	return runner, nil
}
