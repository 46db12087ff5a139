package cli

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"debug/elf"
	"encoding/binary"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"golang.org/x/sys/unix"

	"github.com/synth/synth/internal/agentcore/account"
	"github.com/synth/synth/internal/agentcore/ociimage"
	"github.com/synth/synth/internal/host/bundle"
	"github.com/synth/synth/internal/test/fakeaws"
	"github.com/synth/synth/internal/test/testenv"
)

var arm64 = flag.Bool("arm64", false, "have deploy build synth for linux/arm64, which compiles everything again")

// A cloud is a project, and the AWS that its synth reaches.
type cloud struct {
	*testing.T
	*fakeaws.AWS
	dir, binary string
}

func (c cloud) command(args ...string) *exec.Cmd {
	cmd := command(c, c.dir, c.binary, args...)
	// The commands that look for model servers are to find none of this machine's.
	cmd.Env = slices.Concat(cmd.Env, c.Env(), []string{"OLLAMA_BASE_URL=" + c.URL, "VLLM_BASE_URL=" + c.URL})
	return cmd
}

// synth requires an exit status, and the parts of the output; one that begins with ! must be absent.
func (c cloud) synth(args string, status int, parts ...string) string {
	c.Helper()
	cmd := c.command(strings.Fields(args)...)
	out, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		c.Fatalf("synth %s: exit status %d, want %d:\n%s", args, cmd.ProcessState.ExitCode(), status, out)
	}
	c.has(string(out), parts...)
	return string(out)
}

func (c cloud) has(text string, parts ...string) {
	c.Helper()
	for _, part := range parts {
		if bare, absent := strings.CutPrefix(part, "!"); strings.Contains(text, bare) == absent {
			c.Errorf("want %q of:\n%.3000s", part, text)
		}
	}
}

func (c cloud) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c cloud) save(path, text string) { save(c, filepath.Join(c.dir, path), text) }

const (
	dotEnvKey   = "the-search-key-in-dotenv"
	withheldKey = "the-token-in-the-settings"
)

// newCloud creates the project shop, with secrets where people keep them.
func newCloud(t *testing.T, server *fakeaws.AWS, binary, flags string) cloud {
	c := cloud{t, server, t.TempDir(), binary}
	c.synth("create agentcore Coffee-Shop "+flags, 0, "agentcore.yaml", "eval_config.json")
	c.dir = filepath.Join(c.dir, "Coffee-Shop")
	c.save(".env", "TAVILY_API_KEY="+dotEnvKey+"\n")
	c.save(".aws/credentials", "[default]\naws_secret_access_key="+fakeaws.SecretKey+"\n")
	c.save(".synth/notes", dotEnvKey)
	c.configure("environment: {LOG_LEVEL: debug, MAX_TOKENS: 5, CRM_TOKEN: " + withheldKey + "}")
	return c
}

func (c cloud) configure(lines string) {
	c.save("agentcore.yaml", holds(c, filepath.Join(c.dir, "agentcore.yaml"))+lines+"\n")
}

func (c cloud) replace(path, old, with string) {
	c.save(path, strings.Replace(holds(c, filepath.Join(c.dir, path), old), old, with, 1))
}

// contentsOf returns an image's files, which must hold no secret.
func (c cloud) contentsOf(image v1.Image) map[string][]byte {
	c.Helper()
	config, err := image.RawConfigFile()
	c.must(err)
	files := map[string][]byte{"config": config}
	for archive := tar.NewReader(mutate.Extract(image)); ; {
		header, err := archive.Next()
		if err == io.EOF {
			break
		}
		c.must(err)
		files[header.Name], _ = io.ReadAll(archive)
	}
	for path, data := range files {
		for _, secret := range []string{dotEnvKey, withheldKey, fakeaws.SecretKey, fakeaws.Token} {
			if bytes.Contains(data, []byte(secret)) || slices.Contains([]string{".env", ".aws", ".synth"}, filepath.Base(path)) {
				c.Fatalf("the image has %s", path)
			}
		}
	}
	if n := bytes.Count(files["opt/synth/certs/roots.pem"], []byte("BEGIN CERTIFICATE")); n < 100 {
		c.Errorf("%d certificates", n)
	}
	return files
}

// standIn writes what passes for a synth for arm64: a real one would compile everything again.
func standIn(t *testing.T) string {
	header := elf.Header64{Type: uint16(elf.ET_EXEC), Machine: uint16(elf.EM_AARCH64), Version: 1}
	copy(header.Ident[:], elf.ELFMAG+"\x02\x01\x01")
	data, _ := binary.Append(nil, binary.LittleEndian, header)
	path := filepath.Join(t.TempDir(), "synth")
	save(t, path, string(data)+"/deploy/agentcore.Serve /deploy/agentcore.LoadSecrets")
	return path
}

var dummy = credentials.NewStaticCredentialsProvider(fakeaws.KeyID, fakeaws.SecretKey, fakeaws.Token)

func (c cloud) policyOf(role string) string {
	client := iam.New(iam.Options{Region: "us-east-1", BaseEndpoint: &c.URL, Credentials: dummy})
	out, err := client.GetRolePolicy(c.Context(), &iam.GetRolePolicyInput{RoleName: new(filepath.Base(role)), PolicyName: new("synth")})
	c.must(err)
	return aws.ToString(out.PolicyDocument)
}

func TestAgentCore(t *testing.T) {
	t.Parallel()
	// Linking statically, unlike turning cgo off, compiles nothing again.
	binary, link := filepath.Join(t.TempDir(), "synth"), "-ldflags=-s -linkmode=external -extldflags=-static"
	if strings.TrimSpace(succeed(t, command(t, ".", "go", "env", "CGO_ENABLED"))) == "0" {
		link = "-ldflags=-s"
	}
	succeed(t, command(t, testenv.Root(t), "go", "build", link, "-o", binary, "./cmd/synth"))
	server := fakeaws.Start(t).WithMoto()
	for _, part := range []struct {
		name, flags string
		run         func(cloud)
	}{
		{"refusals", "--format yaml", refusals},
		{"from create to ready", "--format yaml --guards no_pii_output", fromCreateToReady},
		{"init, doctor and dev", "--format yaml", inTheCommand},
		{"the panel's routes", "--format yaml -p test", panelRoutes},
		{"with the variables of a deploy", "--format yaml -p test", withItsVariables},
		{"in a container", "--format yaml -p test", inAContainer},
		{"in Go", "-p test", inGo},
	} {
		t.Run(part.name, func(t *testing.T) { part.run(newCloud(t, server, binary, part.flags)) })
	}
}

func refusals(c cloud) {
	deploy := "deploy --target agentcore --binary " + standIn(c.T)
	c.synth("deploy --dry-run", 2, "--dry-run is not for the target server")
	c.synth(deploy+" --dry-run", 0, "OK   credentials", "OK   dependencies", "OK   files", "OK   manifest", "!OK   package",
		`"name":"coffee_shop"`, `"withheld":["CRM_TOKEN"]`, "xray:PutTraceSegments", "!"+withheldKey)
	c.synth(deploy, 2, "FAIL readiness", "there is no role_arn", "--create-role", "!submit")
	c.synth(deploy+" --create-role --name theirs", 2, "that Synth did not make")
	c.synth("deploy --target agentcore --binary agent.yaml", 2, "FAIL dependencies", "not a program for linux/arm64")
	c.replace("agentcore.yaml", "global.anthropic.claude-sonnet-5-5\ncris_enabled: true", "anthropic.claude-sonnet-5-5\ncris_enabled: false")
	c.synth(deploy+" --create-role", 2, "only under another id")
	c.save("notes.txt", fakeaws.SecretKey)
	c.synth(deploy, 2, "FAIL files", "notes.txt holds", "!"+fakeaws.SecretKey)

	wrong := c.command(strings.Fields(deploy)...)
	wrong.Env = append(wrong.Env, "AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY=", "AWS_SESSION_TOKEN=")
	out, _ := wrong.CombinedOutput()
	c.has(string(out), "FAIL credentials", "aws sso login")
	c.configure("aws_secret_access_key: wJalrXUtnFEMI")
	c.synth(deploy, 2, "FAIL credentials", "holds a credential", "!wJalr")
	c.synth("doctor", 1, "holds a credential")
	if c.Count("CreateAgentRuntime") > 0 {
		c.Error("a runtime was made")
	}
}

func fromCreateToReady(c cloud) {
	deploy := "deploy --target agentcore"
	if !*arm64 {
		deploy += " --binary " + standIn(c.T)
	}
	c.synth(deploy+" --create-role", 0, "OK   submit", "coffee_shop is READY, version 2 (created)", "aws bedrock-agentcore invoke-agent-runtime",
		"authentication: IAM only", "WARN memory", "WARN journal", "no_pii_output", "tools: none", "stays here: TAVILY_API_KEY", "look secret: CRM_TOKEN",
		"region: us-east-1", "model: bedrock/global.anthropic.claude-sonnet-5-5")
	rt, online := c.Runtimes[1], c.Evaluations[0]
	c.has(fmt.Sprint(rt.Env), "LOG_LEVEL:debug", "MAX_TOKENS:5", "AGENTCORE_SPANS_OF:"+rt.ARN, "!CRM_TOKEN", "!TAVILY")
	c.has(fmt.Sprint(*online), "{100}", "Builtin.Helpfulness", "Builtin.Correctness", "Builtin.GoalSuccessRate", "coffee_shop.DEFAULT", "ENABLED")
	c.has(c.policyOf(online.Role), "StartQuery", "PutIndexPolicy")
	c.has(c.policyOf(rt.Role), "PutTraceSegments", "!StartQuery", "!CreateEvent", "!Browser")
	image, err := c.Image(rt.Artifact.Container.URI)
	c.must(err)
	files := c.contentsOf(image)
	if program, err := elf.NewFile(bytes.NewReader(files["opt/synth/program"])); err != nil || program.Machine != elf.EM_AARCH64 || files["app/agent.yaml"] == nil {
		c.Error("the image lacks its agent or its program", err)
	}
	c.synth(deploy, 0, "version 2 (unchanged)")

	base, err := ociimage.Build(ociimage.Spec{Arch: "arm64", Files: []bundle.File{{Name: "of-the-base", Data: []byte("x")}}})
	c.must(err)
	tag, _ := name.NewTag(c.Registry + "/public/base")
	c.must(remote.Write(tag, base))
	c.With(func() { rt.Lifecycle = []byte(`{"maxLifetime":600}`) })
	c.configure(`base_image: ` + tag.String() + `
memory_id: ` + fakeaws.MemoryID + `
services: [Code-Interpreter, browser]
gateway: /shop/gateway
secrets: {TAVILY_API_KEY: "ssm:/shop/tavily", SYNTH_STORE: "secretsmanager:shop/db"}
auth: {discovery_url: "https://example.com/.well-known/openid-configuration", allowed_clients: web}`)
	c.save("eval_config.json", `{"sampling_rate": 0}`)
	c.synth(deploy, 0, "version 3 (updated)", "curl https://", "runtime%2Fcoffee_shop", "OK   journal", "OK   memory", "sandbox_code", "browser_navigate", "!TAVILY", "online evaluation: DISABLED")
	c.has(fmt.Sprintf("%s %s %s %s", rt.Env, rt.Authorizer, rt.Headers, rt.Lifecycle), "ssm:/shop/tavily", `"allowedClients":["web"]`, "Authorization", "600", "!SPANS_OF")
	c.has(c.policyOf(rt.Role), "CreateEvent", fakeaws.MemoryID, "InvokeCodeInterpreter", "ConnectBrowserAutomationStream", "GetParameters", "tavily", "GetSecretValue", "!xray")
	image, err = c.Image(rt.Artifact.Container.URI)
	if c.must(err); c.contentsOf(image)["app/of-the-base"] == nil {
		c.Error("the image lacks its base")
	}
	c.synth("package -o ../shop.tgz", 0)
	c.synth(deploy+" ../shop.tgz", 0, "(unchanged)")

	c.replace("agentcore.yaml", "LOG_LEVEL: debug", "FAIL_WITH: no capacity")
	c.synth(deploy, 1, "FAIL submit", "UPDATE_FAILED: no capacity")
	c.replace("agentcore.yaml", "FAIL_WITH", "NOTE")
	c.synth(deploy, 0, "READY, version 5 (updated)")
	if len(c.Runtimes) != 2 || len(c.Evaluations) != 1 {
		c.Error("something was made twice")
	}
}

// inTheCommand looks at the runtime that fromCreateToReady has left.
func inTheCommand(c cloud) {
	const up = "\x1b[A"
	c.synth("doctor", 0, "agentcore.yaml: coffee_shop in us-east-1", "CRM_TOKEN will be withheld", "READY, version")
	c.dir = filepath.Dir(c.dir)
	c.save("aws", "[profile work]\naws_access_key_id="+fakeaws.KeyID+"\naws_secret_access_key="+fakeaws.SecretKey+"\naws_session_token="+fakeaws.Token+"\n[sso-session other]\n")
	at := func(args ...string) *person {
		cmd := c.command(args...)
		// Without a toolchain a deploy stops before it compiles for arm64.
		cmd.Env = append(cmd.Env, "AWS_CONFIG_FILE="+filepath.Join(c.dir, "aws"), "PATH=")
		return sit(c, cmd)
	}
	p := at("init", "tea", "--deploy", "agentcore", "--format", "yaml", "--open", "none")
	for _, question := range []string{"One agent", "Name", "Description", "Provider", "Model", "Instructions", "Anything more", "Add evals"} {
		p.answers(question, "")
	}
	p.answers("AWS profile", down).sees("┃ AWS region", "us-east-1").types("eu-west-1\r").sees("Signed in to AWS as arn:")
	p.sees("┃ Bedrock model", "amazon.nova-lite-v1:0").types("\r").answers("Create it", "").answers("Deploy to AgentCore now", up)
	p.sees("OK credentials", "in eu-west-1", "FAIL dependencies").exits(2)
	holds(c, filepath.Join(c.dir, "tea/agentcore.yaml"), "aws_region: eu-west-1", "aws_profile: work", "model_id: anthropic.claude-sonnet-5-5", "cris_enabled: true")
	holds(c, filepath.Join(c.dir, "tea/agent.yaml"), "bedrock/eu.anthropic.claude-sonnet-5-5")

	p = at("dev").sees("Coffee-Shop", "AgentCore: READY, version", "tea", "AgentCore: not deployed", "deploy tea")
	p.types(down+down+down+"\r").answers("Deploy to AgentCore now", up).sees("in eu-west-1", "FAIL dependencies").exits(2)
}

func (c cloud) fetch(client *http.Client, url, body string) string {
	c.Helper()
	req, _ := http.NewRequest(map[bool]string{true: http.MethodGet, false: http.MethodPost}[body == ""], url, strings.NewReader(body))
	req.Header.Set("X-Amzn-Bedrock-AgentCore-Runtime-Session-Id", strings.Repeat("s", 33))
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		resp, err := client.Do(req)
		if err == nil {
			defer resp.Body.Close()
			data, _ := io.ReadAll(resp.Body)
			return string(data)
		}
		if body != "" || time.Now().After(deadline) { // only a GET waits for the server to start
			c.Fatal(err)
		}
	}
}

// listening starts a command that will listen at the address that it is given.
func (c cloud) listening(start func(addr string) *exec.Cmd) (url string) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	c.must(cmp.Or(err, free.Close()))
	cmd := start(free.Addr().String())
	c.must(cmd.Start())
	c.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	return "http://" + free.Addr().String()
}

func panelRoutes(c cloud) {
	c.configure("services: code_interpreter")
	c.synth(`run . {"tool":"sandbox_code","input":{"code":"6*7"}} --run-id r1`, 0, "python ran 6*7")
	url := c.listening(func(addr string) *exec.Cmd { return c.command("ui", ".", "--no-open", "--addr", addr) })
	get := func(path, body string) string { return c.fetch(http.DefaultClient, url+path, body) }
	c.has(get("/v1/setup", ""), `"agentcore":true`)
	c.has(get("/api/agentcore/evaluations/config", ""), `"sampling_rate":1`, `"name":"coffee_shop"`, "!"+withheldKey)
	c.has(get("/api/agentcore/evaluations/run", `{"run_id": "none"}`), "not_found")
	c.has(get("/api/agentcore/evaluations/run", `{}`), `"score":0.83`)
	c.has(get("/api/agentcore/evaluations", ""), `"run_id":"r1"`, `GoalSuccessRate","passed":false`)
}

func withItsVariables(c cloud) {
	db := filepath.Join(c.TempDir(), "kept.db")
	owner := account.Account{Config: aws.Config{Region: "us-east-1", BaseEndpoint: &c.URL, Credentials: dummy}}
	parameter := map[string]any{"Name": "/shop/store", "Value": db, "Type": "SecureString"}
	c.must(owner.Call(c.Context(), account.Request{Service: account.SSM, Operation: "PutParameter", Body: parameter}, nil))
	c.configure("services: code_interpreter\nmemory_id: " + fakeaws.MemoryID + "\nsecrets: {SYNTH_STORE: 'ssm:/shop/store'}")
	_, printed, _ := strings.Cut(c.synth("deploy --target agentcore --dry-run", 0), "\n{")
	var plan struct{ Environment map[string]string }
	c.must(cmp.Or(json.Unmarshal([]byte("{"+printed), &plan), os.Remove(filepath.Join(c.dir, "agentcore.yaml"))))
	url := c.listening(func(addr string) *exec.Cmd {
		cmd := c.command("runtime")
		plan.Environment["AGENTCORE_ADDR"] = addr
		for name, value := range plan.Environment {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
		return cmd
	})
	c.has(c.fetch(http.DefaultClient, url+"/ping", ""), "Healthy")
	c.has(c.fetch(http.DefaultClient, url+"/invocations", `{"input": {"tool": "sandbox_command", "input": {"command": "ls"}}}`), "ran ls")
	if _, err := os.Stat(db); err != nil || c.Count("CreateEvent") != 1 {
		c.Error("the run did not reach its store and its memory", err)
	}
}

func inAContainer(c cloud) {
	podman := func(args ...string) string {
		flags := []string{"--cgroup-manager", "cgroupfs", "--events-backend", "none", "--runtime", "runc"}
		out, err := exec.Command(testenv.Program(c, "podman"), append(flags, args...)...).CombinedOutput()
		if err != nil {
			c.Fatalf("podman %s: %v\n%s", args, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	if testenv.Program(c, "podman"); os.Geteuid() != 0 {
		testenv.Missing(c, "leave to enter a container's network")
	}
	file, unique := filepath.Join(c.TempDir(), "image.tar"), fmt.Sprint("test_", os.Getpid())
	c.synth("deploy --target agentcore --name "+unique+" --arch "+runtime.GOARCH+" --binary "+c.binary+" -o "+file, 0, "OK   package", "!readiness")
	image, err := tarball.ImageFromPath(file, nil)
	c.must(err)
	c.contentsOf(image)
	podman("load", "-q", "-i", file)
	defer podman("rmi", "--force", "localhost/synth/"+unique)
	// It has no network but its own loopback, so it listens just as it would at AWS.
	podman("run", "-d", "--name", unique, "--pull", "never", "--network", "none", "--ulimit", "nofile=1024:1024", "--ulimit", "nproc=4096:4096",
		"--env", "AWS_EC2_METADATA_DISABLED=true", "localhost/synth/"+unique)
	defer func() { c.has(podman("logs", unique), ":8080", "!127.0.0.1") }()
	network, err := os.Open("/proc/" + podman("inspect", "-f", "{{.State.Pid}}", unique) + "/ns/net")
	c.must(err)
	defer network.Close()
	client := &http.Client{Transport: &http.Transport{DialContext: func(_ context.Context, kind, addr string) (conn net.Conn, err error) {
		dialled := make(chan struct{})
		go func() {
			defer close(dialled)
			runtime.LockOSThread() // the thread ends with the goroutine, and its network with it
			if err = unix.Setns(int(network.Fd()), unix.CLONE_NEWNET); err == nil {
				conn, err = net.Dial(kind, addr)
			}
		}()
		<-dialled
		return conn, err
	}}}
	c.has(c.fetch(client, "http://127.0.0.1:8080/ping", ""), `"status":"Healthy"`)
	c.has(c.fetch(client, "http://127.0.0.1:8080/invocations", `{"prompt": "one coffee"}`), `"status":"done"`, `"text":"one coffee"`)
	c.has(c.fetch(client, "http://127.0.0.1:8080/invocations", `{"prompt": "two", "stream": true}`), `data: {"type":"text"`, `data: {"type":"done"`)
	podman("stop", "--time", "60", unique)
	c.has(podman("inspect", "-f", "exit {{.State.ExitCode}}", unique), "exit 0")
}

func inGo(c cloud) {
	program := filepath.Join(c.TempDir(), "shop")
	succeed(c, command(c, c.dir, "go", "build", "-ldflags=-s", "-o", program, "."))
	url := c.listening(func(addr string) *exec.Cmd {
		cmd := command(c, c.dir, program, "runtime")
		cmd.Env = slices.Concat(cmd.Env, c.Env(), []string{"AGENTCORE_ADDR=" + addr})
		return cmd
	})
	c.has(c.fetch(http.DefaultClient, url+"/ping", ""), "Healthy")
	c.has(c.fetch(http.DefaultClient, url+"/invocations", `{"prompt": "from Go"}`), `"text":"from Go"`)
	if data, _ := os.ReadFile(program); bytes.Contains(data, []byte("bedrockagentcorecontrol")) || bytes.Contains(data, []byte("go-containerregistry")) {
		c.Error("a runtime links what only deploying needs")
	}
	if *arm64 {
		c.synth("deploy --target agentcore --create-role --name in_go", 0, "in_go is READY")
		c.replace("main.go", ", Runtime: agentcore.Serve", "")
		c.synth("deploy --target agentcore --dry-run", 2, "app.Config.Runtime")
	}
}
