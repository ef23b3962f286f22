package models

import "github.com/slipway-portal/slipway/models/spec"

// DriftOf says how objects have drifted, in a sentence for each that has. It is never nil.
func DriftOf(objects []*Object) []string {
	sentences := []string{}
	for _, object := range objects {
		if drift := object.Drift(); drift != "" {
			sentences = append(sentences, drift)
		}
	}
	return sentences
}

// DriftOfParts says, by the ID of each degraded environment among the resources, what is wrong with its parts.
func (r Reader) DriftOfParts(resources ...*Resource) (map[string][]string, error) {
	var ids []string
	for _, resource := range resources {
		if resource.Kind == spec.KindEnvironment && resource.State == ResourceDegraded {
			ids = append(ids, resource.ID)
		}
	}
	parts, err := r.Children(ids...)
	if err != nil {
		return nil, err
	}
	drift := map[string][]string{}
	for _, part := range parts {
		var sentences []string
		switch {
		case part.Part == "":
		case part.Failure != nil:
			sentences = []string{part.Name + " has failed: " + part.Failure.Message}
		case part.State == ResourceDegraded:
			objects, err := r.Objects(part.ID)
			if err != nil {
				return nil, err
			}
			if sentences = DriftOf(objects); len(sentences) == 0 {
				sentences = []string{part.Name + " is not as its spec says."}
			}
		}
		drift[part.ParentID] = append(drift[part.ParentID], sentences...)
	}
	return drift, nil
}
