package orderfile_test

import (
	"encoding/binary"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/intake/orderfile"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

const cleanYAML = `timeout: 15m
resources:
  - kind: security_group
    name: web
    description: Zürich 🏔
    spec:
      rules:
        - {ports: "22"}
  - kind: volume
    name: data
    spec: {size_gb: 10}
`

const cleanJSON = `{"timeout": "15m", "resources": [
	{"kind": "security_group", "name": "web", "description": "Zürich 🏔", "spec": {"rules": [{"ports": "22"}]}},
	{"kind": "volume", "name": "data", "spec": {"size_gb": 10}}
]}`

const (
	web  = `{kind: security_group, name: web, description: Zürich 🏔, spec: {rules: [{ports: 22}]}}`
	data = `{kind: volume, name: data, spec: {size_gb: 10}}`
)

var cleanOrder = intake.Order{Action: models.ActionApply, Timeout: 15 * time.Minute, Items: []intake.Item{
	{Name: "web", Description: "Zürich 🏔", Spec: &spec.SecurityGroup{Rules: []spec.Rule{{Ports: "22"}}}},
	{Name: "data", Spec: &spec.Volume{SizeGB: 10}},
}}

func inUTF16(text string, order binary.AppendByteOrder) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = order.AppendUint16(encoded, unit)
	}
	return string(encoded)
}

func inUTF32(text string, order binary.AppendByteOrder) string {
	var encoded []byte
	for _, r := range text {
		encoded = order.AppendUint32(encoded, uint32(r)) //nolint:gosec // runes are not negative
	}
	return string(encoded)
}

func read(t *testing.T, text string) intake.Order {
	t.Helper()
	file, err := readFile([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return file.Order
}

func same(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(intake.Item{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestHoweverItIsSaved(t *testing.T) {
	ways := map[string]func(string) string{
		"clean":           func(s string) string { return s },
		"BOM":             func(s string) string { return "\ufeff" + s },
		"CRLF":            func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":              func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"accents apart":   func(s string) string { return strings.ReplaceAll(s, "ü", "u\u0308") },
		"Ctrl-Z":          func(s string) string { return s + "\x1a" },
		"UTF-16LE":        func(s string) string { return inUTF16(s, binary.LittleEndian) },
		"UTF-16BE":        func(s string) string { return inUTF16(s, binary.BigEndian) },
		"UTF-16LE, a BOM": func(s string) string { return inUTF16("\ufeff"+s, binary.LittleEndian) },
		"UTF-16BE, a BOM": func(s string) string { return inUTF16("\ufeff"+s, binary.BigEndian) },
		"UTF-32LE, a BOM": func(s string) string { return inUTF32("\ufeff"+s, binary.LittleEndian) },
		"UTF-32BE":        func(s string) string { return inUTF32(s, binary.BigEndian) },
	}
	for name, save := range ways {
		t.Run(name, func(t *testing.T) {
			same(t, cleanOrder, read(t, save(cleanYAML)))
			same(t, cleanOrder, read(t, save(cleanJSON)))
		})
	}
}

func TestHoweverItIsWritten(t *testing.T) {
	for name, text := range map[string]string{
		"whole requests":     "timeout: 15m\nresources: [" + web + "]\n---\nresources: [" + data + "]",
		"a heading":          "timeout: 15m\n---\n" + web + "\n---\n- " + data,
		"empty documents":    "---\n---\n# nothing\n---\n" + cleanYAML + "...\n---\n",
		"joined, with BOMs":  "\ufefftimeout: 15m\r\nresources: [" + web + "]\r\n\ufeff---\r\n" + data,
		"options of one":     web + "\n---\n{timeout: 15m, kind: volume, name: data, spec: {size_gb: 10}}",
		"anchors set aside":  "x-data: &data " + data + "\ntimeout: 15m\nresources: [" + web + ", *data]",
		"kind after spec":    "timeout: 15m\nresources: [" + web + ", {spec: {size_gb: 10}, name: data, kind: volume}]",
		"nulls":              "timeout: 15m\naction:\nresources: [~, " + web + ", {kind: volume, name: data, labels: null, spec: {size_gb: 10, zone: }}]",
		"a directive":        "%YAML 1.2\n---\n" + cleanYAML,
		"on_failure keep":    "on_failure: keep\n" + cleanYAML,
		"JSON, escapes":      strings.Replace(cleanJSON, "🏔", `\ud83c\udfd4`, 1),
		"JSON, last comma":   strings.Replace(cleanJSON, "10}}", "10}},", 1),
		"JSON, a stray \\n":  strings.Replace(cleanJSON, `"size_gb"`, `"size_gb\n"`, 1),
		"JSON, a number":     strings.Replace(cleanJSON, `"22"`, `22`, 1),
		"JSON, in a row":     `{"timeout": "15m"}` + "\n" + strings.Replace(cleanJSON, `"timeout": "15m",`, "", 1),
		"read back from GET": strings.Replace(cleanJSON, `"name": "data"`, `"name": "data", "id": "1", "state": "ready", "objects": [{"key": "volume"}]`, 1),
	} {
		t.Run(name, func(t *testing.T) { same(t, cleanOrder, read(t, text)) })
	}
}

func TestScalarsAreReadAsTheirFieldsWant(t *testing.T) {
	got := read(t, `
kind: server
name: 007
labels: {country: no, build: 1e3, day: 2030-01-01, null: 0x1F, 1.10: 12:30, unset: ~}
spec: {image: 24.10, flavor: 010, network: true, public_ip: "Yes", boot_disk_gb: "010"}
---
{kind: network, name: net, spec: {routed: off}}
---
{kind: volume, name: data, spec: {size_gb: 10.0}}
`)
	same(t, intake.Order{Action: models.ActionApply, Items: []intake.Item{
		{
			Name:   "007",
			Labels: map[string]string{"country": "no", "build": "1e3", "day": "2030-01-01", "null": "0x1F", "1.10": "12:30"},
			Spec:   &spec.Server{Image: "24.10", Flavor: "010", Network: "true", PublicIP: true, BootDiskGB: 10},
		},
		{Name: "net", Spec: &spec.Network{Routed: new(false)}},
		{Name: "data", Spec: &spec.Volume{SizeGB: 10}},
	}}, got)
}

func TestMergeKeys(t *testing.T) {
	got := read(t, `
- {kind: server, name: a, spec: &a {flavor: small, zone: z1, volumes: [v]}}
- {kind: server, name: b, spec: &b {zone: z2, <<: *a, volumes: null}}
- {kind: server, name: c, spec: {<<: [{image: debian}, *b, *a]}}
`)
	same(t, []intake.Item{
		{Name: "a", Spec: &spec.Server{Flavor: "small", Zone: "z1", Volumes: []string{"v"}}},
		{Name: "b", Spec: &spec.Server{Flavor: "small", Zone: "z2"}},
		{Name: "c", Spec: &spec.Server{Flavor: "small", Zone: "z2", Image: "debian"}},
	}, got.Items)
	same(t, models.Faults(nil), got.Faults)
}

func TestDelete(t *testing.T) {
	same(t, intake.Order{Action: models.ActionDelete, Cascade: true, Items: []intake.Item{{Name: "a"}, {Name: "b"}}},
		read(t, "action: delete\ncascade: true\n---\nname: a\n---\nname: b"))
	same(t, intake.Order{Action: models.ActionDelete}, read(t, `{"action": "delete", "resources": []}`))
}

func TestReadOne(t *testing.T) {
	file, err := orderfile.ReadOne([]byte("kind: volume\nspec: {size_gb: 10}\nallow_replace: yes\ntimeout: 7d"), "data")
	if err != nil {
		t.Fatal(err)
	}
	same(t, intake.Order{
		Action: models.ActionApply, AllowReplace: true, Timeout: 7 * 24 * time.Hour, Items: cleanOrder.Items[1:],
	}, file.Order)
}

// A field of a type that the decoder lacks would otherwise show only when someone used it.
func TestEveryFieldOfEveryKindIsRead(t *testing.T) {
	for _, kind := range spec.Kinds() {
		want := spec.New(kind)
		populate(reflect.ValueOf(want).Elem())
		encoded, err := json.Marshal(map[string]any{"kind": kind, "name": "a", "spec": want})
		if err != nil {
			t.Fatal(err)
		}
		same(t, intake.Order{Action: models.ActionApply, Items: []intake.Item{{Name: "a", Spec: want}}}, read(t, string(encoded)))
	}
}

func populate(value reflect.Value) {
	switch value.Kind() {
	case reflect.Struct:
		for _, field := range value.Fields() {
			populate(field)
		}
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		populate(value.Elem())
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		populate(value.Index(0))
	case reflect.Map:
		entry := reflect.New(value.Type().Elem()).Elem()
		populate(entry)
		value.Set(reflect.MakeMap(value.Type()))
		value.SetMapIndex(reflect.ValueOf("key"), entry)
	case reflect.String:
		value.SetString("text")
	case reflect.Interface:
		value.Set(reflect.ValueOf(map[string]any{"list": []any{json.Number("1.10"), "2", true}}))
	case reflect.Bool:
		value.SetBool(true)
	default:
		value.Set(reflect.ValueOf(7).Convert(value.Type()))
	}
}

func readFile(data []byte) (*orderfile.File, error) {
	return orderfile.ReadAll([]orderfile.Source{{Data: data}}, orderfile.Imposed{})
}
