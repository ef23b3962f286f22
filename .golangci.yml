version: "2"

run:
  relative-path-mode: gomod

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/slipway-portal/slipway]

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - gosec
    - misspell # with no locale, it takes British spelling too
    - modernize
    - nilerr
    - nilnesserr
    - nilnil
    - noctx
    - nolintlint
    - revive
    - rowserrcheck
    - sloglint
    - sqlclosecheck
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  exclusions:
    presets:
      - std-error-handling # Close, Flush and printing
    rules:
      # A simulated route answers with no body by returning none.
      - path: ^jobs/simcloud/
        linters: [nilnil]
      # Tests run programs, write files and hold passwords of their own making.
      - path: _test\.go$
        linters: [gosec]
        text: ^G(101|204|301|302|304|306|404|70\d)

  settings:
    gosec:
      excludes:
        - G104 # errcheck's job
    nolintlint:
      require-explanation: true
      require-specific: true
    thelper:
      # A table's func(t *testing.T) is the test itself: its failures should name their own line.
      test: {begin: false}
      benchmark: {begin: false}

    # Imports point one way: server → web → intake, jobs → intake → kinds, queue → models, and
    # jobs → openstack. Each layer lists the part of Slipway that it may import, so a new package
    # is refused until it has a place. An entry covers its subpackages unless it ends in $.
    depguard:
      rules:
        gophercloud:
          list-mode: lax
          files: ["!$test", "!${base-path}/jobs/openstack/**"]
          deny:
            - {pkg: github.com/gophercloud, desc: only jobs/openstack speaks to a cloud}
        test-support:
          list-mode: lax
          files: ["!$test", "!${base-path}/e2e/**", "!**/jobstest/**", "!**/storetest/**"]
          deny:
            - {pkg: github.com/slipway-portal/slipway/e2e, desc: for tests only}
            - {pkg: github.com/slipway-portal/slipway/jobs/jobstest, desc: for tests only}
            - {pkg: github.com/slipway-portal/slipway/models/storetest, desc: for tests only}
        simulator:
          list-mode: lax
          files: ["!$test", "!${base-path}/e2e/**", "!**/jobstest/**", "!${base-path}/server/*.go", "!${base-path}/jobs/simcloud/**"]
          deny:
            - {pkg: github.com/slipway-portal/slipway/jobs/simcloud, desc: the product must not tell the simulator from a real cloud}
        handlers:
          list-mode: lax
          files: ["!$test", "${base-path}/web/**", "${base-path}/server/*/**"]
          allow:
            - github.com/slipway-portal/slipway/jobs/intake
            - github.com/slipway-portal/slipway/jobs/kinds
          deny:
            - {pkg: github.com/slipway-portal/slipway/jobs, desc: "no handler waits for the cloud: go through jobs/intake"}
        web:
          list-mode: lax
          files: ["!$test", "${base-path}/web/**"]
          deny:
            - {pkg: github.com/slipway-portal/slipway/server, desc: "server imports web, not the reverse"}
        jobs:
          list-mode: lax
          files: ["!$test", "${base-path}/jobs/*.go"]
          allow:
            - github.com/slipway-portal/slipway/jobs
            - github.com/slipway-portal/slipway/models
          deny: &slipway
            - {pkg: github.com/slipway-portal/slipway, desc: "imports point one way: see .golangci.yml"}
        intake:
          list-mode: lax
          files: ["!$test", "${base-path}/jobs/intake/**"]
          allow:
            - github.com/slipway-portal/slipway/jobs/intake
            - github.com/slipway-portal/slipway/jobs/kinds
            - github.com/slipway-portal/slipway/jobs/queue
            - github.com/slipway-portal/slipway/models
          deny: *slipway
        kinds-and-queue:
          list-mode: lax
          files: ["!$test", "${base-path}/jobs/kinds/**", "${base-path}/jobs/queue/**"]
          allow:
            - github.com/slipway-portal/slipway/models
          deny: *slipway
        senders:
          list-mode: lax
          files: ["!$test", "${base-path}/jobs/mail/**", "${base-path}/jobs/webhook/**"]
          allow:
            - github.com/slipway-portal/slipway/models
          deny: *slipway
        openstack:
          list-mode: lax
          files: ["!$test", "${base-path}/jobs/openstack/**"]
          allow:
            - github.com/slipway-portal/slipway/jobs/openstack/cloudconfig
            - github.com/slipway-portal/slipway/models/infra
          deny: *slipway
        models:
          list-mode: lax
          files: ["!$test", "${base-path}/models/**"]
          allow:
            - github.com/slipway-portal/slipway/migrations
            - github.com/slipway-portal/slipway/models
          deny: *slipway
        client:
          list-mode: lax
          files: ["!$test", "${base-path}/client/*.go"]
          allow:
            - github.com/slipway-portal/slipway/models/spec
          deny: *slipway
        cli:
          list-mode: lax
          files: ["!$test", "${base-path}/client/cli/**"]
          allow:
            - github.com/slipway-portal/slipway/client$
            - github.com/slipway-portal/slipway/models/spec
          deny: *slipway
        leaves:
          list-mode: lax
          files: ["!$test", "${base-path}/jobs/simcloud/**", "${base-path}/migrations/**", "${base-path}/static/**"]
          deny: *slipway
