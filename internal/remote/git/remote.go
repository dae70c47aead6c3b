package git

import (
	"net/url"
	"strings"
)

// Remote is where a remote's address points.
type Remote struct {
	// Host is empty for a local repository. It has no port.
	Host string
	// Path has no ".git" and no slash at either end.
	Path string
}

// ParseRemote reads a URL, an scp-like address (git@host:path) or a local path.
func ParseRemote(address string) Remote {
	var remote Remote
	host, rest, hasColon := strings.Cut(address, ":")
	switch {
	case strings.Contains(address, "://"):
		if parsed, err := url.Parse(address); err == nil {
			remote = Remote{Host: parsed.Hostname(), Path: parsed.Path}
		}
	case hasColon && len(host) > 1 && !strings.ContainsAny(host, `/\`): // One letter is a Windows drive.
		remote = Remote{Host: host[strings.LastIndex(host, "@")+1:], Path: rest}
	default:
		remote.Path = strings.ReplaceAll(address, `\`, "/")
	}
	remote.Host = strings.ToLower(remote.Host)
	remote.Path = strings.Trim(strings.TrimSuffix(strings.TrimRight(remote.Path, "/"), ".git"), "/")
	return remote
}

// Redact removes the user and password from every URL in text.
func Redact(text string) string {
	parts := strings.Split(text, "://")
	for i := 1; i < len(parts); i++ {
		if !strings.HasSuffix(parts[i-1], "file") {
			parts[i] = parts[i][loginLength(parts[i]):]
		}
	}
	return strings.Join(parts, "://")
}

// loginLength measures the "USER:PASSWORD@" that starts what follows a URL's scheme.
func loginLength(rest string) int {
	if end := strings.IndexAny(rest, " \n"); end >= 0 {
		rest = rest[:end]
	}
	authority, _, _ := strings.Cut(rest, "/")
	_, port, hasColon := strings.Cut(authority, ":")
	isPort := port != "" && strings.Trim(port, "0123456789") == ""
	// A password with an unescaped slash makes an invalid URL, which is just what error messages quote.
	if hasColon && !isPort && !strings.ContainsAny(authority, "@[") {
		authority = rest
	}
	return strings.LastIndex(authority, "@") + 1
}
