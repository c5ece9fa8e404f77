//go:build interop

package shiptest

import (
	"debug/buildinfo"
	"path/filepath"
	"strings"
	"testing"

	"mcplumb/pkg/internal/testkit"
)

// Each platform compiles everything anew, so these two stand for every pairing of system and processor.
func TestArchivesForEachSystemAndProcessor(t *testing.T) {
	for _, platform := range []string{"linux/amd64", "darwin/arm64"} {
		t.Run(platform, func(t *testing.T) {
			dir := t.TempDir()
			run(t, 0, "unset CGO_ENABLED GOFLAGS; "+makeHere+`dist DIST="$DIR" PLATFORMS=`+platform+`; cd "$DIR"; tar -xzf *.tar.gz`, "DIR="+dir)
			system, arch, _ := strings.Cut(platform, "/")
			for _, stage := range stages {
				info, err := buildinfo.ReadFile(filepath.Join(dir, "mcplumb-v9.8.7-"+system+"-"+arch, "bin", stage))
				if err != nil {
					t.Fatal(err)
				}
				contains(t, info.String(), "GOOS="+system, "GOARCH="+arch, "CGO_ENABLED=0", "-trimpath=true")
			}
		})
	}
}

// The figures are not judged here: exit code 1 only says that a target was missed.
func TestBenchmarkGetsTheRightVerdicts(t *testing.T) {
	result := run(t, 0, `go build -C "$ROOT" -o "$PWD/bench" ./scripts/bench
		bench=$PWD/bench; cd "$ROOT"
		"$bench" --bin "$PROGRAMS" --servers 20 --runs 1 --only single --only trips --only fleet --only tls --only scale --only score || [ $? = 1 ]`, "PROGRAMS="+testkit.Bin(t))
	contains(t, result.Stdout, "One server, basic", "20 servers on 20 origins, standard, TLS", "200 servers, basic", "score, 300 records")
}
