package api

import (
	"context"
	"net/http"
	"reflect"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/slipway-portal/slipway/jobs/intake/authfile"
	"github.com/slipway-portal/slipway/models"
)

func (a *api) credentialRoutes() {
	const path = "/teams/{team}/resources/{name}/credentials"
	register(a, route{
		id: "get-credentials", summary: "Read a resource's newest credential; each read is an event",
		method: http.MethodGet, path: path, gate: gate{team: models.Member},
	}, a.getCredentials)

	document, file := a.huma.OpenAPI(), &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString}}
	document.Paths[path].Get.Responses["200"].Content = map[string]*huma.MediaType{
		jsonType: {Schema: document.Components.Schemas.Schema(reflect.TypeFor[credentialsView](), true, "")},
		yamlType: file, "text/plain": file,
	}
}

// credentialsView only describes the answer, whose fields are the kind's. A credential has those of what it is for.
type credentialsView struct {
	Serial    int       `json:"serial" doc:"Rises with each rotation"`
	IssuedAt  time.Time `json:"issued_at"`
	AuthURL   string    `json:"auth_url,omitempty" doc:"This and the next six are an identity's"`
	AuthType  string    `json:"auth_type,omitempty" example:"v3applicationcredential"`
	Region    string    `json:"region_name,omitempty"`
	ProjectID string    `json:"project_id,omitempty" doc:"Do not send it when signing in: the credential has its project"`
	UserID    string    `json:"user_id,omitempty"`
	ID        string    `json:"application_credential_id,omitempty"`
	Secret    string    `json:"application_credential_secret,omitempty"`

	URL          string `json:"url,omitempty" doc:"This and the next three are a bucket's"`
	Container    string `json:"container,omitempty"`
	BucketRegion string `json:"region,omitempty"`
	TempURLKey   string `json:"temp_url_key,omitempty"`

	Host     string `json:"host,omitempty" doc:"This and the rest are a database's"`
	Port     string `json:"port,omitempty"`
	Database string `json:"database,omitempty"`
	User     string `json:"user,omitempty"`
	Password string `json:"password,omitempty"`
}

type credentialsParams struct {
	Name   string `path:"name"`
	Format string `query:"format" doc:"clouds.yaml or openrc, for a file in place of JSON"`
}

type credentialsAnswer struct {
	CacheControl string `header:"Cache-Control" doc:"no-store"`
	ContentType  string `header:"Content-Type"`
	Disposition  string `header:"Content-Disposition" doc:"With a format, the name of the file"`
	Body         any
}

func (a *api) getCredentials(ctx context.Context, c *call, in *credentialsParams) (*credentialsAnswer, error) {
	handout, err := a.Intake.Credentials(ctx, c.actor, c.team.Name, in.Name, authfile.Format(in.Format))
	if err != nil {
		return nil, err
	}
	if file := handout.File; file != nil {
		return &credentialsAnswer{"no-store", file.ContentType, file.Disposition(), file.Content}, nil
	}
	body := map[string]any{"serial": handout.Serial, "issued_at": handout.IssuedAt.UTC()}
	for key, value := range handout.Fields {
		body[key] = value
	}
	return &credentialsAnswer{CacheControl: "no-store", ContentType: jsonType, Body: body}, nil
}
