# webmcpd's policy for {{.Site}}
# Made by `webmcpd scan` on {{.Date}}, from {{count (len .Pages) "page"}}. It works as it is.
# After an edit, run: webmcpd check --policy policy.yaml
version: 1
{{with .Preset}}
# The site says that it runs {{.}}. This preset adds tools that were written for it:
# presets: [{{.}}]
{{end}}
# Each entry keeps a form's tool under this name, whatever its labels come to say.
# Forms that are not listed still get tools. No verdict is set, so each submission
# is judged by its own button and values.
tools:{{if not (or .Pins .Tasks)}} []{{end}}
{{- range .Pins}}
  # On {{some 2 .Pages}}
  # Verdict: {{.Verdict}}. {{.Reason}}
  - name: {{quote .Name}}
    # description: Say here what it is for, in your own words.
    match:
      selector: '{{join .Selectors ", "}}'
{{- with .Methods}}
      method: [{{join . ", "}}]
{{- end}}
{{- with .Actions}}
      action: [{{range $i, $action := .}}{{if $i}}, {{end}}{{quote .}}{{end}}]
{{- end}}
{{- with .Match.Renamed}}
    params:
{{- range $field, $name := .}}
      {{quote $field}}: {name: {{quote $name}}}
{{- end}}
{{- end}}
{{end}}
{{- with .Tasks}}
  # Task tools: every page offers these, and each does its job in one call.
  # Rename them, and delete those that agents will not need.
{{- range .}}
  - name: {{quote .Name}}
    description: {{quote .Description}}
    params:
{{- range .Fields}}
      {{quote .Param}}: {description: {{quote .Description}}
        {{- if and .Type (ne .Type "string")}}, type: {{.Type}}{{end}}
        {{- if .Required}}, required: true{{end}}
        {{- with .Enum}}, enum: [{{range $i, $choice := .}}{{if $i}}, {{end}}{{quote .}}{{end}}]{{end}}}
{{- end}}
    steps:
      - open_page: {url: {{quote .URL}}}
{{- range .Presses}}
      - activate_target: {ref: {{quote .}}}
{{- end}}
      - submit_form:
          ref: {{quote .Button}}
          values:
{{- range .Fields}}
            {{quote .Key}}: {{quote (print "{" .Param "}")}}
{{- end}}
{{end}}
{{- end}}
{{- with .Unpinned}}
# These are made on each visit, since no selector tells their forms from others:
# {{join . ", "}}
{{end}}
# To keep agents away from part of the site:
# rules:
#   - match: {action: "/admin/**"}
#     verdict: deny

# To keep part of a page from them. Passwords, cards and tokens are withheld already.
# hide: [".customer-notes"]
