package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/slipway-portal/slipway/models/spec"
)

// Outputs have an attribute to themselves, as some share a name with a field: zone, port, public_ip.
func outputsAttribute(kind spec.Kind) schema.Attribute {
	const doc = "What the cloud has given it. One that it does not have is null"
	names := spec.OutputsOf(kind)
	if len(names) == 0 {
		return schema.MapAttribute{ElementType: types.StringType, Computed: true, Description: doc}
	}
	outputs := map[string]attr.Type{}
	for _, name := range names {
		outputs[name] = types.StringType
	}
	if kind == spec.KindPool {
		outputs["servers"] = types.ListType{ElemType: types.StringType}
		outputs["replicas"] = types.Int64Type
	}
	return schema.ObjectAttribute{AttributeTypes: outputs, Computed: true, Description: doc}
}
