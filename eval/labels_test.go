package eval_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/eval"
)

func TestCasesGiveTheirRunsLabels(t *testing.T) {
	whoami := synth.Func("whoami", func(ctx context.Context, _ string) (string, error) {
		labels := synth.Info(ctx).Labels
		return labels["user"] + " on " + labels["plan"], nil
	})
	for name, text := range map[string]string{
		"cases.yaml":  "- {input: who, exact: u1 on free, labels: {user: u1}}\n- {labels: {user: u2, plan: team}, turns: [{input: who, exact: u2 on team}]}",
		"pairs.csv":   "input;exact;Labels\nwho;u1 on team;user = u1, plan=team\nwho;nobody on free;spam",
		"columns.csv": "input,exact,label:user,label\nwho,u1 on free,u1,ham\nwho,nobody on free,,ham",
	} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		cases, err := eval.Load(path)
		if err != nil {
			t.Fatal(name, err)
		}
		report, err := eval.Suite{Cases: cases, Labels: map[string]string{"user": "nobody", "plan": "free"}}.Run(t.Context(), whoami)
		if err != nil || len(report.Cases) != 2 || report.Score != 1 {
			t.Errorf("%s: %+v, %v", name, report, err)
		}
	}
}
