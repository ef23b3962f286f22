package api

import (
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// outputs are text, but for a pool's servers and their number.
type outputs map[string]any

// Schema implements huma.SchemaProvider.
func (outputs) Schema(huma.Registry) *huma.Schema {
	text := &huma.Schema{Type: huma.TypeString}
	return &huma.Schema{Type: huma.TypeObject, AdditionalProperties: text, Properties: map[string]*huma.Schema{
		"servers":  {Type: huma.TypeArray, Items: text, Description: "The names of a pool's servers"},
		"replicas": {Type: huma.TypeInteger, Description: "How many servers a pool is to have now, as its spec or autoscaling has it"},
	}}
}

func outputsOf(r *models.Resource) outputs {
	all := outputs{}
	for key, value := range r.Outputs {
		all[key] = value
	}
	if pool, ok := r.Spec.(*spec.Pool); ok {
		all["servers"] = append([]string{}, strings.Fields(strings.ReplaceAll(r.Outputs["servers"], ",", " "))...)
		all["replicas"] = pool.Size(r.Scale)
	}
	return all
}
