package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/web/auditfile"
)

func (a *api) auditRoutes() {
	const export = "/admin/audit/export"
	register(a, route{
		id: "list-audit", summary: "List who did what, when and from where, newest first",
		method: http.MethodGet, path: "/admin/audit", gate: gate{admin: true},
	}, a.listAudit)
	register(a, route{
		id: "export-audit", summary: "Download all of the audit log that the filters select",
		method: http.MethodGet, path: export, gate: gate{admin: true},
	}, a.exportAudit)
	text := &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString}}
	a.huma.OpenAPI().Paths[export].Get.Responses["200"].Content = map[string]*huma.MediaType{auditfile.Types["csv"]: text, auditfile.Types["jsonl"]: text}
}

type auditQuery struct {
	models.AuditFilter
	Paging
}

func (a *api) listAudit(ctx context.Context, c *call, in *auditQuery) (*answer[list[auditfile.AuditEntry]], error) {
	page, err := a.Store.Read(ctx).Audit(c.actor, in.AuditFilter, models.Paging(in.Paging))
	return listOf(page, auditfile.View), err
}

type auditExportQuery struct {
	models.AuditFilter
	Format string `query:"format" enum:"csv,jsonl" default:"csv"`
}

func (a *api) exportAudit(ctx context.Context, c *call, in *auditExportQuery) (*huma.StreamResponse, error) {
	export, err := auditfile.Begin(ctx, a.Store, c.actor, in.AuditFilter, in.Format)
	if err != nil {
		return nil, err
	}
	return &huma.StreamResponse{Body: func(ctx huma.Context) { export.Serve(humagin.Unwrap(ctx).Writer) }}, nil
}
