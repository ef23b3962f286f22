package web

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// editor is the page that makes or edits a resource of any kind.
type editor struct {
	*form
	*surroundings
	recipe
	kind spec.Kind
	// stored is nil for a new resource.
	stored *models.Resource
	// model is what a new one is made like, on the form's first showing.
	model *models.Resource
	// route is where the form is sent.
	route string
	// locations is where a new one can go.
	locations []option
	// savedKeys are the person's SSH keys, the last used first.
	savedKeys []*models.SSHKey
	// suggested is set while the name is still Slipway's own idea.
	suggested bool
	// focus names the field to put the cursor in.
	focus string

	// plan is nil while the form has faults.
	plan *intake.Plan
	// growth is what the plan adds, and code is the order that it is for.
	growth intake.Growth
	code   asCode
	// outlines says in a few words, by name, what each resource of the form is.
	outlines map[string]string
	// losses is what the plan destroys, which has to be confirmed.
	losses []string
	// submitted tells a refusal from a preview.
	submitted bool
	// unseen is set if the form holds defaults that the person has yet to see.
	unseen bool
}

// editResource shows the form, previews it or submits it.
func (s *site) editResource(v *visit) error {
	if v.Param("kind") == string(spec.KindEnvironment) && v.Query("blueprint") == "" {
		return v.redirect(catalogRoute(v.team.Name))
	}
	e, err := openEditor(v, s.Intake, false)
	if err != nil {
		return err
	}
	return s.runEditor(v, e)
}

// upgradeEnvironment is an edit with the catalog's version of the blueprint.
func (s *site) upgradeEnvironment(v *visit) error {
	e, err := openEditor(v, s.Intake, true)
	if err != nil {
		return err
	}
	if !e.upgrading() {
		return v.redirect(resourceRoute(v.team.Name, e.name()))
	}
	return s.runEditor(v, e)
}

func (s *site) runEditor(v *visit, e *editor) error {
	d, err := e.draft()
	if err != nil {
		return err
	}
	if e.submitted {
		request, err := s.submitDraft(v, e, d)
		if err == nil {
			s.noteKeys(v, e, d)
			return v.redirect(requestRoute(request.ID))
		}
		if !e.refuse(d.locate(err)) {
			return err
		}
	}
	if err := s.planDraft(v, e, d); err != nil {
		return err
	}
	status := http.StatusOK
	if e.submitted {
		status = e.status()
	}
	if v.place = teamRoute(v.team.Name, "resources"); e.stored == nil && e.blueprint != nil {
		v.place = catalogRoute(v.team.Name)
	}
	return v.show(status, e.title(), editorPage(e))
}

func openEditor(v *visit, in *intake.Intake, upgrade bool) (e *editor, err error) {
	e = &editor{form: newForm(nil), kind: spec.Kind(v.Param("kind")), route: v.Request.URL.Path}
	if name := v.Param("name"); name != "" {
		if e.stored, err = v.db.Resource(v.team.ID, name); err != nil {
			return nil, err
		}
		if e.kind = e.stored.Kind; e.stored.Parent != "" {
			return nil, intake.OwnedByParent(e.stored)
		}
	}
	if kindForms[e.kind] == nil {
		return nil, models.Errorf(models.CodeNotFound, "There is no kind of resource called %q.", infra.Clip(string(e.kind)))
	}
	if e.kind == spec.KindEnvironment {
		if err := e.chooseBlueprint(v, in, upgrade); err != nil {
			return nil, err
		}
	}
	posted := v.Request.Method == http.MethodPost
	if posted {
		if e.form, err = v.posted(); err != nil {
			return nil, err
		}
		e.submitted = e.Get("intent") == "" && !e.finding()
	} else if err := e.chooseModel(v); err != nil {
		return nil, err
	}
	e.locations = locationsWith(kindForms[e.kind].service(), v.clouds, v.team.Allowed)
	if err := e.followOrigin(v); err != nil {
		return nil, err
	}
	project, err := e.chooseProject(v)
	if err != nil {
		return nil, err
	}
	if e.kind == spec.KindCredential && !posted {
		e.Set("for", v.Query("for"))
	}
	if err := e.lookAround(v, project, in.Policy()); err != nil {
		return nil, err
	}
	if e.savedKeys, err = v.db.SSHKeys(v.actor.ID); err != nil {
		return nil, err
	}
	if !posted {
		return e, e.start()
	}
	if e.stored == nil && e.Has("basis") && e.Get("basis") != e.basis() {
		e.rebase()
	}
	return e, nil
}

// lookAround reads what the form offers. However much the team has, that includes what the resource or its
// model names, and what an earlier form made on the way.
func (e *editor) lookAround(v *visit, project string, policy spec.Policy) (err error) {
	named := append(e.presetImages(), project, usualNetworkName, usualGroupName)
	if r := cmp.Or(e.stored, e.model); r != nil {
		named = append(named, namedBy(r.Spec)...)
	}
	lists := append([]*pickList{projectList}, formLists[e.kind]...)
	if e.surroundings, err = survey(v, e.where(), project, policy, lists, e.form, named...); err != nil {
		return err
	}
	switch {
	case e.stored == nil:
		return e.loadAtPortal()
	case e.kind == spec.KindServer:
		return e.loadHolders(e.stored)
	default:
		return nil
	}
}

// start fills the form for its first showing.
func (e *editor) start() error {
	e.Set("key", rand.Text())
	like := strings.ReplaceAll(string(e.kind), "_", "-")
	if e.blueprint != nil {
		like = e.blueprint.Name
		e.Set("version", e.blueprint.Version)
	}
	if e.stored != nil {
		e.Set("etag", e.stored.ETag())
		e.Set("description", e.stored.Description)
		e.setLabels(e.stored.Labels)
		kindForms[e.kind].fill(e)
		return nil
	}
	if e.suggested = true; e.model != nil {
		return e.imitate()
	}
	kindForms[e.kind].suggest(e)
	name, err := e.freeName(e.or("name", like+"-1"), nil)
	e.Set("name", name)
	return err
}

func (e *editor) where() string {
	switch {
	case e.stored != nil:
		return location(e.stored.Cloud, e.stored.Region)
	case len(e.locations) > 0:
		return e.or("location", e.locations[0].value)
	default:
		return e.Get("location")
	}
}

func (e *editor) name() string {
	if e.stored != nil {
		return e.stored.Name
	}
	return e.stem(strings.TrimSpace(e.Get("name")))
}

// or returns a field's value, or what stands for it when it is empty.
func (e *editor) or(name, otherwise string) string {
	return cmp.Or(strings.TrimSpace(e.Get(name)), otherwise)
}

// storedSpec returns a copy of the spec that is being edited, which is empty for a new resource.
func storedSpec[S any](e *editor) (s S) {
	if e.stored != nil {
		if stored, ok := any(e.stored.Spec).(*S); ok {
			s = *stored
		} else if pool, ok := e.stored.Spec.(*spec.Pool); ok {
			s, _ = any(pool.Server).(S) // so that the server's form serves a pool too
		}
	}
	return s
}
