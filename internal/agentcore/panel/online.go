package panel

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/synth/synth/internal/agentcore/account"
	"github.com/synth/synth/internal/agentcore/scoring"
)

// onlineScores reads the last day's scores from the log group that AWS writes them to.
func onlineScores(ctx context.Context, a account.Account, id string) (scores []score, cut bool, _ error) {
	const mostPages = 10
	query := map[string]any{"logGroupName": "/aws/bedrock-agentcore/evaluations/results/" + id, "startTime": time.Now().Add(-24 * time.Hour).UnixMilli()}
	for range mostPages {
		var page struct {
			NextToken *string
			Events    []struct {
				Timestamp int64
				Message   string
			}
		}
		err := a.Call(ctx, account.Request{Service: account.Logs, Operation: "FilterLogEvents", Body: query}, &page)
		if account.Code(err) == "ResourceNotFoundException" { // nothing has been scored yet
			return nil, false, nil
		}
		if err != nil {
			return nil, false, a.Explain("reading the online scores", err)
		}
		for _, event := range page.Events {
			var record struct {
				Attributes struct {
					Name        string   `json:"gen_ai.evaluation.name"`
					Value       *float64 `json:"gen_ai.evaluation.score.value"`
					Label       string   `json:"gen_ai.evaluation.score.label"`
					Explanation string   `json:"gen_ai.evaluation.explanation"`
					Error       string   `json:"error.message"`
					Session     string   `json:"session.id"`
				}
			}
			if r := &record.Attributes; json.Unmarshal([]byte(event.Message), &record) == nil && r.Name != "" {
				found := scoring.Finding(a, r.Name, r.Value, r.Label, cmp.Or(r.Error, r.Explanation))
				scores = append(scores, score{Finding: found, Time: time.UnixMilli(event.Timestamp).UTC(), Session: r.Session})
			}
		}
		if query["nextToken"] = page.NextToken; aws.ToString(page.NextToken) == "" {
			return scores, false, nil
		}
	}
	return scores, true, nil
}
