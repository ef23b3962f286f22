package provider

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/client/terraform/form"
	"github.com/slipway-portal/slipway/models/spec"
)

// managed is the resource type of one kind.
type managed struct {
	// session is nil until the provider is configured, as it never is for a validation.
	*session
	kind spec.Kind
	form *form.Form
}

var (
	_ resource.ResourceWithConfigure      = (*managed)(nil)
	_ resource.ResourceWithValidateConfig = (*managed)(nil)
	_ resource.ResourceWithModifyPlan     = (*managed)(nil)
	_ resource.ResourceWithImportState    = (*managed)(nil)
)

// places are the attributes that say where a resource is. It cannot move.
var places = []string{"cloud", "region", "identity"}

func (m *managed) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + string(m.kind)
}

func (m *managed) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	m.session, _ = req.ProviderData.(*session)
}

func (m *managed) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attributes := map[string]schema.Attribute{
		"name":     schema.StringAttribute{Required: true, Description: "A DNS label, unique in the team. Other resources refer to it by this"},
		"cloud":    schema.StringAttribute{Optional: true, Computed: true, Description: "Unless set: that of what it names, else the default"},
		"region":   schema.StringAttribute{Optional: true, Computed: true, Description: "Unless set: that of what it names, else the default"},
		"identity": schema.StringAttribute{Optional: true, Computed: true, Description: "The identity whose project it is in. Unless set: that of what it names, else the team's"},

		"expires_at": schema.StringAttribute{Optional: true, Description: "When its lease ends: a time, a date, a duration from the apply that sets it, or never. Unless set, the team's default"},
		"locked":     schema.BoolAttribute{Optional: true, Description: "Keeps it from deletion, replacement and expiry"},

		"allow_replace": schema.BoolAttribute{Optional: true, Description: "Lets an update or a repair destroy data or an address"},
		"on_failure":    schema.StringAttribute{Optional: true, Description: "keep unless set; rollback undoes a create or an update that fails"},

		"id":      schema.StringAttribute{Computed: true, Description: "Slipway's ID, which a later resource of the same name does not share"},
		"team":    schema.StringAttribute{Computed: true, Description: "The team that owns it"},
		"state":   schema.StringAttribute{Computed: true, Description: "Such as ready, deferred, degraded or failed"},
		"outputs": outputsAttribute(m.kind),
	}
	if traitsOf[m.kind].credentials {
		attributes["credentials"] = schema.MapAttribute{
			ElementType: types.StringType, Computed: true, Sensitive: true, Description: "Its newest credential, or null while it has none",
		}
	}
	if traitsOf[m.kind].upgrades {
		attributes["upgrade"] = schema.StringAttribute{Computed: true, Description: "The catalog's newer version, if it has one"}
	}
	for name := range m.form.Attributes {
		if attributes[name] != nil {
			resp.Diagnostics.AddError("A field has a name that is taken", fmt.Sprintf("The spec of %s has a field %q.", m.kind.WithArticle(), name))
		}
	}
	maps.Copy(attributes, m.form.Attributes)
	resp.Schema = schema.Schema{
		Description: "Manages " + m.kind.WithArticle() + ".",
		Attributes:  attributes,
		Blocks:      map[string]schema.Block{"timeouts": timeouts.Block(ctx, timeouts.Opts{Create: true, Update: true, Delete: true})},
	}
}

func (m *managed) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	config := form.ValuesOf(req.Config.Raw)
	report := func(field, format string, args ...any) {
		at := m.form.Path(field)
		if _, common := config[field]; common {
			at = path.Root(field)
		}
		resp.Diagnostics.AddAttributeError(at, "Invalid "+m.noun(), field+": "+fmt.Sprintf(format, args...))
	}
	m.form.Check(config, report)
	if text, given := form.Plain(config["expires_at"]).(string); given {
		if _, err := spec.ParseExpiry(text); err != nil {
			report("expires_at", "%v", err)
		}
	}
	for _, name := range append([]string{"name", "on_failure"}, places...) {
		switch text, given := form.Plain(config[name]).(string); {
		case !given:
		case name == "on_failure" && text != "keep" && text != "rollback":
			report(name, "%q is neither keep nor rollback", text)
		case name == "name" || name == "identity":
			if err := spec.CheckName(text); err != nil {
				report(name, "%v", err)
			}
		case text == "" || text != strings.TrimSpace(text):
			report(name, "must be a name with no space around it; leave it out for the default")
		}
	}
}

func (m *managed) noun() string { return strings.ReplaceAll(string(m.kind), "_", " ") }

// define returns the resource that a configuration asks for.
func (m *managed) define(config form.Values) client.Definition {
	definition := m.form.Define(config)
	definition.Name = config.Text("name")
	definition.Cloud, definition.Region, definition.Identity = config.Text("cloud"), config.Text("region"), config.Text("identity")
	defineLease(&definition, config, nil)
	return definition
}

// optionsOf returns how a change is to be made. The operation is "create", "update" or "delete".
func optionsOf(values form.Values, operation string) client.Options {
	// The block has been validated, and a timeout that is not set leaves the choice to the portal.
	timeout, _ := spec.ParseDuration(form.ValuesOf(values["timeouts"]).Text(operation))
	if operation == "delete" {
		return client.Options{Timeout: timeout}
	}
	return client.Options{Timeout: timeout, AllowReplace: form.Plain(values["allow_replace"]) == true, OnFailure: values.Text("on_failure")}
}
