package simcloud

import (
	"cmp"
	"net/http"

	"github.com/google/uuid"
)

// A catalogService is an entry of the catalog. Neither its type nor its name is unique.
type catalogService struct {
	ID, Name, Type, Description string
	Disabled                    bool
}

func (v *catalogService) key() string { return v.ID }

func (v *catalogService) view(c *call) object {
	return described(v.Description, object{
		"id": v.ID, "name": v.Name, "type": v.Type, "enabled": !v.Disabled, "links": keystoneLinks(c, "/services/"+v.ID),
	})
}

// saveCatalogService creates or updates.
func (s *state) saveCatalogService(c *call) (any, error) {
	const maxLength = 255
	v := catalogService{ID: hexID(uuid.NewString())}
	if c.Method == http.MethodPatch {
		old, err := catalogEntry(c, "service", s.allServices(), s.catalogServices)
		if err != nil {
			return nil, err
		}
		v = *old
	}
	in, err := decode[struct {
		Name, Type, Description optional[string]
		Enabled                 *bool
	}](c, "service")
	in.Name.assign(&v.Name)
	in.Type.assign(&v.Type)
	in.Description.assign(&v.Description)
	v.Disabled = !orDefault(in.Enabled, !v.Disabled)
	if in.Name.given {
		err = cmp.Or(err, checkKeystoneName(v.Name, maxLength))
	}
	if v.Type == "" || len(v.Type) > maxLength {
		err = cmp.Or[error](err, badRequest("'type' is a required property, of at most %d characters", maxLength))
	}
	if err != nil {
		return nil, err
	}
	s.catalogServices.put(&v)
	return object{"service": v.view(c)}, nil
}

func (s *state) listCatalogServices(c *call) (any, error) {
	return keystoneList(c, "services", mapped(s.allServices(), func(v *catalogService) object { return v.view(c) }), "type", "name"), nil
}

func (s *state) showCatalogService(c *call) (any, error) {
	v, err := catalogEntry(c, "service", s.allServices(), s.catalogServices)
	if err != nil {
		return nil, err
	}
	return object{"service": v.view(c)}, nil
}

func (s *state) deleteCatalogService(c *call) (any, error) {
	v, err := catalogEntry(c, "service", s.allServices(), s.catalogServices)
	if err == nil {
		s.endpoints.deleteWhere("service", v.ID)
		s.catalogServices.delete(v.ID)
	}
	return nil, err
}
