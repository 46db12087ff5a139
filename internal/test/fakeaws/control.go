package fakeaws

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
)

// Control is the state of the control plane.
type Control struct {
	Runtimes    []*Runtime
	Evaluations []*Evaluation
	// Registry is where ECR's images are, once moto has been added.
	Registry string

	rolesSeen map[string]bool
}

// A Runtime is as the control plane takes and gives it.
type Runtime struct {
	Name     string `json:"agentRuntimeName"`
	ID       string `json:"agentRuntimeId"`
	ARN      string `json:"agentRuntimeArn"`
	Version  string `json:"agentRuntimeVersion"`
	Status   string `json:"status"`
	Failure  string `json:"failureReason,omitempty"`
	Artifact struct {
		Container struct {
			URI string `json:"containerUri"`
		} `json:"containerConfiguration"`
	} `json:"agentRuntimeArtifact"`
	Role        string            `json:"roleArn"`
	Description string            `json:"description"`
	ClientToken string            `json:"clientToken,omitempty"`
	Env         map[string]string `json:"environmentVariables"`
	Network     json.RawMessage   `json:"networkConfiguration,omitempty"`
	Protocol    json.RawMessage   `json:"protocolConfiguration,omitempty"`
	Authorizer  json.RawMessage   `json:"authorizerConfiguration,omitempty"`
	Headers     json.RawMessage   `json:"requestHeaderConfiguration,omitempty"`
	Lifecycle   json.RawMessage   `json:"lifecycleConfiguration,omitempty"`

	// looks is how often it will yet be seen changing.
	looks int
}

// An Evaluation is an online evaluation's configuration.
type Evaluation struct {
	Name        string `json:"onlineEvaluationConfigName"`
	ID          string `json:"onlineEvaluationConfigId"`
	Description string `json:"description"`
	Status      string `json:"status"`
	Execution   string `json:"executionStatus"`
	Enable      bool   `json:"enableOnCreate,omitempty"`
	ClientToken string `json:"clientToken,omitempty"`
	Role        string `json:"evaluationExecutionRoleArn"`
	Rule        struct {
		SamplingConfig struct{ SamplingPercentage float64 }
	}
	DataSourceConfig struct {
		CloudWatchLogs struct{ ServiceNames, LogGroupNames []string }
	}
	Evaluators []struct{ EvaluatorID string }
}

const namePattern = `[a-zA-Z][a-zA-Z0-9_]{0,47}`

// checkRole refuses a role the first time, as AWS does while IAM's change spreads.
func (a *AWS) checkRole(role string) *Refusal {
	if seen := a.rolesSeen[role]; !seen || !matches(`arn:aws:iam::\d{12}:role/.{1,64}`, role) {
		a.rolesSeen[role] = true
		return invalid("Role validation failed for %q", role)
	}
	return nil
}

func (a *AWS) checkRuntime(in *Runtime) *Refusal {
	if !matches(namePattern, in.Name) || len(in.Env) > 50 || len(in.ClientToken) < 33 {
		return invalid("the name, the variables or the client token")
	}
	if fault := a.checkImage(in.Artifact.Container.URI); fault != nil {
		return invalid("%v", fault)
	}
	in.looks, in.ClientToken = 2, ""
	return a.checkRole(in.Role)
}

func (a *AWS) checkEvaluation(in Evaluation) *Refusal {
	source, percent := in.DataSourceConfig.CloudWatchLogs, in.Rule.SamplingConfig.SamplingPercentage
	known := slices.ContainsFunc(a.Runtimes, func(rt *Runtime) bool {
		return slices.Equal(source.LogGroupNames, []string{"/aws/bedrock-agentcore/runtimes/" + rt.ID + "-DEFAULT"})
	})
	if !matches(namePattern, in.Name) || !known || len(source.ServiceNames) != 1 || percent < 0.01 || percent > 100 || len(in.Evaluators) > 25 {
		return invalid("the name, the source, the sampling or the evaluators")
	}
	return a.checkRole(in.Role)
}

func (a *AWS) runtimeAt(r *http.Request) *Runtime {
	if i := slices.IndexFunc(a.Runtimes, func(rt *Runtime) bool { return rt.ID == r.PathValue("id") }); i >= 0 {
		return a.Runtimes[i]
	}
	return nil
}

var conflict = &Refusal{http.StatusConflict, "ConflictException", "It exists, or is being changed"}

func listing[T any](a *AWS, operation, path, field string, items *[]T) {
	mock(a, operation, "POST bedrock-agentcore/"+path, func(r *http.Request, _ struct{}) (any, *Refusal) {
		asked, _ := strconv.Atoi(r.FormValue("maxResults"))
		some, next, refused := page(*items, r.FormValue("nextToken"), asked, 1)
		return object{field: some, "nextToken": next}, refused
	})
}

func (a *AWS) addControl() {
	a.rolesSeen = map[string]bool{}
	a.Runtimes = []*Runtime{{Name: "theirs", ID: "theirs-0000000000", Status: "READY", Version: "1"}}
	listing(a, "ListAgentRuntimes", "runtimes/{$}", "agentRuntimes", &a.Runtimes)
	mock(a, "CreateAgentRuntime", "PUT bedrock-agentcore/runtimes/{$}", func(_ *http.Request, in *Runtime) (any, *Refusal) {
		if slices.ContainsFunc(a.Runtimes, func(rt *Runtime) bool { return rt.Name == in.Name }) {
			return nil, conflict
		}
		if refused := a.checkRuntime(in); refused != nil {
			return nil, refused
		}
		in.ID, in.Version, in.Status = fmt.Sprintf("%s-%010d", in.Name, a.serial), "1", "CREATING"
		in.ARN, a.Runtimes = "arn:aws:bedrock-agentcore:us-east-1:"+Account+":runtime/"+in.ID, append(a.Runtimes, in)
		return in, nil
	})
	mock(a, "UpdateAgentRuntime", "PUT bedrock-agentcore/runtimes/{id}/{$}", func(r *http.Request, in *Runtime) (any, *Refusal) {
		old := a.runtimeAt(r)
		if old == nil || old.looks > 0 {
			return nil, conflict
		}
		version, _ := strconv.Atoi(old.Version)
		in.Name, in.ID, in.ARN, in.Version, in.Status = old.Name, old.ID, old.ARN, strconv.Itoa(version+1), "UPDATING"
		if refused := a.checkRuntime(in); refused != nil {
			return nil, refused
		}
		*old = *in
		return in, nil
	})
	mock(a, "GetAgentRuntime", "GET bedrock-agentcore/runtimes/{id}/{$}", func(r *http.Request, _ struct{}) (any, *Refusal) {
		rt := a.runtimeAt(r)
		if rt == nil {
			return nil, notFound("Agent")
		}
		if rt.looks--; rt.looks == 0 {
			if rt.Status, rt.Failure = "READY", rt.Env["FAIL_WITH"]; rt.Failure != "" {
				rt.Status = "UPDATE_FAILED"
			}
		}
		return rt, nil
	})

	listing(a, "ListOnlineEvaluationConfigs", "online-evaluation-configs", "onlineEvaluationConfigs", &a.Evaluations)
	mock(a, "CreateOnlineEvaluationConfig", "POST bedrock-agentcore/online-evaluation-configs/create", func(_ *http.Request, in Evaluation) (any, *Refusal) {
		if slices.ContainsFunc(a.Evaluations, func(e *Evaluation) bool { return e.Name == in.Name }) {
			return nil, conflict
		}
		if refused := a.checkEvaluation(in); refused != nil {
			return nil, refused
		}
		in.ID, in.Status, in.Execution = in.Name+"-0000000000", "ACTIVE", map[bool]string{true: "ENABLED", false: "DISABLED"}[in.Enable]
		a.Evaluations = append(a.Evaluations, &in)
		return in, nil
	})
	mock(a, "UpdateOnlineEvaluationConfig", "PUT bedrock-agentcore/online-evaluation-configs/{id}", func(r *http.Request, change json.RawMessage) (any, *Refusal) {
		i := slices.IndexFunc(a.Evaluations, func(e *Evaluation) bool { return e.ID == r.PathValue("id") })
		if i < 0 || json.Unmarshal(change, a.Evaluations[i]) != nil {
			return nil, notFound("Configuration")
		}
		return a.Evaluations[i], a.checkEvaluation(*a.Evaluations[i])
	})

	const claude = "anthropic.claude-sonnet-5-5"
	mock(a, "ListFoundationModels", "GET bedrock/foundation-models", func(*http.Request, struct{}) (any, *Refusal) {
		return object{"modelSummaries": []object{
			{"modelId": "amazon.nova-lite-v1:0", "modelName": "Nova Lite", "inferenceTypesSupported": []string{"ON_DEMAND"}},
			{"modelId": "amazon.nova-lite-v1:0:300k", "modelName": "Nova Lite", "inferenceTypesSupported": []string{"PROVISIONED"}},
			{"modelId": claude, "modelName": "Claude Sonnet 5.5", "inferenceTypesSupported": []string{"INFERENCE_PROFILE"}},
		}}, nil
	})
	mock(a, "ListInferenceProfiles", "GET bedrock/inference-profiles", func(r *http.Request, _ struct{}) (any, *Refusal) {
		area := authorization.FindStringSubmatch(r.Header.Get("Authorization"))[1][:2]
		profiles, next, refused := page([]object{{"inferenceProfileId": "global." + claude}, {"inferenceProfileId": area + "." + claude}}, r.FormValue("nextToken"), 0, 1)
		return object{"inferenceProfileSummaries": profiles, "nextToken": next}, refused
	})
}
