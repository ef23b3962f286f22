package api_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const bundled = "Content-Type: multipart/mixed; boundary=next"

// bundle takes the name and the content of each file.
func bundle(files ...string) string {
	var body strings.Builder
	for file := range slices.Chunk(files, 2) {
		fmt.Fprintf(&body, "--next\r\nContent-Disposition: attachment; filename=%q\r\n\r\n%s\r\n", file[0], file[1])
	}
	return body.String() + "--next--\r\n"
}

func TestSeveralFilesMakeOneRequest(t *testing.T) {
	p := newPortal(t)
	const disk, dryRun = "{\n\t\"name\": \"disk\", \"kind\": \"volume\", \"spec\": {\"size_gb\": 1}}", requests + "?dry_run=true"
	wide := "\xff\xfe" + strings.Join(strings.Split(disk, ""), "\x00") + "\x00"
	p.call("POST", dryRun, bundle("a.yaml", environment, "b.json", wide), bundled).is(200).
		has("resources.*.name", []any{"net", "data", "web", "disk"})

	p.call("POST", requests, bundle("a/x.yaml", "\n\n- {name: a, kind: volume}", "b/x.yaml", "resources: [{name: b, kind: volume}]"), bundled).
		refused(422, "invalid", "resources[0].spec.size_gb", "resources[1].spec.size_gb").
		has("errors.*.file", []any{"a/x.yaml", "b/x.yaml"}).has("errors.*.line", []any{3.0, 1.0})
	for _, unreadable := range []string{"", "a: [", "\x01"} {
		p.call("POST", requests, bundle("a", disk, "b", unreadable), bundled).refused(422, "invalid", "body").has("errors.0.file", "b")
	}

	// One file's leave to destroy is not another's.
	p.call("POST", requests, bundle("a", "allow_replace: true\n---\n"+environment, "b", disk), bundled).refused(422, "invalid", "allow_replace")

	whole := bundle("a", environment, "b", disk)
	for _, broken := range []string{bundle(), disk, whole[:len(whole)-20], whole[:strings.LastIndex(whole, "Content-")]} {
		p.call("POST", requests, broken, bundled).refused(422, "invalid", "body")
	}
	p.call("PUT", resources+"/disk", bundle("b", disk), bundled).refused(422, "invalid", "body")

	aliases := "x-a: &a [" + strings.Repeat("1,", 400) + "]\nx-b: [" + strings.Repeat("*a,", 400) + "]\nresources: []"
	p.call("POST", dryRun, bundle("a", aliases, "b", disk), bundled).is(200)
	p.call("POST", dryRun, bundle("a", aliases, "b", aliases), bundled).refused(413, "too_large")
	p.get(resources).has("items", []any{})
}

func TestOptionsInTheQueryWinOverTheFile(t *testing.T) {
	p := newPortal(t)
	p.call("POST", requests+"?timeout=soon", environment).refused(422, "invalid", "timeout")
	p.call("POST", requests+"?action=heal", environment).refused(422, "invalid", "action")
	p.call("POST", requests+"?cascade=true", environment).refused(422, "invalid", "cascade")
	p.call("POST", requests+"?timeout=1h&on_failure=rollback", "timeout: 5m\n"+environment).is(202).
		has("deadline", "2030-01-01T13:00:00Z").has("on_failure", "rollback")
	p.Settle()

	moved := strings.Replace(environment, "10.42.0.0", "10.43.0.0", 1)
	p.call("POST", requests+"?dry_run=true", moved).is(409).has("code", "destructive_change")
	p.call("POST", requests+"?dry_run=true&allow_replace=true", moved).is(200)

	p.call("POST", requests+"?dry_run=true&action=delete&cascade=true", "name: net").is(200).has("resources.*.name", []any{"net", "web"})
	p.call("POST", requests+"?action=delete&keep=true", "on_failure: rollback\n"+environment).has("action", "delete").has("keep", true)
}
