package server

import "net/url"

// An accessRule says who may use a route, and gives a request that it takes. newCast lists the
// placeholders.
type accessRule struct {
	least       level
	query, body string
	// invited is set where the request holds the secret of a link, which shows whom or what it is for.
	invited bool
	// idle is set where a request that is not a GET changes nothing.
	idle bool
	// stirs is set where a request writes only to ask for a chore, and only if that is due.
	stirs bool
	// audited is set where a GET is recorded.
	audited bool
}

const spareKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f"

const serverForm = "flavor=m1.small&image=debian-12&network=secret-network&user_data=" + userData

var accessRules = map[string]accessRule{
	"GET /healthz":             {least: anyone},
	"GET /readyz":              {least: anyone},
	"GET /static/*file":        {least: anyone},
	"GET /openapi.json":        {least: anyone},
	"GET /api/v1/openapi.json": {least: anyone},
	"GET /api/v1/status/:key":  {least: anyone},
	"GET /sign-in":             {least: anyone},
	"POST /sign-in":            {least: anyone, body: "name=regular&password=" + castPassword},
	"GET /sign-in/link":        {least: anyone, query: "?key=$LINK", invited: true},
	"POST /sign-in/link":       {least: anyone, body: "key=$LINK"},
	"POST /sign-out":           {least: anyone, idle: true},
	"GET /invitation":          {least: anyone, query: "?key=$INVITATION", invited: true},
	"POST /invitation":         {least: anyone, body: "key=$INVITATION&name=newcomer&password=" + castPassword, invited: true},

	// These lead to the sign-in page while their provider is off.
	"GET /sign-in/keystone":      {least: anyone},
	"POST /sign-in/keystone":     {least: anyone, idle: true},
	"GET /sign-in/oidc":          {least: anyone},
	"GET /sign-in/oidc/callback": {least: anyone},

	"GET /account/sign-ins/end":                         {least: outsider},
	"POST /account/sign-ins/end":                        {least: outsider, idle: true},
	"GET /admin/people/:user":                           {least: admin},
	"POST /admin/people/:user":                          {least: admin, query: "?intent=disable"},
	"GET /api/v1/admin/users":                           {least: admin},
	"PATCH /api/v1/admin/users/:user":                   {least: admin, body: `{"disabled": true}`},
	"GET /api/v1/admin/users/:user/tokens":              {least: admin},
	"GET /api/v1/teams/:team/links":                     {least: owner},
	"POST /api/v1/teams/:team/links":                    {least: admin, body: `{"group": "staff", "role": "owner"}`},
	"DELETE /api/v1/teams/:team/links/:id":              {least: admin},
	"POST /api/v1/teams/:team/tokens/:id/adopt":         {least: owner},
	"POST /teams/:team/settings/tokens/:token/adopt":    {least: owner},
	"POST /teams/:team/settings/links":                  {least: admin, body: "project=demo&role=member"},
	"POST /teams/:team/settings/links/:teamlink/remove": {least: admin},

	"GET /api/v1/blueprints":                           {least: outsider},
	"GET /api/v1/clouds":                               {least: outsider},
	"GET /api/v1/events":                               {least: outsider, query: "?after=0"},
	"GET /api/v1/teams":                                {least: outsider},
	"POST /api/v1/teams":                               {least: admin, body: `{"name": "by-api"}`},
	"GET /api/v1/teams/:team":                          {least: viewer},
	"GET /api/v1/teams/:team/resources":                {least: viewer},
	"GET /api/v1/teams/:team/resources/:name":          {least: viewer},
	"GET /api/v1/teams/:team/resources/:name/load":     {least: viewer},
	"GET /api/v1/teams/:team/resources/:name/actions":  {least: viewer},
	"PUT /api/v1/teams/:team/resources/:name":          {least: member, body: `{"kind": "server", "description": "new", "spec": {"flavor": "m1.small", "image": "debian-12", "network": "secret-network"}}`},
	"DELETE /api/v1/teams/:team/resources/:name":       {least: member},
	"POST /api/v1/teams/:team/resources/:name/actions": {least: member, body: `{"action": "repair"}`},
	"GET /api/v1/teams/:team/requests":                 {least: viewer},
	"POST /api/v1/teams/:team/requests":                {least: member, body: `{"resources": [{"name": "data", "kind": "volume", "spec": {"size_gb": 1}}]}`},
	"GET /api/v1/requests/:request":                    {least: viewer},
	"POST /api/v1/requests/:request/cancel":            {least: member},
	"POST /api/v1/requests/:request/retry":             {least: member},
	"GET /api/v1/teams/:team/members":                  {least: viewer},
	"GET /api/v1/teams/:team/usage":                    {least: viewer, query: "?by=resource"},
	"GET /api/v1/admin/usage":                          {least: admin, query: "?by=resource&format=csv"},
	"PUT /api/v1/teams/:team/members/:user":            {least: owner, body: `{"role": "owner"}`},
	"DELETE /api/v1/teams/:team/members/:user":         {least: owner},
	"GET /api/v1/teams/:team/tokens":                   {least: owner},
	"POST /api/v1/teams/:team/tokens":                  {least: owner, body: `{"name": "ci", "role": "owner"}`},
	"DELETE /api/v1/teams/:team/tokens/:id":            {least: owner},
	"GET /api/v1/teams/:team/invitations":              {least: owner},
	"POST /api/v1/teams/:team/invitations":             {least: owner, body: `{"role": "owner"}`},
	"DELETE /api/v1/teams/:team/invitations/:id":       {least: owner},

	"GET /":                                 {least: outsider},
	"GET /account":                          {least: outsider},
	"GET /account/password":                 {least: outsider},
	"POST /account/password":                {least: outsider, body: "password=" + castPassword},
	"GET /account/ssh-keys":                 {least: outsider},
	"POST /account/ssh-keys":                {least: outsider, body: "public_key=" + url.QueryEscape(spareKey)},
	"GET /account/ssh-keys/:sshkey/delete":  {least: outsider},
	"POST /account/ssh-keys/:sshkey/delete": {least: outsider},
	"GET /api/v1/ssh-keys":                  {least: viewer, query: "?user=:user"},
	"POST /api/v1/ssh-keys":                 {least: admin, query: "?user=:user", body: `{"public_key": "` + spareKey + `"}`},
	"DELETE /api/v1/ssh-keys/:id":           {least: admin},
	"GET /admin/teams":                      {least: admin},
	"POST /admin/teams":                     {least: admin, body: "name=by-form"},
	"GET /admin/teams/sign-in-links":        {least: admin},
	"POST /admin/teams/sign-in-links":       {least: admin, body: "user=:user"},

	"GET /search":                             {least: outsider, query: "?q=secret"},
	"GET /search/suggestions":                 {least: outsider, query: "?q=secret"},
	"GET /notices":                            {least: outsider},
	"POST /notices":                           {least: outsider, body: "until=1", idle: true},
	"GET /teams/:team/usage":                  {least: viewer},
	"GET /admin/usage":                        {least: admin},
	"GET /teams/:team/resources/:name/lease":  {least: member},
	"POST /teams/:team/resources/:name/lease": {least: member, body: "intent=lock&etag=$ETAG"},
	"POST /teams/:team/settings/leases":       {least: admin, body: "max_lease=30d"},
	"GET /teams/:team/map":                    {least: viewer},
	"GET /teams/:team/selection":              {least: member},
	"POST /teams/:team/selection":             {least: member, body: "intent=delete&resource=:name+$ETAG"},

	"GET /admin/requests":                       {least: admin},
	"GET /teams/:team":                          {least: viewer},
	"GET /teams/:team/activity":                 {least: viewer},
	"GET /teams/:team/requests":                 {least: viewer},
	"GET /requests/:id":                         {least: viewer},
	"POST /requests/:id":                        {least: member, body: "intent=cancel"},
	"GET /teams/:team/resources":                {least: viewer},
	"GET /teams/:team/resources/:name":          {least: viewer},
	"POST /teams/:team/resources/:name":         {least: member, query: "?pool", body: "etag=*&replicas=2"},
	"GET /teams/:team/new/:kind":                {least: member},
	"POST /teams/:team/new/:kind":               {least: member, body: "name=another&" + serverForm},
	"GET /teams/:team/resources/:name/edit":     {least: member},
	"POST /teams/:team/resources/:name/edit":    {least: member, body: "etag=$ETAG&description=new&" + serverForm},
	"GET /teams/:team/catalog":                  {least: viewer},
	"GET /teams/:team/resources/:name/upgrade":  {least: member},
	"POST /teams/:team/resources/:name/upgrade": {least: member, idle: true},
	"GET /teams/:team/resources/:name/repair":   {least: member},
	"POST /teams/:team/resources/:name/repair":  {least: member, body: "etag=$ETAG"},
	"GET /teams/:team/resources/:name/delete":   {least: member},
	"POST /teams/:team/resources/:name/delete":  {least: member, body: "resource=:name+$ETAG"},

	"GET /teams/:team/resources/:name/actions":  {least: member},
	"POST /teams/:team/resources/:name/actions": {least: member, body: "etag=$ETAG&intent=reboot"},
	"POST /teams/:team/resources/:name/move":    {least: member, body: "etag=*&server=secret-server"},
	"GET /teams/:team/resources/:name/rebuild":  {least: member},
	"POST /teams/:team/resources/:name/rebuild": {least: member, body: "etag=$ETAG"},
	"GET /teams/:team/resources/:name/log":      {least: member},
	"POST /teams/:team/resources/:name/log":     {least: member, body: "q=login", idle: true},

	"GET /teams/:team/inventory":                        {least: viewer},
	"GET /api/v1/teams/:team/inventory":                 {least: viewer},
	"GET /teams/:team/resources/:name/diagnosis":        {least: member},
	"POST /teams/:team/resources/:name/diagnosis":       {least: member, body: "etag=$ETAG&intent=check"},
	"GET /api/v1/teams/:team/resources/:name/diagnosis": {least: member},

	"GET /api/v1/teams/:team/resources/:name/credentials": {least: member, audited: true},
	"GET /teams/:team/resources/:name/credentials":        {least: member},
	"POST /teams/:team/resources/:name/credentials":       {least: member, body: "format=openrc"},
	"POST /teams/:team/settings/limits":                   {least: admin, body: "limits.vlans=3"},
	"PATCH /api/v1/teams/:team":                           {least: admin, body: `{"limits": {"vlans": 3}}`},

	"GET /api/v1/teams/:team/importable": {least: admin, stirs: true},
	"GET /teams/:team/import":            {least: admin, stirs: true},
	"POST /teams/:team/import":           {least: admin, body: "intent=refresh", stirs: true},

	"GET /api/v1/admin/stuck":                        {least: admin},
	"GET /api/v1/admin/vlans":                        {least: admin},
	"GET /api/v1/admin/keys":                         {least: admin},
	"GET /api/v1/admin/health":                       {least: admin},
	"POST /api/v1/admin/requests/:request/retry-now": {least: admin},
	"POST /api/v1/admin/requests/:request/abandon":   {least: admin},
	"POST /api/v1/admin/clouds/:cloud/pause":         {least: admin},
	"POST /api/v1/admin/clouds/:cloud/resume":        {least: admin},
	"GET /api/v1/admin/orphans":                      {least: admin},
	"DELETE /api/v1/admin/orphans/:orphan":           {least: admin},
	"POST /api/v1/admin/sweep":                       {least: admin},
	"GET /admin/stuck":                               {least: admin},
	"POST /admin/stuck":                              {least: admin, body: "intent=retry&request=:request"},
	"GET /admin/health":                              {least: admin},
	"POST /admin/health":                             {least: admin, body: "intent=resume&cloud=:cloud"},
	"GET /admin/orphans":                             {least: admin},
	"POST /admin/orphans":                            {least: admin, body: "intent=remove&confirmed=on&orphan=:orphan"},
	"GET /admin/vlans":                               {least: admin},
	"GET /admin/audit":                               {least: admin},
	"GET /admin/simulator":                           {least: admin},
	"POST /admin/simulator":                          {least: admin, body: "inject=tokens-expire"},

	"GET /teams/:team/settings":                                 {least: viewer},
	"GET /teams/:team/settings/*form":                           {least: viewer},
	"POST /teams/:team/settings/members":                        {least: owner, body: "user=:user&role=owner"},
	"POST /teams/:team/settings/members/:user/remove":           {least: owner},
	"POST /teams/:team/settings/invitations":                    {least: owner, body: "role=owner"},
	"POST /teams/:team/settings/invitations/:invitation/revoke": {least: owner},
	"POST /teams/:team/settings/tokens":                         {least: owner, body: "name=ci&role=owner"},
	"POST /teams/:team/settings/tokens/:token/revoke":           {least: owner},
}
