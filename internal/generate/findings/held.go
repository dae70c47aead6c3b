package findings

// The codes of charts whose hand-written templates are held to the source.
var (
	TemplateNotHeld  = define("template-not-held", Error, never)
	ValuesMissObject = define("values-miss-object", Error, never)
)
