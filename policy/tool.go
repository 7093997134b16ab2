package policy

// Tool is a pinned form tool if it has Match, and a site-wide read tool if it has Read.
type Tool struct {
	Name        string           `yaml:"name,required" doc:"The tool's name: letters, digits, _ and -, at most 30."`
	Description string           `yaml:"description" doc:"What the tool does, for agents."`
	Match       *Match           `yaml:"match" doc:"The form that this tool fills."`
	Read        *Read            `yaml:"read" doc:"Where a site-wide read tool gets its records."`
	Params      map[string]Param `yaml:"params" doc:"A form's fields by name attribute, or a read tool's parameters."`
	Verdict     Verdict          `yaml:"verdict" doc:"The verdict for submitting the form or making the read."`

	// Source is where the tool was written, like Rule.Source.
	Source string `yaml:"-"`
}

// Param shapes one parameter of a tool.
type Param struct {
	Name        string `yaml:"name" doc:"Form tools: the name that agents see."`
	Description string `yaml:"description" doc:"What to pass, for agents."`
	// Fixed is nil, a bool, a string or a []string. A number is kept as it was written.
	Fixed any  `yaml:"fixed" doc:"Form tools: always use this value, and do not offer the parameter."`
	Drop  bool `yaml:"drop" doc:"Form tools: leave the field alone, and do not offer the parameter."`
}

// Read says where a site-wide read tool gets its records.
type Read struct {
	URL    string            `yaml:"url,required" doc:"A path on the site. {name} stands for a parameter."`
	Each   string            `yaml:"each" doc:"What makes one record."`
	Fields map[string]string `yaml:"fields" doc:"The only fields that come out."`
}
