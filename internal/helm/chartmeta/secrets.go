package chartmeta

import "strings"

// ProfileSecret is the entry of SecretsWithoutMode for data that a profile's overlay brings.
func ProfileSecret(secret, profile string) string { return secret + " in the profile " + profile }

// SplitProfileSecret reads an entry of SecretsWithoutMode. The profile is empty for the source's own data.
func SplitProfileSecret(entry string) (secret, profile string) {
	secret, profile, _ = strings.Cut(entry, " in the profile ")
	return secret, profile
}

// ProfileSecretsSetting spells, on one line, the config that gives a mode to those entries that belong to profiles.
// It is empty if there are none.
func ProfileSecretsSetting(entries []string, mode string) string {
	var profiles []string
	rules := map[string][]string{}
	for _, entry := range entries {
		if secret, profile := SplitProfileSecret(entry); profile != "" {
			if rules[profile] = append(rules[profile], secret+": "+mode); len(rules[profile]) == 1 {
				profiles = append(profiles, profile)
			}
		}
	}
	for i, profile := range profiles {
		profiles[i] = profile + ": {" + strings.Join(rules[profile], ", ") + "}"
	}
	if len(profiles) == 0 {
		return ""
	}
	return "profileSecrets: {" + strings.Join(profiles, ", ") + "}"
}
