package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

func TestCLIDocs(t *testing.T) {
	t.Parallel()
	// The page's Go program is built against this module, from this machine's caches.
	caches, err := exec.CommandContext(t.Context(), "go", "env", "GOCACHE", "GOMODCACHE", "GOMOD", "GOVERSION").Output()
	must(t, err)
	at := strings.Split(string(caches), "\n")
	runExamples(t, "cli.md", examples{
		files: map[string]string{"go.work": fmt.Sprintf("go %s\nuse %q\n", strings.TrimPrefix(at[3], "go"), filepath.Dir(at[2]))},
		env:   []string{"GOCACHE=" + at[0], "GOMODCACHE=" + at[1], "GOPROXY=off"},
	})
}

func TestCLIAppliesReadsAndDeletes(t *testing.T) {
	t.Parallel()
	c, _ := simulator(t, simcloud.Options{Instant: true})
	user := cliUserOf(t, startPortal(t, c))
	file, err := os.ReadFile("testdata/environment.yaml")
	must(t, err)
	user.write("nodes.yaml", string(file))

	if first := user.run("apply -f nodes.yaml").ok(`^(\S+ +\S+ +created\n){8}$`); strings.Count(first.stderr, " is ready\n") != 8 {
		t.Errorf("want a line for each resource, got\n%s", first.stderr)
	}
	user.run("apply -f nodes.yaml").ok(`^(\S+ +\S+ +unchanged\n){8}$`)
	c.wantCensus(wholeEnvironment)

	// Two files, of which one is from Windows and names a resource of the other.
	user.write("pool.yaml", "\ufeff- name: farm\r\n  kind: pool\r\n  labels: {version: 1.10}\r\n  spec:\r\n    replicas: 2\r\n"+
		`    server: {flavor: m1.small, image: debian-12, network: desk-net, user_data: "#!/bin/sh\necho '\e]0;x\a\u009b\u202e'\n"}`)
	user.run("apply -f pool.yaml -f -", `{"name": "desk", "kind": "environment", "spec": {"blueprint": "workstation", "parameters": {"image": "debian-12"}}}`).
		ok(`farm +pool +created`, `desk-server +server +created`)
	user.run("describe farm").ok(`\\u202e`, `Children:\n +farm-`)
	for _, which := range []string{"", " farm", " desk", " net desk desk-net", " --kind server"} {
		for _, format := range []string{"yaml", "json"} {
			user.run("apply -f -", user.run("get -o "+format+which).ok().stdout).ok(`^(\S+ +\S+ +unchanged\n)+$`)
		}
	}
	replica := strings.Fields(user.run("get --parent farm").ok().stdout)[5]
	for _, which := range []string{replica, "desk-server", "--parent farm", "--kind database"} {
		user.run("apply -f -", user.run("get -o yaml "+which).ok().stdout).ok(`^$`)
	}
	user.run("apply -f -", strings.Replace(user.run("get -o yaml desk-net").ok().stdout, "labels: {}", "labels: {a: b}", 1)).fails(`belongs to desk`)
	user.run("get -l version=1.10 --kind pool").ok(`^NAME.*\nfarm .*\n$`)
	user.run("action node-a reboot --dry-run").ok(`^Plan: node-a would be rebooted`)
	reboot := strings.TrimSpace(user.run("action node-a reboot --no-wait").ok().stdout)
	user.run("wait node-a").ok(`^node-a +server +rebooted\n$`)
	user.run("watch --after 1000000 " + reboot).ok(`^$`)
	user.run("action node-a node-b stop").ok(`^node-a +server +stopped\nnode-b +server +stopped\n$`)
	user.run("action node-a node-b start").ok(`node-b +server +started`)
	user.run("action node-a node-b reboot").ok(`^node-a +server +rebooted\nnode-b +server +rebooted\n$`)
	user.run("action node-a net reboot").fails(`net is a network`)
	user.run("action -l version stop").fails(`Left out: farm is a pool`)
	user.run("delete -l version --dry-run").ok(`- delete pool farm`)
	user.run("delete -l vrsion").fails(`no resource has the label vrsion`)
	user.run("requests --search node-b --limit 1").ok(`reboot +succeeded .* node-b\n$`)
	user.run("catalog workstation").ok(`image +string +required`)

	user.write("odd.yaml", "\n\n"+`{name: odd, kind: volume, "\e[2J": 1, spec: {size_gb: 1}}`)
	user.run("apply -f nodes.yaml -f odd.yaml").fails(`odd.yaml:3: resources\[8\]`)
	moved := strings.Replace(string(file), "10.42.", "10.43.", 1)
	user.run("apply -f -", moved).fails(`--allow-replace`)
	user.run("apply -f - --allow-replace --dry-run", moved).ok(`± replace network net\n`)

	volume := c.list("volumev3", "/volumes/detail", "volumes", "data-a")[0]["id"].(string)
	user.env = append(user.env, "SLIPWAY_CASCADE=true", "SLIPWAY_KEEP=true")
	user.run("delete volume node-a").fails(`node-a is a server, not a volume`)
	user.run("delete net").fails(`in use by node-a`, `--cascade`)
	user.run("delete net desk --cascade").ok(`node-a +server +deleted`, `farm +pool +deleted`)
	user.run("delete data-a --keep").ok(`forgotten`)
	user.run("import --list").ok(volume)
	user.run("import data-a " + volume).ok(`data-a +volume`)
	user.run("delete -f nodes.yaml").ok(`data-a +volume +deleted`, `net +did not exist`)
	c.wantCensus(census{})
}

func TestCLILogin(t *testing.T) {
	t.Parallel()
	p := startPortal(t, nil)
	var made struct{ Token string }
	p.api(http.MethodPost, "/teams", "name: red", nil)
	p.api(http.MethodPost, "/teams/red/tokens", "{name: ci, role: member}", &made)
	cliUserOf(t, p).run("get").fails(`--team`, `default, red`)

	user := cliUser{t: t, home: t.TempDir()}
	user.run("help login").ok(`^Usage: slipway login`)
	user.run("login", p.url, "wrong").fails(`valid token`)
	user.run("login --team default", p.url, made.Token).fails(`cannot see the team "default"`)
	user.run("get").fails(`slipway login`)

	login, keyboard := user.onTerminal("login " + p.url + "/")
	login.printed(`(Token: )`)
	press(t, keyboard, made.Token+"\r")
	if status := login.wait(); status != 0 || strings.Contains(login.output(), made.Token) {
		t.Fatalf("status %d, or the token was shown", status)
	}
	stored, err := os.Stat(login.printed(`stored in (.*)\.\r`))
	must(t, err)
	if stored.Mode().Perm() != 0o600 {
		t.Errorf("the token's file has the mode %v", stored.Mode())
	}
	user.run("apply -f - --no-wait -o json", "{name: logs, kind: volume, spec: {size_gb: 1}}").ok(`"team": "red"`)
	user.run("admin stuck").fails(`admin`)

	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another URL was called") }))
	defer other.Close()
	user.run("get --url " + other.URL).fails(`no token for this portal`)

	for typed, offered := range map[string]string{
		"re": "requests\nretry\n", "admin s": "stuck\n", "--lis": "--listen\n", "apply --dr": "--dry-run\n", "apply -f ": "",
		"get -o y": "yaml\n", "get --kind=vo": "--kind=volume\n", "delete --keep a l": "logs\n", "action logs rep": "repair\n",
		"get --team ": "red\n", "catalog work": "workstation\n", "get --url " + other.URL + " ": "",
	} {
		user.run("complete " + typed).ok("^" + offered + "$")
	}
	user.write("completion", user.run("completion bash").ok().stdout)
	bash := exec.CommandContext(t.Context(), "bash", "-c", `. ./completion; COMP_LINE="slipway wait " COMP_POINT=13 _slipway "$0"; echo "${COMPREPLY[@]}"`, binary)
	bash.Dir, bash.Env = user.home, []string{"HOME=" + user.home}
	if offered, err := bash.CombinedOutput(); string(offered) != "logs\n" {
		t.Errorf("bash offers %q, %v", offered, err)
	}

	unwritable, err := os.Open(os.DevNull)
	must(t, err)
	defer unwritable.Close()
	get := user.command("get")
	if get.Stdout = unwritable; get.Run() == nil {
		t.Error("get succeeded, although its result could not be written")
	}

	user.run("logout").ok()
	user.run("get").fails(`slipway login`)
}
