package blueprint_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake/blueprint"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestEachMistakeIsFoundAtItsLine(t *testing.T) {
	for _, c := range [][3]string{
		{"title: Lab", "titel: Lab", "1: title: is required\nlab:1: titel: is not a known field; did you mean \"title\"?"},
		{"  type: object\n", "", "3: parameters: must be a JSON Schema with `type: object`, and each parameter under `properties`"},
		{"required: [image]", "required: [image, imago]", `5: parameters.required[1]: is not a parameter; did you mean "image"?`},
		{"image: {type: string}", "image: {type: text}", "7: parameters.properties.image.type: must be one of array, boolean, integer, null, number, object, string, or be a list"},
		{"image: {type: string}", "image: {$ref: 'file:///image.json'}", "3: parameters: has a $ref or a $schema that leads outside the file, where nothing is read"},
		{"default: 5", "default: 0", "9: parameters.properties.gb.default: must be at least 1"},
		{"    description: ${parameters.note}\n", "", "8: parameters.properties.note: is not used: write ${parameters.note} where it belongs"},
		{"{gb: 2}", "{gb: two}", "14: plans.small.defaults.gb: must be a whole number"},
		{"{gb: 1}", "{gv: 1}", `15: plans.tiny.fixed.gv: is not a parameter; did you mean "gb"?`},
		{"kind: network", "kind: netwerk", `18: resources[0].kind: is not a known kind; did you mean "network"?`},
		{"kind: network", "kind: environment", "18: resources[0].kind: an environment cannot hold another"},
		{"10.0.0.0/24", "10.0.0.1/24", "19: resources[0].spec.cidr: 10.0.0.1/24 is an address inside a range; did you mean 10.0.0.0/24?"},
		{"{cidr: 10.0.0.0/24}", "{cidr: ${parameters.note}}", "19: the file: is not valid YAML: did not find expected ',' or '}'; between { } or [ ], put a ${reference} in quotes"},
		{"when: ${parameters.disk}", "when: ${parameters.gb}", "22: resources[1].when: must be a boolean parameter, as in ${parameters.with_database}"},
		{"size_gb: ${parameters.gb}", "size_gb: ${parameters.gv}", `24: resources[1].spec.size_gb: ${parameters.gv} is not a parameter; did you mean "gb"?`},
		{"size_gb: ${parameters.gb}", "size_gb: ${gb}", "24: resources[1].spec.size_gb: is not a reference; did you mean ${parameters.gb}?"},
		{"flavor:", "flavour:", "28: resources[2].spec.flavor: is required\nlab:29: resources[2].spec.flavour: is not a known field; did you mean \"flavor\"?"},
		{"  required: [image]\n", "\n", "30: resources[2].spec.image: is required (the parameter image may be left out: require it, or give it a default)"},
		{"network: net", "network: nett", `31: resources[2].spec.network: the blueprint has no resource "nett"; did you mean "net"?`},
		{"volumes: [data]", "volumes: [net]", "33: resources[2].spec.volumes[0]: net is a network, not a volume"},
		{"kind: network\n", "kind: network\n    when: ${parameters.disk}\n", "32: resources[2].spec.network: is required (when disk is false)"},
		{"${HOME}", "${resources.net.network_id}", "34: resources[2].spec.user_data: ${resources.net.network_id} is not known until that is made, so only an output may hold it: link resources by name"},
		{"${HOME}", "${parameters.groups}", "34: resources[2].spec.user_data: ${parameters.groups} is a list, which cannot be part of a text"},
		{"${HOME}", "${user.home}", "34: resources[2].spec.user_data: ${user.home} starts with none of parameters, resources and environment; to keep it as text, write $${user.home}"},
		{"private_ip", "privat_ip", `36: outputs.ssh: ${resources.vm.privat_ip} is not an output of a server; did you mean "private_ip"?`},
		{"ssh ${", "${parameters.token} ${", "36: outputs.ssh: ${parameters.token} is writeOnly, and viewers see outputs"},
		{"resources.data.", "resources.date.", `37: outputs.volume: ${resources.date.volume_id} is not one of the blueprint's resources; did you mean "data"?`},
		{"vm.zone", "vm.zon", `38: overrides[0]: vm has no field "zon"; did you mean "zone"?`},
		{"overrides:", "bind: [vm]\noverrides:", "38: bind[0]: vm is a server, not an identity or a database or a bucket"},
	} {
		t.Run(c[1], func(t *testing.T) {
			_, err := blueprint.Read("lab", []byte(strings.Replace(sound, c[0], c[1], 1)))
			if err == nil {
				t.Fatal("it passed")
			}
			same(t, "lab:"+c[2], err.Error())
		})
	}
}

func TestTheBuiltInBlueprintsPassTheCheck(t *testing.T) {
	same(t, 4, len(blueprint.Builtin()))
	for name, b := range blueprint.Builtin() {
		if _, err := blueprint.Read(name, b.Source); err != nil {
			t.Error(err)
		}
	}
}

func TestTheVersionFollowsOnlyWhatIsMade(t *testing.T) {
	version := func(source string) string {
		b, err := blueprint.Read("lab", []byte(source))
		if err != nil {
			t.Fatal(err)
		}
		return b.Version
	}
	resaved := "\ufeff# Mine\r\n" + strings.NewReplacer("\n", "\r\n", "title: Lab", "title: Laboratory", "m1.small", `"m1.small"`).Replace(sound)
	same(t, version(sound), version(resaved))
	for _, edit := range [][2]string{{"m1.small", "m1.large"}, {"default: 5", "default: 6"}, {"{gb: 2}", "{gb: 3}"}, {"ssh: ", "login: "}, {", net.dns", ""}} {
		if version(strings.Replace(sound, edit[0], edit[1], 1)) == version(sound) {
			t.Errorf("%q in place of %q leaves the version as it is", edit[1], edit[0])
		}
	}
}

func TestAFolderAddsToTheCatalog(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for name, text := range map[string]string{"lab.yml": sound, "bucket.yaml": sound, ".#lab.yaml": "{", "lab.yaml~": "{", "README.md": "{"} {
		write(name, text)
	}
	catalog, err := blueprint.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	same(t, []any{5, "Lab", "Bucket"}, []any{len(catalog), catalog["bucket"].Title, blueprint.Builtin()["bucket"].Title})
	write("My Lab.yaml", sound)
	if _, err := blueprint.Load(dir); err == nil || !strings.Contains(err.Error(), `My Lab.yaml:1: the file's name: "My Lab" is not a valid name`) {
		t.Errorf("got %v", err)
	}
}

// Whatever passes the check can be rendered, and nothing else makes the check panic.
func FuzzRead(f *testing.F) {
	for _, source := range []string{sound, "", "resources: [{}]", "parameters: []\nplans: x\nresources: {a: b}\noutputs: [1]"} {
		f.Add(source)
	}
	for _, b := range blueprint.Builtin() {
		f.Add(string(b.Source))
	}
	f.Fuzz(func(t *testing.T, source string) {
		b, err := blueprint.Read("lab", []byte(source))
		if err != nil {
			return
		}
		faults := 0
		if r := b.Render("my", &spec.Environment{}, func(string, string, ...any) { faults++ }); (r == nil) != (faults > 0) {
			t.Errorf("%d faults, and the rendering %v", faults, r)
		}
	})
}
