package readiness

// The areas that checks belong to.
const (
	structure  = "Structure"
	inputs     = "Typed inputs"
	tools      = "Declared tools"
	boundaries = "Action boundaries"
	results    = "Observable results"
)

// Definition says what a check counts and what it is worth.
type Definition struct {
	ID    string `json:"id"`
	Area  string `json:"area"`
	Title string `json:"title"`
	// Weight is its share of 100, when every check applies.
	Weight int `json:"weight"`
	// Unit is what it counts, in the plural.
	Unit string `json:"unit"`
	// Fix is what the site's own code could do, and Remedy what webmcpd does without it.
	Fix    string `json:"fix"`
	Remedy string `json:"remedy,omitempty"`
}

// The checks.
var (
	pageTitles = &Definition{"page-titles", structure, "Pages have a title", 4, "pages",
		"Give each page a <title> that says what it is.", ""}
	mainHeadings = &Definition{"main-headings", structure, "Pages have a main heading", 5, "pages",
		"Mark each page's own heading as <h1>.", ""}
	mainContent = &Definition{"main-content", structure, "The main content is marked", 6, "pages",
		"Wrap each page's own content in <main>.", "Finds the content by its customary ids and classes."}
	namedActions = &Definition{"named-actions", structure, "Links and buttons have names", 5, "links and buttons",
		"Give each icon an aria-label, or its image an alt text.", ""}

	fieldLabels = &Definition{"field-labels", inputs, "Fields have labels", 10, "fields",
		"Tie a <label> to each field.", "Reads labels from table cells, neighbouring text and placeholders."}
	inputTypes = &Definition{"input-types", inputs, "Dates, numbers and addresses are typed", 6, "fields",
		"Use type=email, tel, url, date or number where the field takes one.", ""}
	fieldNames = &Definition{"field-names", inputs, "Fields have readable names", 4, "fields",
		"Name each field for what it holds, such as city or quantity.", "Derives parameter names from labels."}

	pageTools = &Definition{"page-tools", tools, "Pages offer tools", 8, "pages",
		"Register tools for reading and searching with document.modelContext.", "Adds tools to read, find, fill and act on every page."}
	formTools = &Definition{"form-tools", tools, "Forms are declared as tools", 12, "forms",
		"Add toolname and tooldescription to each form, or register a tool for it.", "Makes a typed tool of each form."}
	descriptions = &Definition{"tool-descriptions", tools, "Tools say what they are for", 5, "forms",
		"Describe each form in tooldescription, or give its tool a description in the policy.", "Describes a form by its heading or legend."}

	approvals = &Definition{"approvals", boundaries, "A person approves submissions", 9, "forms",
		"Declare the form without toolautosubmit, or confirm before sending it.", "Holds each submission until the person approves."}
	safeLinks = &Definition{"safe-links", boundaries, "Following a link changes nothing", 6, "pages",
		"Send changes, logging out included, from POST forms and not from links.", "Asks before following a link that may act."}
	secretFields = &Definition{"secret-fields", boundaries, "Secret fields are marked", 5, "secret fields",
		"Mark them with type=password or autocomplete, and keep them out of toolname forms.", "Withholds passwords, cards and codes from agents."}

	outcomes = &Definition{"outcomes", results, "The outcome of a form can be read", 7, "forms",
		"Show success and errors in an element with role=status or role=alert.", "Reports the page and the messages that a submission led to."}
	searches = &Definition{"searches", results, "Search results have an address", 4, "searches",
		"Send searches with method=get.", ""}
	workingLinks = &Definition{"working-links", results, "Links lead to pages", 4, "addresses",
		"Mend or remove the links that end in an error.", ""}
)

// definitions lists the checks in a report's order.
var definitions = []*Definition{
	pageTitles, mainHeadings, mainContent, namedActions,
	fieldLabels, inputTypes, fieldNames,
	pageTools, formTools, descriptions,
	approvals, safeLinks, secretFields,
	outcomes, searches, workingLinks,
}

// Unseen says what a score cannot take into account.
var Unseen = []string{
	"No script was run, so forms, content and tools that scripts add are not counted.",
	"What is visible is a guess from the markup and the site's own stylesheets.",
	noFormSent,
}

// UnseenInBrowser is Unseen for a scan in a browser.
var UnseenInBrowser = []string{"Nothing was loaded from other sites, and only menus, tabs and openers were pressed.", noFormSent}

const noFormSent = "No form was sent, so results and error messages are judged by the markup that would hold them."
