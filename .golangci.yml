version: "2"

run:
  allow-parallel-runners: true
  build-tags: [bench, firefox, mcpclients, heavy, lighthouse, live, presets, realapps, release, sweep]

linters:
  default: standard
  enable:
    - bidichk
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    gocognit:
      min-complexity: 30
    misspell:
      mode: restricted # comments only: strings hold words of many languages
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: blank-imports
        - name: context-as-argument
        - name: context-keys-type
        - name: dot-imports
        - name: error-return
        - name: error-strings
        - name: exported
          arguments: [disable-stuttering-check]
        - name: file-length-limit
          arguments: [{max: 400}]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: unused-parameter
        - name: var-naming
    # Imports run one way: cmd, testsites, proxy, shim, synth, safety, policy.
    depguard:
      rules:
        policy:
          files: ["${base-path}/policy/**", "!$test"]
          list-mode: lax
          allow: [webmcpd/policy]
          deny: &upwards
            - {pkg: webmcpd/, desc: "imports run down: cmd, testsites, proxy, shim, synth, safety, policy"}
        safety:
          files: ["${base-path}/safety/**", "!$test"]
          list-mode: lax
          allow: [webmcpd/safety, webmcpd/policy]
          deny: *upwards
        synth:
          files: ["${base-path}/synth/**", "!$test"]
          list-mode: lax
          allow: [webmcpd/synth, webmcpd/safety, webmcpd/policy]
          deny: *upwards
        shim:
          files: ["${base-path}/shim/**", "!$test"]
          list-mode: lax
          allow: [webmcpd/shim, webmcpd/synth, webmcpd/safety, webmcpd/policy]
          deny: *upwards
        proxy:
          files: ["${base-path}/proxy/**", "!$test"]
          list-mode: lax
          allow: [webmcpd/proxy, webmcpd/shim, webmcpd/synth, webmcpd/safety, webmcpd/policy]
          deny: *upwards
        binary:
          files: ["${base-path}/cmd/**", "${base-path}/testsites/demo/**", "!$test"]
          list-mode: lax
          allow: [webmcpd/testsites/sites/demo]
          deny:
            - {pkg: webmcpd/testsites, desc: the binary links only the demo shop}
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: _test\.go, linters: [errcheck, gocognit, unparam]}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
