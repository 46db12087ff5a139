package account

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/synth/synth/fault"
)

// Who returns the role or user that the credentials belong to.
func (a Account) Who(ctx context.Context) (arn.ARN, error) {
	if _, err := a.Credentials.Retrieve(ctx); err != nil {
		return arn.ARN{}, cmp.Or[error](ctx.Err(), fault.New("auth", "agentcore", SignInCure,
			"there are no AWS credentials: %s", Account{}.Scrub(err.Error())))
	}
	out, err := sts.NewFromConfig(a.Config).GetCallerIdentity(ctx, nil)
	if err != nil {
		return arn.ARN{}, a.Explain("checking the credentials", err)
	}
	return arn.Parse(aws.ToString(out.Arn))
}

var section = regexp.MustCompile(`^[\s\x{feff}]*\[\s*(?:profile\s+)?([^\]\s]+)\s*\]`)

// Profiles lists the profiles in AWS's files.
func Profiles() (names []string) {
	for _, path := range []string{
		cmp.Or(os.Getenv("AWS_CONFIG_FILE"), config.DefaultSharedConfigFilename()),
		cmp.Or(os.Getenv("AWS_SHARED_CREDENTIALS_FILE"), config.DefaultSharedCredentialsFilename()),
	} {
		data, _ := os.ReadFile(path) // there need be none
		for line := range strings.Lines(string(data)) {
			if match := section.FindStringSubmatch(line); match != nil {
				names = append(names, match[1])
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// A Model is a text model of Bedrock in a region.
type Model struct {
	ID, Name string
	// OnDemand says that ID can be called as it is, and Profiles are its ids for cross-region inference.
	OnDemand bool
	Profiles []string
}

// Models lists the text models that can be called in the region.
func (a Account) Models(ctx context.Context) (models []Model, _ error) {
	get := func(path string, reply any) error {
		return a.Explain("listing the models of "+a.Region, a.Call(ctx, Request{Service: Bedrock, Path: path}, reply))
	}
	profiles := map[string][]string{}
	for query := (url.Values{"type": {"SYSTEM_DEFINED"}, "maxResults": {"1000"}}); ; {
		var page struct {
			InferenceProfileSummaries []struct{ InferenceProfileID string }
			NextToken                 string
		}
		if err := get("/inference-profiles?"+query.Encode(), &page); err != nil {
			return nil, err
		}
		for _, p := range page.InferenceProfileSummaries {
			_, model, _ := strings.Cut(p.InferenceProfileID, ".")
			profiles[model] = append(profiles[model], p.InferenceProfileID)
		}
		if query.Set("nextToken", page.NextToken); page.NextToken == "" {
			break
		}
	}
	var listed struct {
		ModelSummaries []struct {
			ModelID, ModelName      string
			InferenceTypesSupported []string
		}
	}
	if err := get("/foundation-models?byOutputModality=TEXT", &listed); err != nil {
		return nil, err
	}
	for _, m := range listed.ModelSummaries {
		if model := (Model{m.ModelID, m.ModelName, slices.Contains(m.InferenceTypesSupported, "ON_DEMAND"), profiles[m.ModelID]}); model.OnDemand || model.Profiles != nil {
			models = append(models, model)
		}
	}
	slices.SortFunc(models, func(x, y Model) int { return strings.Compare(x.ID, y.ID) })
	return models, nil
}
