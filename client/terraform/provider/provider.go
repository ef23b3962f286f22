// Package provider has a Terraform resource for each of Slipway's kinds. One type serves them all.
package provider

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/client/terraform/form"
	"github.com/slipway-portal/slipway/client/terraform/journal"
	"github.com/slipway-portal/slipway/models/spec"
)

// Address is the provider's source. It is installed from a folder, and no registry has it.
const Address = "terraform.local/slipway/slipway"

// session is what the resources of one provider block share during one plan or one apply.
type session struct {
	portal  *client.Client
	team    client.Team
	journal journal.Journal
	pending pending
	// claimed has the names that this apply has begun to create.
	claimed sync.Map
}

type slipway struct{}

// New returns the provider.
func New() provider.Provider { return slipway{} }

func (slipway) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "slipway"
}

func (slipway) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"url":   schema.StringAttribute{Optional: true, Description: "Where people reach the portal; SLIPWAY_URL unless set"},
		"token": schema.StringAttribute{Optional: true, Sensitive: true, Description: "A member's token; SLIPWAY_TOKEN unless set"},
		"team":  schema.StringAttribute{Optional: true, Description: "The team that owns the resources; SLIPWAY_TEAM unless set, or else the token's only team"},
	}
}

func (slipway) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	config := form.ValuesOf(req.Config.Raw)
	setting := func(name string, required bool) string {
		variable := "SLIPWAY_" + strings.ToUpper(name)
		value := strings.TrimSpace(cmp.Or(config.Text(name), os.Getenv(variable)))
		if !config[name].IsKnown() {
			resp.Diagnostics.AddAttributeError(path.Root(name), "The "+name+" is not known yet", "Apply what it comes from first, with -target.")
		} else if value == "" && required {
			resp.Diagnostics.AddAttributeError(path.Root(name), "The "+name+" is missing", "Set "+name+" in the provider block, or "+variable+".")
		}
		return value
	}
	url, token, team := setting("url", true), setting("token", true), setting("team", false)
	if resp.Diagnostics.HasError() {
		return
	}
	logged := context.WithoutCancel(ctx)
	portal, err := client.New(client.Config{
		URL: url, Token: token, UserAgent: "terraform-provider-slipway",
		OnRetry: func(cause error, pause time.Duration) {
			tflog.Warn(logged, "Calling the portal again", map[string]any{"cause": cause.Error(), "after": pause.String()})
		},
	})
	if err == nil && team == "" {
		team, err = onlyTeam(ctx, portal)
	}
	if err != nil {
		resp.Diagnostics.AddError("Cannot use the portal", err.Error())
		return
	}
	resp.ResourceData = &session{portal: portal, team: portal.Team(team), journal: journal.Open(portal.URL(), team)}
}

func onlyTeam(ctx context.Context, portal *client.Client) (string, error) {
	teams, err := client.Collect(portal.Teams(ctx))
	if err != nil {
		return "", err
	}
	if len(teams) != 1 {
		return "", fmt.Errorf("the token can see %d teams: set team in the provider block, or SLIPWAY_TEAM", len(teams))
	}
	return teams[0].Team, nil
}

func (slipway) Resources(context.Context) (resources []func() resource.Resource) {
	for _, kind := range spec.Kinds() {
		fields := form.Of(kind)
		resources = append(resources, func() resource.Resource { return &managed{kind: kind, form: fields} })
	}
	return resources
}

func (slipway) DataSources(context.Context) []func() datasource.DataSource { return nil }
