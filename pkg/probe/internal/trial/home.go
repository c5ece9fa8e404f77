package trial

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/wire/stdio"
	"mcplumb/pkg/record"
)

const folderPrefix = "mcplumb-trial-"

// home is the throwaway home folder of one trial. Its cache outlives it, since a client may unpack itself there.
type home struct{ folder, cache string }

// tempOutsideHome avoids the user's home, because clients look for settings in every folder above their own.
func tempOutsideHome() string {
	temp, _ := filepath.Abs(os.TempDir()) // an empty name means the same folder
	if own, err := os.UserHomeDir(); err == nil && own != "/" && paths.Under(own, temp) {
		return "/tmp"
	}
	return temp
}

func (r *Runner) newHome() (home, error) {
	root, err := r.folder()
	if err != nil {
		return home{}, err
	}
	folder, err := os.MkdirTemp(root, "")
	return home{folder, filepath.Join(root, "cache")}, err
}

func (h home) remove() { _ = os.RemoveAll(h.folder) } // the runner tries again at its end

func (h home) write(name string, content []byte) error {
	path := filepath.Join(h.folder, name)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600))
}

// furnish writes the client's files, and those at which its search of the folders above stops.
func (h home) furnish(files map[string]clients.Object) error {
	err := errors.Join(h.write("work/.env", nil), h.write("work/.git/HEAD", nil), os.Mkdir(filepath.Join(h.folder, "tmp"), 0o700))
	for name, document := range files {
		encode := json.Marshal
		if filepath.Ext(name) == ".toml" {
			encode = toml.Marshal
		}
		content, encodeErr := encode(document)
		err = errors.Join(err, encodeErr, h.write(name, content))
	}
	return err
}

// environment is added to the few variables that any child inherits. PATH stays, since npm's launchers look for node there.
func (h home) environment(address string) map[string]string {
	env := map[string]string{
		"HOME": h.folder, "TMPDIR": filepath.Join(h.folder, "tmp"), "XDG_CACHE_HOME": h.cache,
		// A login shell would read the user's own profile.
		"SHELL": "/bin/sh", "TERM": "dumb", "NO_COLOR": "1", "BROWSER": "false", "DO_NOT_TRACK": "1",
	}
	proxy := "http://" + address
	for name, value := range map[string]string{"HTTP_PROXY": proxy, "HTTPS_PROXY": proxy, "ALL_PROXY": proxy, "NO_PROXY": loopback} {
		env[name], env[strings.ToLower(name)] = value, value
	}
	return env
}

// command prepares the home for a client that finds the listener at address.
func (t *trial) command(h home, address string) (stdio.Command, error) {
	self, err := os.Executable()
	if err != nil {
		return stdio.Command{}, err
	}
	root := "http://" + address + t.secret
	entry := func(name string, transport record.Transport, path string) clients.Entry {
		return clients.Entry{
			Name: name, Transport: transport, URL: root + path,
			Command: self, Args: []string{pipeRole}, Env: map[string]string{pipeVariable: root + path},
		}
	}
	controlTransport := record.TransportHTTP
	if t.Command != nil {
		controlTransport = record.TransportStdio
	}
	launch := t.recipe.Launch(clients.Setup{
		Home: h.folder, ModelURL: root + modelPath, Key: "made-up",
		Servers: []clients.Entry{entry(t.Name, t.Transport, serverPath), entry(t.controlName(), controlTransport, controlPath)},
	})
	env := h.environment(address)
	maps.Copy(env, launch.Env)
	command := stdio.Command{
		Name: cmp.Or(t.recipe.Path(), t.recipe.Program), Args: launch.Args, Env: env, Dir: filepath.Join(h.folder, "work"), Stderr: t.Output,
	}
	return command, h.furnish(launch.Files)
}
