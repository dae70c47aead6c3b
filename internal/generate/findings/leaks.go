package findings

// The codes of what would put a credential in a package.
var (
	SecretWithoutMode    = define("secret-without-mode", Error, never)
	SecretCopy           = define("secret-copy", Error, never)
	CredentialInManifest = define("credential-in-manifest", Error, never)
	SecretHashDropped    = define("secret-hash-dropped", Mended, never)
	FeatureSecretKept    = define("feature-secret-kept", Note, never)
)
