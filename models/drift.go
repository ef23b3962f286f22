package models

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
