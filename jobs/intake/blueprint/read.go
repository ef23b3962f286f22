package blueprint

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

const (
	maxResources = 50
	// The rest of a part's name is its environment's.
	maxResourceName = 20
)

// reader takes a file apart, and gathers its mistakes.
type reader struct {
	datafile.Decoder
	*Blueprint
	// muddled is set by a mistake in the parameters, which would make sound uses of them look wrong.
	muddled bool
}

// Read reads and checks a blueprint. An error is a *CheckError.
func Read(name string, source []byte) (*Blueprint, error) { return read(name, source, true) }

// Reopen reads a blueprint that Read has accepted before, perhaps in a release with fewer checks.
func Reopen(name string, source []byte) (*Blueprint, error) { return read(name, source, false) }

func read(name string, source []byte, check bool) (*Blueprint, error) {
	document, err := datafile.ParseOne(source)
	if err != nil {
		return nil, unreadable(name, err)
	}
	r := reader{Decoder: datafile.NewDecoder(), Blueprint: &Blueprint{Name: name, Source: source}}
	if err := spec.CheckName(name); err != nil {
		r.Faults.Add("the file's name", "%v", err)
	}
	if r.document(cmp.Or(document, &datafile.Node{Shape: datafile.Mapping})); check {
		r.check()
	}
	if len(r.Faults) > 0 {
		return nil, mistakesOf(name, r.Faults, r.Lines)
	}
	return r.Blueprint, nil
}

func (r *reader) document(n *datafile.Node) {
	var file struct {
		Title       string         `json:"title"`
		Description string         `json:"description"`
		Parameters  *datafile.Node `json:"parameters"`
		Plans       *datafile.Node `json:"plans"`
		Resources   *datafile.Node `json:"resources"`
		Outputs     *datafile.Node `json:"outputs"`
		Overrides   []string       `json:"overrides"`
		Bind        []string       `json:"bind"`
	}
	// As in a request, keys that start with x- are a place to keep anchors.
	n.Fields = slices.DeleteFunc(n.Fields, func(f datafile.Field) bool { return strings.HasPrefix(f.Key, "x-") })
	r.Fill(n, "", datafile.FieldsOf(&file))
	r.Title, r.Description, r.Overrides, r.Bind = oneLine(file.Title), oneLine(file.Description), file.Overrides, file.Bind
	before := len(r.Faults)
	r.readSchema(file.Parameters)
	r.muddled = len(r.Faults) > before
	r.each(file.Plans, "plans", r.readPlan)
	if len(r.Plans) == 0 {
		r.Plans = []Plan{{Name: "default", Title: "Default", Description: r.Description}}
	}
	if file.Resources != nil {
		file.Resources.Items = r.ItemsOf(file.Resources, "resources")
		for i, resource := range file.Resources.Items {
			r.readResource(resource, fmt.Sprintf("resources[%d]", i))
		}
	}
	r.each(file.Outputs, "outputs", func(f datafile.Field, at string) {
		output := Output{Name: f.Key}
		r.Decode(f.Value, at, reflect.ValueOf(&output.text).Elem())
		r.Outputs = append(r.Outputs, output)
	})
	// The order of the plans matters, since the first is the default.
	r.Version = spec.Hash([]any{
		r.Schema, r.Plans[0].Name, valueOf(file.Plans), valueOf(file.Resources), valueOf(file.Outputs), r.Overrides, r.Bind,
	})[:12]
}

func (r *reader) each(n *datafile.Node, at string, visit func(datafile.Field, string)) {
	if n != nil {
		r.EachField(n, at, visit)
	}
}

func (r *reader) readPlan(f datafile.Field, at string) {
	plan := Plan{Name: f.Key}
	if err := spec.CheckName(f.Key); err != nil {
		r.Faults.Add(at, "%v", err)
	}
	r.Decode(f.Value, at, reflect.ValueOf(&plan).Elem())
	plan.Title = cmp.Or(oneLine(plan.Title), plan.Name)
	plan.Description = cmp.Or(oneLine(plan.Description), plan.Title)
	plan.Defaults, plan.Fixed = coerceAll(plan.Defaults, r.schema), coerceAll(plan.Fixed, r.schema)
	r.Plans = append(r.Plans, plan)
}

func (r *reader) readResource(n *datafile.Node, at string) {
	var file struct {
		Name        string         `json:"name"`
		Kind        spec.Kind      `json:"kind"`
		When        string         `json:"when"`
		Identity    string         `json:"identity"`
		Description *datafile.Node `json:"description"`
		Labels      *datafile.Node `json:"labels"`
		Spec        *datafile.Node `json:"spec"`
	}
	r.Lines[at] = n.Line
	r.Fill(n, at, datafile.FieldsOf(&file))
	resource := Resource{Name: file.Name, Kind: file.Kind, Identity: file.Identity, at: at, body: &datafile.Node{Shape: datafile.Mapping, Line: n.Line}}
	for _, f := range n.Fields {
		if slices.Contains([]string{"description", "labels", "spec"}, f.Key) {
			resource.body.Fields = append(resource.body.Fields, f)
		}
	}
	switch err := spec.CheckName(file.Name); {
	case err != nil:
		r.Faults.Add(at+".name", "%v", err)
	case len(file.Name) > maxResourceName:
		r.Faults.Add(at+".name", "is %d characters long; the most is %d, as it is added to its environment's name", len(file.Name), maxResourceName)
	case r.Resource(file.Name) != nil:
		r.Faults.Add(at+".name", "%q is also the name of %s", file.Name, r.Resource(file.Name).at)
	}
	kinds := slices.DeleteFunc(namesOf(spec.Kinds(), func(k spec.Kind) string { return string(k) }), func(k string) bool { return k == string(spec.KindEnvironment) })
	switch {
	case file.Kind == "":
		r.Faults.Add(at+".kind", "is required")
	case file.Kind == spec.KindEnvironment:
		r.Faults.Add(at+".kind", "an environment cannot hold another")
		resource.Kind = ""
	case spec.New(file.Kind) == nil:
		r.Faults.Add(at+".kind", "is not a known kind%s", infra.Suggest(string(file.Kind), kinds))
	}
	if file.When != "" {
		ref, _ := wholeReference(file.When)
		if p := r.Parameter(ref.name); ref.scope == parametersScope && p != nil && p.Type == "boolean" {
			resource.when = ref.name
		} else if !r.muddled {
			r.Faults.Add(at+".when", "must be a boolean parameter, as in ${parameters.with_database}")
		}
	}
	r.Resources = append(r.Resources, resource)
}

// valueOf takes a node that may be nil. Its faults have been, or will be, found where it is used.
func valueOf(n *datafile.Node) any {
	if n == nil {
		return nil
	}
	d := datafile.NewDecoder()
	return d.Value(clone(n), "")
}

func clone(n *datafile.Node) *datafile.Node {
	twin := *n
	twin.Items, twin.Fields = nil, nil
	for _, item := range n.Items {
		twin.Items = append(twin.Items, clone(item))
	}
	for _, f := range n.Fields {
		twin.Fields = append(twin.Fields, datafile.Field{Key: f.Key, Line: f.Line, Value: clone(f.Value)})
	}
	return &twin
}

func oneLine(text string) string { return strings.Join(strings.Fields(datafile.Tidy(text)), " ") }
