package blueprint

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

var (
	outputName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,62}$`)
	// A reference without its scope would pass for a shell's variable.
	scopeless = regexp.MustCompile(`^\$\{\s*([\w-]+)\s*\}$`)
	// The fields of a server and a pool that are kept from viewers.
	sealedField = regexp.MustCompile(`^resources\[\d+\]\.spec\.(server\.)?user_data$`)
)

func (r *reader) checkReferences() {
	used := map[string]bool{}
	for _, resource := range r.Resources {
		used[resource.when] = true
		r.checkNode(resource.body, resource.at, used)
	}
	for _, output := range r.Outputs {
		at := "outputs." + output.Name
		if !outputName.MatchString(output.Name) {
			r.Faults.Add(at, "must be named with lower-case letters, digits and _, starting with a letter")
		} else if output.text == "" {
			r.Faults.Add(at, "is empty")
		}
		r.checkText(output.text, at, true, used)
	}
	// Any other mistake may hide the use that is missing.
	sound := len(r.Faults) == 0
	for _, p := range r.Parameters {
		if !used[p.Name] && sound {
			r.Faults.Add("parameters.properties."+p.Name, "is not used: write ${parameters.%s} where it belongs", p.Name)
		}
	}
}

func (r *reader) checkNode(n *datafile.Node, at string, used map[string]bool) {
	for i, item := range n.Items {
		at := fmt.Sprintf("%s[%d]", at, i)
		r.Lines[at] = item.Line
		r.checkNode(item, at, used)
	}
	for _, f := range n.Fields {
		if r.Lines[at+"."+f.Key] = f.Line; referencePattern.MatchString(f.Key) {
			r.Faults.Add(at+"."+f.Key, "is a key, and only values are filled in")
		}
		r.checkNode(f.Value, at+"."+f.Key, used)
	}
	r.checkText(n.Text, at, false, used)
}

func (r *reader) checkText(text, at string, output bool, used map[string]bool) {
	if word := scopeless.FindStringSubmatch(text); word != nil {
		r.Faults.Add(at, "is not a reference; did you mean ${parameters.%s}?", word[1])
	}
	_, whole := wholeReference(text)
	for _, p := range split(text) {
		if p.scope == parametersScope {
			used[p.name] = true
		}
		if why := r.whyNot(p.reference, output, whole); why != "" {
			r.Faults.Add(at, "%v %s", p.reference, why)
		} else if p.scope == parametersScope && r.secret(p.name) && !sealedField.MatchString(at) {
			r.Faults.Add(at, "%v is writeOnly, and viewers see all of a resource but its user_data", p.reference)
		}
	}
}

func (r *reader) secret(name string) bool {
	parameter := r.Parameter(name)
	return parameter != nil && parameter.Secret
}

// whyNot says, as the rest of a sentence, why a reference cannot stand in an output or a resource.
func (r *reader) whyNot(ref reference, output, whole bool) string {
	parameter, resource := r.Parameter(ref.name), r.Resource(ref.name)
	switch ref.scope {
	case "":
	case environmentScope:
		if ref.name != "name" || ref.field != "" {
			return "is not known; there is only ${environment.name}"
		}
	case parametersScope:
		switch {
		case r.Faults.Covers("parameters"): // none is known
		case parameter == nil:
			return "is not a parameter" + infra.Suggest(ref.name, r.parameterNames())
		case ref.field != "":
			return "looks inside a parameter, which is only used whole"
		case output && parameter.Secret:
			return "is writeOnly, and viewers see outputs"
		case (output || !whole) && (parameter.Type == "array" || parameter.Type == "object"):
			return "is " + typeNames[parameter.Type] + ", which cannot be part of a text"
		}
	case resourcesScope:
		if resource == nil {
			return "is not one of the blueprint's resources" + infra.Suggest(ref.name, r.resourceNames())
		}
		switch known := append([]string{"name"}, spec.OutputsOf(resource.Kind)...); {
		case !output && ref.field != "name":
			return "is not known until that is made, so only an output may hold it: link resources by name"
		case !slices.Contains(known, ref.field) && spec.New(resource.Kind) != nil:
			return "is not an output of " + resource.Kind.WithArticle() + infra.Suggest(ref.field, known)
		}
	default:
		return "starts with none of parameters, resources and environment; to keep it as text, write $" + ref.String()
	}
	return ""
}
