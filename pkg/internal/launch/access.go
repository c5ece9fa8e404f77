package launch

import (
	"os"
	"path"
	"slices"
	"strings"

	"mcplumb/pkg/internal/text"
)

// BroadAccess describes each way in which a command hands its server a whole home folder or the whole host.
func BroadAccess(words []string) (grants []string) {
	if c, ok := readContainer(words); ok {
		for _, o := range c.options {
			grants = append(grants, containerGrant(o))
		}
	} else if !text.OneOf(Program(words[0]), "cd echo test [") {
		for i, word := range words[1:] {
			name, value, joined := strings.Cut(word, "=")
			if !joined {
				name, value = words[i], word
			}
			if !namesRoute(name) {
				grants = append(grants, broadFolders(value))
			}
		}
	}
	return slices.DeleteFunc(grants, func(grant string) bool { return grant == "" })
}

// BroadSetting is BroadAccess for a variable such as ALLOWED_DIRECTORIES.
func BroadSetting(name, value string) string {
	name = strings.ToLower(name)
	if namesRoute(name) || !text.ContainsAny(name, "dir", "root", "folder", "paths", "_path", "workspace", "allow") || text.ContainsAny(name, "home") {
		return ""
	}
	return broadFolders(value)
}

// namesRoute spots an option whose / is a URL's path, or that only says where to start.
func namesRoute(name string) bool {
	name = strings.ToLower(name)
	return text.ContainsAny(name, "prefix", "endpoint", "route", "url", "http", "base-path", "base_path", "basepath", "deny", "exclude", "separator")
}

func containerGrant(o option) string {
	if source, attached := strings.CutPrefix(o.name, "-v/"); attached {
		o = option{"-v", "/" + source}
	}
	switch o.name {
	case "--privileged":
		if o.value != "false" {
			return "the whole host, by --privileged"
		}
	case "--pid":
		if o.value == "host" {
			return "the host's processes, by --pid host"
		}
	case "--cap-add":
		if text.OneOf(strings.TrimPrefix(strings.ToUpper(o.value), "CAP_"), "ALL SYS_ADMIN") {
			return "the whole host, by --cap-add"
		}
	case "-v", "--volume":
		// The colon of a drive does not end the source.
		if end := strings.LastIndex(o.value, ":/"); end > 0 {
			return mountGrant(o.value[:end])
		}
	case "--mount":
		for field := range strings.SplitSeq(o.value, ",") {
			if key, source, _ := strings.Cut(field, "="); key == "src" || key == "source" {
				return mountGrant(source)
			}
		}
	}
	return ""
}

func mountGrant(source string) string {
	if text.OneOf(path.Base(source), "docker.sock podman.sock containerd.sock") {
		return "the whole host, by the container engine's socket"
	}
	return broadFolder(source)
}

func broadFolders(list string) string {
	for folder := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ';' }) {
		if grant := broadFolder(strings.Trim(folder, ` "[]`)); grant != "" {
			return grant
		}
	}
	return ""
}

func broadFolder(folder string) string {
	home, _ := os.UserHomeDir()
	if folder == "" {
		return ""
	}
	folder = path.Clean(strings.ToLower(strings.ReplaceAll(folder, `\`, "/")))
	if len(folder) >= 2 && folder[1] == ':' && 'a' <= folder[0] && folder[0] <= 'z' {
		folder = path.Clean("/" + folder[2:])
	}
	variable := strings.TrimPrefix(strings.Trim(folder, "${}%"), "env:")
	switch {
	case folder == "/":
		return "the whole file system"
	case text.OneOf(folder, "/home /users"):
		return "every home folder"
	case text.OneOf(folder, "~ /root"), folder == strings.ToLower(home), text.OneOf(path.Dir(folder), "/home /users /mnt/c/users") && folder != "/users/shared",
		variable != folder && text.OneOf(variable, "home userprofile userhome"):
		return "a whole home folder"
	}
	return ""
}
