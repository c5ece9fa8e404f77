package launch

import (
	"cmp"
	"slices"
	"strings"
)

// runner is a command that downloads a package and starts it.
type runner struct {
	// commands are its spellings, with spaces between the words.
	commands []string
	// packageOptions name the package in place of the first operand, and valueOptions take some other value.
	packageOptions, valueOptions string
}

var runners = []runner{
	{
		[]string{"npx", "pnpx", "bunx", "npm exec", "npm x", "pnpm dlx", "yarn dlx", "bun x"},
		"-p --package", "--registry --prefix --cache --loglevel --userconfig --node-options -c --call -w --workspace",
	},
	{
		[]string{"uvx", "uv tool run", "pipx run"}, "--from --spec",
		"-p --python -w --with --with-requirements --with-editable -i --index --index-url --default-index --extra-index-url " +
			"--directory --project --env-file -c --constraints --prerelease --refresh-package --cache-dir --exclude-newer --pip-args",
	},
	{[]string{"dnx", "dotnet dnx"}, "", "--source --add-source"},
}

// Unpinned gives the package or image that a command downloads in whatever
// version is the newest, or "" when there is none.
func Unpinned(words []string) string {
	if c, ok := readContainer(words); ok {
		if c.fromImage && !isPinnedImage(c.operands[0]) {
			return c.operands[0]
		}
		return ""
	}
	if spec := downloadedPackage(words); spec != "" && !isLocal(spec) && !isPinnedPackage(spec) {
		return spec
	}
	return ""
}

func downloadedPackage(words []string) string {
	line := append([]string{Program(words[0])}, words[1:]...)
	if line[0] == "deno" || line[0] == "go" {
		i := slices.IndexFunc(line, func(word string) bool {
			return strings.HasPrefix(word, "npm:") || strings.HasPrefix(word, "jsr:") || line[0] == "go" && strings.Contains(word, "@")
		})
		if i < 0 {
			return ""
		}
		return line[i]
	}
	for _, r := range runners {
		for _, command := range r.commands {
			if start := strings.Fields(command); len(line) > len(start) && slices.Equal(line[:len(start)], start) {
				return r.operand(line[len(start):])
			}
		}
	}
	return ""
}

func (r runner) operand(args []string) string {
	options, operands := readOptions(args, among(r.packageOptions+" "+r.valueOptions))
	_, offline := valueOf(options, "--no-install --no --offline")
	// dnx takes its version as an option, behind the package too.
	if offline || r.packageOptions == "" && slices.Contains(args, "--version") {
		return ""
	}
	named, _ := valueOf(options, r.packageOptions)
	return cmp.Or(append([]string{named}, operands...)...)
}

// isLocal also covers a name that a variable supplies, of which nothing is known.
func isLocal(spec string) bool {
	isDrive := len(spec) > 2 && spec[1] == ':'
	return isDrive || strings.ContainsAny(spec[:1], "./~$*") || strings.HasPrefix(spec, "file:")
}

func isPinnedPackage(spec string) bool {
	separator := strings.LastIndexAny(spec, "@#=")
	if separator <= 0 || spec[separator] == '=' && spec[separator-1] != '=' {
		return strings.HasSuffix(spec, ".whl") || strings.HasSuffix(spec, ".tgz") || strings.HasSuffix(spec, ".tar.gz")
	}
	version := strings.TrimPrefix(spec[separator+1:], "v")
	isCommit := len(version) >= 7 && strings.Trim(version, "0123456789abcdef") == ""
	if isCommit || strings.HasPrefix(version, "$") {
		return true
	}
	// To npm 1.2 is a range, while Python's ==1.2 is one release.
	numbers := strings.Split(version, ".")
	isNumber := func(part string) bool { return part != "" && '0' <= part[0] && part[0] <= '9' }
	if spec[separator] == '=' {
		return isNumber(version) && !strings.Contains(version, "*")
	}
	return len(numbers) >= 3 && isNumber(numbers[0]) && isNumber(numbers[1]) && isNumber(numbers[2]) && !strings.ContainsAny(version, " |")
}

// isPinnedImage accepts a tag with a number in it, though only a digest cannot be moved.
func isPinnedImage(image string) bool {
	_, tag, _ := strings.Cut(image[strings.LastIndexByte(image, '/')+1:], ":")
	return strings.ContainsAny(tag, "0123456789$") || strings.HasPrefix(image, "$") || strings.HasPrefix(image, "localhost/")
}
