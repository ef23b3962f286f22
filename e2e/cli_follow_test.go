package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

const (
	ctrlC        = "\x03"
	groupAndDisk = "[{name: group, kind: security_group}, {name: disk, kind: volume, spec: {size_gb: 1}}]"
)

func TestCLIOutlivesCtrlCAndARestart(t *testing.T) {
	t.Parallel()
	c, sim := simulator(t, simcloud.Options{Instant: true})
	p := startPortal(t, c, "--resend-after", "1s")
	user := cliUserOf(t, p)
	user.write("two.yaml", groupAndDisk)
	mend := sim.Inject(simcloud.Fault{Service: simcloud.Volume, Method: http.MethodPost, Status: http.StatusTooManyRequests})

	apply, keyboard := user.onTerminal("apply -f two.yaml")
	apply.printed(`(group is ready)`)
	apply.printed(`(█░+  1 of 2 steps)`)
	apply.printed(`(waiting: .*\(backoff\))`)
	press(t, keyboard, ctrlC)
	id := apply.printed("\x1b\\[J\\s*Stopped watching. The work goes on: `slipway wait (\\S+)`")
	if status := apply.wait(); status != 130 {
		t.Errorf("after Ctrl-C the status is %d", status)
	}
	user.run("requests --state running").ok(id + ` +apply +running +1/2`)
	user.run("admin stuck --early").ok(`Cause: +backoff`, id)
	user.run("wait disk --timeout 200ms").fails(`has not ended within 200ms`, `slipway wait `+id)

	wait, watch := run(t, user.home, user.env, "wait", id), run(t, user.home, user.env, "watch", id, "-o", "json")
	wait.printed(`(group is ready)`)
	watch.printed(`(group is ready)`)
	p.restart(t, func() {
		wait.printed(`(The portal is not answering)`)
		mend()
	})
	for _, follower := range []*process{wait, watch} {
		status, output := follower.wait(), follower.output()
		if status != 0 || len(regexp.MustCompile(`("|  )(group|disk) is ready`).FindAllString(output, -1)) != 2 || strings.Contains(output, "\x1b") {
			t.Errorf("%s: want status 0 and a plain line for each resource, got %d and\n%s", follower.cmd.Args[1], status, output)
		}
	}
	c.wantCensus(census{"security_groups": 1, "volumes available": 1})
}

func TestCLIFailureRetryAndCancel(t *testing.T) {
	t.Parallel()
	c, sim := simulator(t, simcloud.Options{Instant: true})
	user := cliUserOf(t, startPortal(t, c))
	mend := sim.Inject(simcloud.Fault{
		Service: simcloud.Network, Method: http.MethodPost, Status: http.StatusBadRequest, Body: `{"NeutronError": {"message": "Not \u001b[2J today"}}`,
	})
	user.run("apply -f - --on-failure rollback", groupAndDisk).fails(`disk is deleted`, `error: the request failed \(cloud_refused\): .*today`)
	c.wantCensus(census{})
	failed := user.run("apply -f - -o json", groupAndDisk).fails(`slipway retry \S+`)
	failed.check(1, failed.stdout, []string{`"state": "failed"`})
	user.run("get --state failed").ok(`group +security_group +failed .*today`)
	user.run("describe group").ok(`Error: .*today`, `Advice:`)
	mend()
	user.run("retry group").ok(`group +security_group`)
	user.run("action disk repair").ok(`disk +volume +unchanged`)
	for typed, told := range map[string]string{"disk delete --dry-run": `"delete" is not one of .*repair`, "repair disk": `slipway action disk repair`} {
		slip := user.run("action " + typed)
		slip.check(80, slip.stderr, []string{told})
	}

	sim.Inject(simcloud.Fault{Service: simcloud.Volume, Method: http.MethodPost, Status: http.StatusTooManyRequests})
	id := strings.TrimSpace(user.run("apply -f - --no-wait", "{name: late, kind: volume, spec: {size_gb: 1}}").ok(`^[\da-f-]{36}\n$`).stdout)
	user.run("cancel " + id + " --rollback").ok(`late +volume +deleted`)
	user.run("wait " + id).fails(`cancelled`)
	user.run("retry " + id + " --no-wait").ok()
	user.run("cancel late").ok()
	user.run("requests --limit 1").ok(`^ID.*\n\S+ +apply +cancelled .*late\n$`)
}

func TestCLIUpgrade(t *testing.T) {
	t.Parallel()
	c, _ := simulator(t, simcloud.Options{Instant: true})
	dir := t.TempDir()
	offer := func(resources string) {
		must(t, os.WriteFile(filepath.Join(dir, "kit.yaml"), []byte("title: Kit\ndescription: A kit.\nresources: "+resources), 0o600))
	}
	offer("[{name: group, kind: security_group}]")
	p := startPortal(t, c, "--blueprints", dir)
	user := cliUserOf(t, p)
	user.run("apply -f -", "[{name: a, kind: environment, spec: &kit {blueprint: kit}}, {name: b, kind: environment, spec: *kit}]").ok()
	user.run("upgrade a").ok(`^$`)
	p.restart(t, func() { offer(groupAndDisk) })

	user.run("apply -f -", user.run("get -o yaml").ok().stdout).ok(`^(\S+ +\S+ +unchanged\n)+$`)
	user.run("upgrade a", "y").fails(`\+ create volume a-disk`, `--yes`)
	for _, reply := range []struct {
		keys   string
		status int
	}{{"\r", 1}, {ctrlC, 130}, {"y\r", 0}} {
		user.run("get a").ok(`can be upgraded`)
		upgrade, keyboard := user.onTerminal("upgrade a")
		upgrade.printed(`(?s)(create volume a-disk.*\[y/N\])`)
		if press(t, keyboard, reply.keys); upgrade.wait() != reply.status {
			t.Fatalf("after %q the status is %d", reply.keys, upgrade.wait())
		}
	}
	user.run("upgrade b --yes").ok(`b-disk +volume +created`)
	c.wantCensus(census{"security_groups": 2, "volumes available": 2})
}
