package simcloud

import (
	"net/http"
	"regexp"
	"time"

	"golang.org/x/crypto/ssh"
)

var keypairName = regexp.MustCompile(`^[A-Za-z0-9_ -]{1,255}$`)

// A keypair belongs to the user, so it is the same in every project.
type keypair struct {
	Name, PublicKey, Fingerprint string
	Created                      time.Time
}

func (k *keypair) key() string { return k.Name }

func (k *keypair) view(c *call) object {
	view := object{"name": k.Name, "public_key": k.PublicKey, "fingerprint": k.Fingerprint}
	if c.minor >= 2 {
		view["type"] = "ssh"
	}
	return view
}

func (s *state) createKeypair(c *call) (any, error) {
	in, err := decode[struct {
		Name, Type string
		PublicKey  string `json:"public_key"`
	}](c, "keypair")
	if err != nil {
		return nil, err
	}
	if !keypairName.MatchString(in.Name) {
		return nil, badRequest("Keypair data is invalid: Keypair name contains unsafe characters")
	}
	if limit := s.limit(c.project, keyPairs); limit >= 0 && len(s.keypairs.entries) >= limit {
		return nil, forbidden("Quota exceeded, too many key pairs.")
	}
	public, _, options, _, err := ssh.ParseAuthorizedKey([]byte(in.PublicKey))
	if err != nil || len(options) > 0 {
		return nil, badRequest("Keypair data is invalid: failed to generate fingerprint")
	}
	if _, ok := s.keypairs.get(in.Name); ok {
		return nil, conflict("Key pair '%s' already exists.", in.Name)
	}
	k := &keypair{Name: in.Name, PublicKey: in.PublicKey, Fingerprint: ssh.FingerprintLegacyMD5(public), Created: s.now}
	s.keypairs.put(k)
	if c.minor < 2 {
		c.status = http.StatusOK
	}
	view := k.view(c)
	view["user_id"] = demoUser.ID
	return object{"keypair": view}, nil
}

func (s *state) listKeypairs(c *call) (any, error) {
	return pager[*keypair]{size: maxPage, max: maxPage, order: byKey[*keypair], marker: novaMarker(s.keypairs.get)}.
		answer(c, "keypairs", s.keypairs.all(), func(k *keypair) object { return object{"keypair": k.view(c)} })
}

func (s *state) showKeypair(c *call) (any, error) {
	k, err := s.keypair(c)
	if err != nil {
		return nil, err
	}
	view := k.view(c)
	view["id"], view["user_id"], view["created_at"] = 1, demoUser.ID, stamp(k.Created, micros)
	view["updated_at"], view["deleted_at"], view["deleted"] = nil, nil, false
	return object{"keypair": view}, nil
}

func (s *state) deleteKeypair(c *call) (any, error) {
	k, err := s.keypair(c)
	if err != nil {
		return nil, err
	}
	s.keypairs.delete(k.Name)
	if c.minor < 2 {
		c.status = http.StatusAccepted
	}
	return nil, nil
}

func (s *state) keypair(c *call) (*keypair, error) {
	k, ok := s.keypairs.get(c.PathValue("name"))
	if !ok {
		return nil, notFound("Keypair %s not found for user %s", c.PathValue("name"), demoUser.ID)
	}
	return k, nil
}
