package fakeaws

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/protocol/eventstream"
)

// Tools is the state of the Code Interpreter and the Browser.
type Tools struct {
	// Sessions maps each open one to its files.
	Sessions map[string]map[string]string
	// Chromium is the DevTools address that automation streams lead to.
	Chromium string
}

type invocation struct {
	Name      string
	Arguments struct {
		Code, Language, Command, DirectoryPath string
		Paths                                  []string
		Content                                []struct{ Path, Text string }
	}
}

func (a *AWS) addTools() {
	a.Sessions = map[string]map[string]string{}
	type session struct {
		ClientToken           string
		SessionTimeoutSeconds int
	}
	for kind, path := range map[string]string{"CodeInterpreter": "code-interpreters/aws.codeinterpreter.v1", "Browser": "browsers/aws.browser.v1"} {
		mock(a, "Start"+kind+"Session", "PUT bedrock-agentcore/"+path+"/sessions/start", func(_ *http.Request, in session) (any, *Refusal) {
			if in.SessionTimeoutSeconds < 1 || in.SessionTimeoutSeconds > 28_800 {
				return nil, invalid("sessionTimeoutSeconds must be between 1 and 28800")
			}
			id := "S" + strconv.Itoa(a.serial)
			a.Sessions[id] = map[string]string{}
			stream := "ws" + strings.TrimPrefix(a.URL, "http") + "/browser-streams/aws.browser.v1/sessions/" + id + "/automation"
			return object{"sessionId": id, "streams": object{"automationStream": object{"streamEndpoint": stream, "streamStatus": "ENABLED"}}}, nil
		})
		mock(a, "Stop"+kind+"Session", "PUT bedrock-agentcore/"+path+"/sessions/stop", func(r *http.Request, _ session) (any, *Refusal) {
			if a.Sessions[r.FormValue("sessionId")] == nil {
				return nil, notFound("Session")
			}
			delete(a.Sessions, r.FormValue("sessionId"))
			return object{}, nil
		})
	}
	mock(a, "InvokeCodeInterpreter", "POST bedrock-agentcore/code-interpreters/aws.codeinterpreter.v1/tools/invoke", a.interpret)
	type search struct {
		SearchQuery string
		MaxResults  int
	}
	mock(a, "InvokeWebSearch", "POST bedrock-agentcore/web-search/web-search.v1/invoke", func(_ *http.Request, in search) (any, *Refusal) {
		return object{"results": []object{{"title": "About " + in.SearchQuery, "url": "https://example.com/1", "text": "An excerpt."}}}, nil
	})
	a.mux.HandleFunc("GET bedrock-agentcore/browser-streams/aws.browser.v1/sessions/{id}/automation", func(w http.ResponseWriter, r *http.Request) {
		a.Lock()
		open, chromium := a.Sessions[r.PathValue("id")] != nil, "http"+strings.TrimPrefix(a.Chromium, "ws")
		a.Calls["ConnectBrowserAutomationStream"]++
		if a.Unlock(); !open {
			notFound("Session").send(w)
			return
		}
		(&httputil.ReverseProxy{Rewrite: func(p *httputil.ProxyRequest) {
			p.Out.URL, _ = url.Parse(chromium)
			p.Out.Host = ""
		}}).ServeHTTP(w, r)
	})
}

// interpret runs nothing: it repeats code and commands, and fails the command "false".
func (a *AWS) interpret(r *http.Request, in invocation) (any, *Refusal) {
	files, args := a.Sessions[r.Header.Get("X-Amzn-Code-Interpreter-Session-Id")], in.Arguments
	if files == nil {
		return nil, notFound("Session")
	}
	result, content := object{}, []object{}
	switch in.Name {
	case "executeCode", "executeCommand":
		if in.Name == "executeCode" && !matches("python|javascript|typescript", args.Language) {
			return nil, invalid("language %q", args.Language)
		}
		printed, failed := strings.TrimSpace(args.Language+" ran "+args.Code+args.Command), args.Command == "false"
		content = append(content, object{"type": "text", "text": printed})
		result = object{"isError": failed, "structuredContent": object{"stdout": printed, "stderr": "", "exitCode": map[bool]int{true: 1}[failed]}}
	case "writeFiles":
		files[args.Content[0].Path] = args.Content[0].Text
	case "readFiles":
		content = append(content, object{"type": "resource", "resource": object{"type": "text", "uri": "file:///" + args.Paths[0], "text": files[args.Paths[0]]}})
	case "listFiles":
		for _, name := range slices.Sorted(maps.Keys(files)) {
			content = append(content, object{"type": "resource_link", "name": name, "uri": "file:///" + name})
		}
	case "removeFiles":
		delete(files, args.Paths[0])
	default:
		return nil, invalid("name %q", in.Name)
	}
	result["content"] = content
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		var message eventstream.Message
		message.Payload, _ = json.Marshal(result)
		for name, value := range map[string]string{":message-type": "event", ":event-type": "result", ":content-type": "application/json"} {
			message.Headers.Set(name, eventstream.StringValue(value))
		}
		w.Header().Set("Content-Type", "application/vnd.amazon.eventstream")
		_ = eventstream.NewEncoder().Encode(w, message)
	}), nil
}
