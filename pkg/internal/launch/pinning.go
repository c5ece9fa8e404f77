package launch

import (
	"slices"
	"strings"

	"mcplumb/pkg/internal/text"
)

// runner is a command that downloads packages and starts one.
type runner struct {
	// commands are its spellings, with spaces between the words.
	commands []string
	// packageOptions name packages in place of the first operand, and valueOptions take some other value.
	packageOptions, valueOptions string
	// runsLocal says that the first operand is never a package.
	runsLocal bool
}

const uvOptions = "-p --python --with-requirements --with-editable -i --index --index-url --default-index --extra-index-url " +
	"--directory --project --env-file -c --constraints --prerelease --refresh-package --cache-dir --exclude-newer --pip-args"

var runners = []runner{
	{
		commands:       []string{"npx", "pnpx", "bunx", "npm exec", "npm x", "pnpm dlx", "yarn dlx", "bun x"},
		packageOptions: "-p --package", valueOptions: "--registry --prefix --cache --loglevel --userconfig --node-options -c --call -w --workspace",
	},
	{commands: []string{"uvx", "uv tool run", "pipx run"}, packageOptions: "--from --spec", valueOptions: "-w --with " + uvOptions},
	{commands: []string{"uv run"}, packageOptions: "-w --with", valueOptions: uvOptions, runsLocal: true},
	{commands: []string{"dnx", "dotnet dnx"}, valueOptions: "--source --add-source"},
}

// Unpinned gives the first package or image that a command downloads in whatever
// version is the newest, or "" when there is none.
func Unpinned(words []string) string {
	if c, ok := readContainer(words); ok {
		if c.fromImage && !isPinnedImage(c.operands[0]) {
			return c.operands[0]
		}
		return ""
	}
	program := Program(words[0])
	for _, spec := range downloadedPackages(program, words[1:]) {
		if spec != "" && !isLocal(spec) && !isPinnedPackage(spec, strings.HasPrefix(program, "uv")) {
			return spec
		}
	}
	return ""
}

// Downloads reports whether a command fetches a package or an image that it lacks, before it starts the server.
func Downloads(words []string) bool {
	if c, ok := readContainer(words); ok {
		return c.fromImage
	}
	return slices.ContainsFunc(downloadedPackages(Program(words[0]), words[1:]), func(spec string) bool { return spec != "" && !isLocal(spec) })
}

func downloadedPackages(program string, args []string) []string {
	if program == "deno" || program == "go" {
		return slices.DeleteFunc(slices.Clone(args), func(word string) bool {
			return !strings.HasPrefix(word, "npm:") && !strings.HasPrefix(word, "jsr:") && (program != "go" || !strings.Contains(word, "@"))
		})
	}
	for _, r := range runners {
		for _, command := range r.commands {
			if rest, ok := r.behind(command, program, args); ok {
				return r.packages(rest)
			}
		}
	}
	return nil
}

// behind gives the arguments after one spelling of the runner. Options may stand before a subcommand.
func (r runner) behind(command, program string, args []string) ([]string, bool) {
	words := strings.Fields(command)
	if words[0] != program {
		return nil, false
	}
	for _, subcommand := range words[1:] {
		if _, args = readOptions(args, among(r.valueOptions)); len(args) == 0 || args[0] != subcommand {
			return nil, false
		}
		args = args[1:]
	}
	return args, true
}

func (r runner) packages(args []string) (specs []string) {
	options, operands := readOptions(args, among(r.packageOptions+" "+r.valueOptions))
	_, offline := valueOf(options, "--no-install --no --offline")
	// dnx takes its version as an option, behind the package too.
	if offline || r.packageOptions == "" && slices.Contains(args, "--version") {
		return nil
	}
	for _, o := range options {
		if text.OneOf(o.name, r.packageOptions) {
			specs = append(specs, o.value)
		}
	}
	if specs == nil && !r.runsLocal && len(operands) > 0 {
		return operands[:1]
	}
	return specs
}

// isLocal also covers a name that a variable supplies, of which nothing is known.
func isLocal(spec string) bool {
	isDrive := len(spec) > 2 && spec[1] == ':'
	return isDrive || strings.ContainsAny(spec[:1], "./~$*") || strings.HasPrefix(spec, "file:")
}

func isPinnedPackage(spec string, python bool) bool {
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
	if spec[separator] == '=' || python {
		return isNumber(version) && !strings.Contains(version, "*")
	}
	return len(numbers) >= 3 && isNumber(numbers[0]) && isNumber(numbers[1]) && isNumber(numbers[2]) && !strings.ContainsAny(version, " |")
}

// isPinnedImage accepts a tag with a number in it, though only a digest cannot be moved.
func isPinnedImage(image string) bool {
	_, tag, _ := strings.Cut(image[strings.LastIndexByte(image, '/')+1:], ":")
	return strings.ContainsAny(tag, "0123456789$") || strings.HasPrefix(image, "$") || strings.HasPrefix(image, "localhost/")
}
