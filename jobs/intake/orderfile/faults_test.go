package orderfile_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/jobs/intake/orderfile"
	"github.com/slipway-portal/slipway/models"
)

// refusal returns all that is wrong with a file, as far as reading it can tell.
func refusal(text string) error {
	file, err := readFile([]byte(text))
	if err != nil {
		return err
	}
	return file.Locate(file.Order.Faults.Err())
}

func faultsOf(err error) []string { return strings.Split(fmt.Sprint(err), "\n")[1:] }

func TestAllFaultsAtOnce(t *testing.T) {
	err := refusal(`timeot: 5m
on_failure: undo
resources:
  - kind: server
    name: a
    name: b
    ttl: 7d
    spec:
      flavour: m1.small
      public_ip: maybe
      volumes: data
      boot_disk_gb: 10GB
      user_data:
        packages: [git]
  - kind: sever
  - just-a-name
  - {kind: security_group, spec: {rules: [{ports: 22}, {port: 80}]}}
timeout: 90
`)
	same(t, []string{
		`timeot: is not a known field; did you mean "timeout"? (line 1)`,
		`on_failure: must be keep or rollback (line 2)`,
		`resources[0].name: is given twice, first on line 5 (line 6)`,
		`resources[0].ttl: is not a known field; the choices are cloud, count, description, expires_at, identity, if_match, import, kind, labels, locked and 3 more (line 7)`,
		`resources[0].spec.flavour: is not a known field; did you mean "flavor"? (line 9)`,
		`resources[0].spec.public_ip: must be true or false (line 10)`,
		`resources[0].spec.volumes: must be a list, not a single value (line 11)`,
		`resources[0].spec.boot_disk_gb: must be a whole number, in digits and with no unit (line 12)`,
		`resources[0].spec.user_data: must be text, not a mapping; put it in quotes or, if it has several lines, indent it after a | (line 13)`,
		`resources[1].kind: is not a known kind; did you mean "server"? (line 15)`,
		`resources[2]: must be a mapping, not a single value (line 16)`,
		`resources[3].spec.rules[1].port: is not a known field; did you mean "ports"? (line 17)`,
		`timeout: must be a duration with its unit, such as 90s, 15m or 7d (line 18)`,
	}, faultsOf(err))
	located, _ := errors.AsType[*datafile.Error](err)
	same(t, []int{1, 2, 6, 7, 9, 10, 11, 12, 13, 15, 16, 17, 18}, located.Lines)
}

func TestRefusals(t *testing.T) {
	for name, test := range map[string]struct{ text, want string }{
		"empty":                  {" \n# nothing\n", "body: is empty"},
		"prose":                  {"hello", "must be a request, a list of resources or one resource"},
		"Latin-1":                {"kind: volume\ndescription: Z\xfcrich", "save it as UTF-8 (line 2)"},
		"UTF-16 cut short":       {"\xff\xfea\x00:\x00 ", "does not end as it"},
		"a control character":    {"kind: volume\nname: \x1b[0m", "U+001B; remove it (line 2)"},
		"an escaped NUL":         {`{"name": "a\u0000"}`, "NUL"},
		"JSON cut short":         {"{\n\"resources\": [\n{", "not valid JSON: it ends too soon (line 3)"},
		"JSON without a comma":   {"{\n\"a\": \"b\"\n\"c\": 2}", "(line 3)"},
		"JSON, a bad string":     {"{\n\"a\":\n\"b\\q\"}", "(line 3)"},
		"JSON, a key twice":      {"{\"name\": \"a\",\n\"name\": \"b\"}", "given twice, first on line 1 (line 2)"},
		"YAML with tabs":         {"kind: volume\nspec:\n\tsize_gb: 1", "indent with spaces, not tabs (line 3)"},
		"YAML, a stray colon":    {"kind: volume\nname: a\ndescription: a: b\n", "(line 3)"},
		"YAML, out of line":      {cleanYAML + "   labels: {}\n# end\n", "check the indentation (line 12)"},
		"JSON with a comment":    {"// exported\n" + cleanJSON, "not valid JSON: it has a comment"},
		"a Markdown fence":       {"```yaml\n" + cleanYAML + "```", "remove the lines of backticks"},
		"a no-break space":       {strings.Replace(cleanYAML, " ", "\u00a0", 1), "no-break space"},
		"an unknown alias":       {"kind: volume\nspec: *gone", "no anchor before it; put text that starts with * in quotes (line 2)"},
		"an alias of itself":     {"resources: &a [*a]", "inside its own anchor"},
		"a merge of itself":      {"spec: &a {<<: *a}", "inside its own anchor"},
		"a merge of text":        {"spec: {<<: text}", "takes mappings"},
		"two merge keys":         {"spec: {<<: {a: 1}, <<: {a: 2}}", "<< twice"},
		"a tag":                  {"spec:\n  user_data: !include init.sh", "has a YAML tag"},
		"a placeholder":          {"name: {{ name }}", "placeholder"},
		"a fraction":             {"{kind: volume, spec: {size_gb: 1.5}}", "whole number"},
		"thousands or decimals":  {"{kind: volume, spec: {size_gb: 1.000}}", "whole number"},
		"a huge number":          {"{kind: volume, spec: {size_gb: 99999999999999999999}}", "out of range"},
		"an endless list":        {"{kind: server, spec: {volumes: [" + strings.Repeat("a,", 1001) + "]}}", "volumes: has 1001 entries"},
		"a field of Nova's":      {"{kind: server, spec: {key_name: mine}}", "spec.key_name: is not a known field"},
		"a kind not built":       {"kind: teapot", "is not a known kind"},
		"an unknown null":        {"{kind: volume, colour: null}", "colour: is not a known field"},
		"a delete of no list":    {"action: delete", "resources: is required"},
		"cascade with apply":     {"{cascade: true, resources: []}", "cascade: has no use"},
		"a delete, then another": {"{action: delete, resources: [{name: a}]}\n---\n" + data, "action: differs between the documents"},
		"a delete after another": {data + "\n---\naction: delete", "action: differs between the documents"},
		"allow_replace in one":   {"{allow_replace: true, resources: []}\n---\n" + data, "allow_replace: differs"},
		"two timeouts":           {"timeout: 1m\n---\n" + cleanYAML, "timeout: differs"},
	} {
		t.Run(name, func(t *testing.T) {
			if err := refusal(test.text); models.CodeOf(err) != models.CodeInvalid || !strings.Contains(err.Error(), test.want) {
				t.Errorf("want a refusal with %q, got: %v", test.want, err)
			}
		})
	}
}

func TestLimits(t *testing.T) {
	nested := func(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }
	laughs := bytes.NewBufferString("x-0: &a0 [lol]\n")
	for i := range 20 {
		fmt.Fprintf(laughs, "x-%d: &a%d [%s]\n", i+1, i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	for name, test := range map[string]struct {
		text string
		want models.Code
	}{
		"1 MiB":              {data + strings.Repeat(" ", datafile.MaxBytes-len(data)), ""},
		"a byte more":        {data + strings.Repeat(" ", datafile.MaxBytes-len(data)+1), models.CodeTooLarge},
		"500 resources":      {strings.Repeat("- "+data+"\n", 500), ""},
		"501 resources":      {strings.Repeat("---\n"+data+"\n", 501), models.CodeTooLarge},
		"32 levels of JSON":  {`{"resources": [], "x-a": ` + nested(31) + "}", ""},
		"33 levels of JSON":  {`{"resources": [], "x-a": ` + nested(32) + "}", models.CodeInvalid},
		"32 levels of YAML":  {"resources: []\nx-a: " + nested(31), ""},
		"33 levels of YAML":  {"resources: []\nx-a: " + nested(32), models.CodeInvalid},
		"deep by an alias":   {"resources: []\nx-a: &a " + nested(31) + "\nx-b: [*a]", models.CodeInvalid},
		"nothing but depth":  {"a: " + strings.Repeat("[", 500_000), models.CodeInvalid},
		"a billion laughs":   {laughs.String(), models.CodeTooLarge},
		"much text by alias": {"x-a: &a " + strings.Repeat("a", 500_000) + "\nx-b: [" + strings.Repeat("*a,", 100) + "]", models.CodeTooLarge},
	} {
		t.Run(name, func(t *testing.T) { same(t, test.want, models.CodeOf(refusal(test.text))) })
	}
}

func TestNoMessageQuotesASecret(t *testing.T) {
	const secret = "hunter2"
	for _, text := range []string{
		"{kind: server, spec: {user_data: [hunter2]}}",
		"{kind: server, spec: {userdata: hunter2}}",
		"{kind: server, spec: {boot_disk_gb: hunter2, public_ip: hunter2}}",
		"{kind: server, spec: {ssh_key:ssh-ed25519 AAAAhunter2}}",
		"{kind: server, spec: {ssh-ed25519 AAAAhunter2}}",
		"{kind: server, spec: {user_data: *hunter2}}",
		"{kind: server, spec: {user_data: !hunter2 a}}",
		"{kind: server, spec: {user_data: \"hunter2}}",
		`{"kind": "server", "spec": {"user_data": "a" hunter2}}`,
		"hunter2",
	} {
		if err := refusal(text); err == nil || strings.Contains(err.Error(), secret) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestLocateGivesOthersFaultsTheirLines(t *testing.T) {
	file, err := readFile([]byte(cleanYAML))
	if err != nil {
		t.Fatal(err)
	}
	same(t, []string{
		"resources[0].spec.rules[0].ports: wrong (line 8)",
		"resources[1].spec.zone: left out (line 11)",
		"Idempotency-Key: not in the file",
	}, faultsOf(file.Locate(models.Faults{
		{Location: "resources[0].spec.rules[0].ports", Message: "wrong"},
		{Location: "resources[1].spec.zone", Message: "left out"},
		{Location: "Idempotency-Key", Message: "not in the file"},
	}.Err())))
	if err := file.Locate(io.EOF); !errors.Is(err, io.EOF) {
		t.Errorf("an error that is no refusal became %v", err)
	}
}

func TestReadOneLocatesFromTheTop(t *testing.T) {
	file, err := orderfile.ReadOne([]byte("kind: volume\nname: other\nspec:\n  size: 1"), "data")
	if err != nil {
		t.Fatal(err)
	}
	same(t, []string{
		`spec.size: is not a known field; did you mean "size_gb"? (line 4)`,
		`name: differs from the name in the address, "data"; a resource cannot be renamed (line 2)`,
	}, faultsOf(file.Locate(file.Order.Faults.Err())))

	for _, text := range []string{"", "- " + data, data + "\n---\n" + data} {
		if _, err := orderfile.ReadOne([]byte(text), "data"); models.CodeOf(err) != models.CodeInvalid {
			t.Errorf("%q: %v", text, err)
		}
	}
}
