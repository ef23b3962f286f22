package simcloud

import (
	"net/http"
	"regexp"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"
)

var keypairName = regexp.MustCompile(`^[A-Za-z0-9_ -]{1,255}$`)

// A keypair belongs to the user, so it is the same in every project.
type keypair struct {
	User, Name, PublicKey, Fingerprint string
	Created                            time.Time
}

func (k *keypair) key() string   { return keypairID(k.User, k.Name) }
func (k *keypair) terms() []term { return []term{{"user", k.User}} }

func keypairID(user, name string) string { return user + name }

// keypairOwner is the user whom a call names, or else the caller. Nova doesn't ask whether that user exists.
func keypairOwner(c *call, named, action string) (string, error) {
	if named == "" || named == c.token.User || c.minor < 10 {
		return c.token.User, nil
	}
	if !c.admin {
		return "", policyRefusal("os_compute_api:os-keypairs:" + action)
	}
	return named, nil
}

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
		User       string `json:"user_id"`
	}](c, "keypair")
	if err != nil {
		return nil, err
	}
	owner, err := keypairOwner(c, in.User, "create")
	if err != nil {
		return nil, err
	}
	if !keypairName.MatchString(in.Name) {
		return nil, badRequest("Keypair data is invalid: Keypair name contains unsafe characters")
	}
	if limit := s.limit(c.project, keyPairs); limit >= 0 && s.keypairs.count("user", owner) >= limit {
		return nil, forbidden("Quota exceeded, too many key pairs.")
	}
	public, _, options, _, err := ssh.ParseAuthorizedKey([]byte(in.PublicKey))
	if err != nil || len(options) > 0 {
		return nil, badRequest("Keypair data is invalid: failed to generate fingerprint")
	}
	if _, ok := s.keypairs.get(keypairID(owner, in.Name)); ok {
		return nil, conflict("Key pair '%s' already exists.", in.Name)
	}
	k := &keypair{User: owner, Name: in.Name, PublicKey: in.PublicKey, Fingerprint: ssh.FingerprintLegacyMD5(public), Created: s.now}
	s.keypairs.put(k)
	if c.minor < 2 {
		c.status = http.StatusOK
	}
	view := k.view(c)
	view["user_id"] = k.User
	return object{"keypair": view}, nil
}

func (s *state) listKeypairs(c *call) (any, error) {
	owner, err := keypairOwner(c, c.query.Get("user_id"), "index")
	if err != nil {
		return nil, err
	}
	marker := novaMarker(func(name string) (*keypair, bool) {
		return s.keypairs.get(keypairID(owner, strings.TrimPrefix(name, owner)))
	})
	return pager[*keypair]{size: maxPage, max: maxPage, order: byKey[*keypair], marker: marker}.
		answer(c, "keypairs", s.keypairs.where("user", owner), func(k *keypair) object { return object{"keypair": k.view(c)} })
}

func (s *state) showKeypair(c *call) (any, error) {
	k, err := s.keypair(c, "show")
	if err != nil {
		return nil, err
	}
	view := k.view(c)
	view["id"], view["user_id"], view["created_at"] = 1, k.User, stamp(k.Created, micros)
	view["updated_at"], view["deleted_at"], view["deleted"] = nil, nil, false
	return object{"keypair": view}, nil
}

func (s *state) deleteKeypair(c *call) (any, error) {
	k, err := s.keypair(c, "delete")
	if err != nil {
		return nil, err
	}
	s.keypairs.delete(k.key())
	if c.minor < 2 {
		c.status = http.StatusAccepted
	}
	return nil, nil
}

func (s *state) keypair(c *call, action string) (*keypair, error) {
	owner, err := keypairOwner(c, c.query.Get("user_id"), action)
	if err != nil {
		return nil, err
	}
	k, ok := s.keypairs.get(keypairID(owner, c.PathValue("name")))
	if !ok {
		return nil, notFound("Keypair %s not found for user %s", c.PathValue("name"), owner)
	}
	return k, nil
}
