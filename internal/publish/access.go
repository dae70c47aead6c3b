package publish

// WorkflowAccess is what a GitHub workflow needs in order to write to a destination.
type WorkflowAccess struct {
	// Write lists the permissions, such as contents, that the job's token must be able to write.
	Write []string
	// Logins are made before the workflow publishes.
	Logins []Login
}

// Login logs in to a registry. Username and Password are GitHub expressions, such as github.token.
type Login struct{ Registry, Username, Password string }
