package rules

import (
	"testing"

	"mcplumb/pkg/record"
)

func packageWith(facts ...record.PackageFact) *record.Source {
	return &record.Source{Path: "plugin.json", Package: &record.Package{Files: 1, Facts: facts}}
}

func TestPackageFindings(t *testing.T) {
	expectFindings(t, JudgeSource(packageWith()), factsCase{})
	for kind, want := range map[record.PackageFactKind]string{
		record.PackageLongDescription:      "info plugin.heuristic.description.too_long",
		record.PackageLongSkillDescription: "info plugin.heuristic.skill_description.too_long",
		record.PackageMissingAsset:         "warn plugin.skill.asset_reference.missing",
		record.PackageExternalURL:          "info plugin.skill.external_http_reference",
		record.PackageInjection:            "fail plugin.security.prompt_injection_text",
		record.PackageSecrecy:              "warn plugin.security.prompt_injection_text",
		record.PackageAttackExample:        "warn plugin.security.prompt_injection_text",
		record.PackageShellOption:          "warn plugin.security.child_process_shell",
		record.PackageShellCommand:         "warn plugin.security.child_process_shell_command",
		record.PackageLifecycleScript:      "warn trust.package.lifecycle_script",
		record.PackagePrepareScript:        "info trust.package.lifecycle_script",
		record.PackagePipeInstall:          "fail trust.package.remote_pipe_install",
		record.PackageUnpinnedDependency:   "warn trust.package.unpinned_dependency",
		record.PackageRemoteDependency:     "warn trust.package.remote_dependency",
		record.PackageVersionMismatch:      "warn plugin.package.version_mismatch",
		record.PackageOverLimit:            "warn plugin.heuristic.skill_description.too_long",
		record.PackageCommand:              "info plugin.package.runs_command",
		record.PackageRunsDownload:         "fail plugin.security.remote_pipe_install",
		record.PackageRunsEncoded:          "fail plugin.security.encoded_command",
		record.PackageOtherAsset:           "info plugin.skill.asset_reference.missing",
		record.PackageRoutineShell:         "info plugin.security.child_process_shell",
		record.PackageLockedDependency:     "info trust.package.unpinned_dependency",
		record.PackageRoutineCommand:       "info plugin.security.child_process_shell_command",
		record.PackageUnread:               "fail plugin.package.file_not_audited",
	} {
		found := JudgeSource(packageWith(record.PackageFact{Kind: kind, File: "a.md", Line: 7, Detail: "why"}))
		expectFindings(t, found, factsCase{want: want, says: "why"})
		if evidence := found[0].Evidence; evidence.File != "a.md" || evidence.Line != 7 {
			t.Errorf("%s: evidence %+v", kind, evidence)
		}
	}
	expectFindings(t, JudgeSource(packageWith(record.PackageFact{Kind: record.PackageUnread, File: "hooks.json", Member: "commands"})), factsCase{want: "fail plugin.package.file_not_audited"})
	expectFindings(t, JudgeSource(packageWith(record.PackageFact{Kind: record.PackageAttackExample, File: "a.json"})), factsCase{want: "info plugin.security.prompt_injection_text"})
	guide := JudgeSource(packageWith(record.PackageFact{Kind: record.PackageAttackExample, File: "a.md"}, record.PackageFact{Kind: record.PackageAttackExample, File: "b.md"}))
	if len(guide) != 2 || guide[0].Severity != warn || guide[1].Severity != info {
		t.Errorf("guides to attacks must warn once, but got %+v", guide)
	}
	largeData := record.PackageFact{Kind: record.PackageUnread, File: "a.json"}
	expectFindings(t, JudgeSource(packageWith(largeData)), factsCase{want: "info plugin.package.file_not_audited"})
}

func TestAWaiverFollowsItsLineAndCoversNoOther(t *testing.T) {
	fingerprint := func(line int, digest string) string {
		return JudgeSource(packageWith(record.PackageFact{Kind: record.PackageInjection, File: "a.md", Line: line, Digest: digest}))[0].Fingerprint
	}
	if fingerprint(1, "a") != fingerprint(9, "a") || fingerprint(1, "a") == fingerprint(1, "b") {
		t.Error("a fingerprint must depend on the line's text, and not on its number")
	}
}

func TestACommandInAnArchive(t *testing.T) {
	checkFacts(t, healthyStdio, []factsCase{{name: "refused", want: "fail plugin.package.not_unpacked", fix: "unpack it", change: func(s *record.Server) {
		s.Probe, s.Stream = &record.Probe{Visit: record.Visit{Refusal: &record.Refusal{Reason: record.RefusedArchive}}}, nil
	}}})
}

func TestAdvisoryFindings(t *testing.T) {
	for advisory, want := range map[record.Advisory]factsCase{
		{Package: "a", ID: "GHSA-1", Rating: record.RatingHigh, HasFix: true, Direct: true}: {want: "fail trust.package.vulnerable_dependency", says: "a has GHSA-1 (high)", fix: "Update a to"},
		{Package: "a", ID: "GHSA-1", Rating: record.RatingModerate}:                         {want: "warn trust.package.vulnerable_dependency", fix: "No fixed release"},
		{Package: "a", Rating: record.RatingHigh, Development: true}:                        {want: "fail trust.package.vulnerable_dependency", says: "development dependency"},
		{Package: "a", ID: "GO-1"}: {want: "warn trust.package.vulnerable_dependency", says: "not rated"},
	} {
		expectFindings(t, JudgeSource(&record.Source{Path: "package-lock.json", Advisories: []record.Advisory{advisory}}), want)
	}
}

func TestAFindingKeepsItsProblemsRepair(t *testing.T) {
	for _, fixable := range []bool{true, false} {
		found := JudgeSource(&record.Source{Problems: []record.Problem{{Kind: record.ProblemForeignKey, Fixable: fixable}}})
		if len(found) != 1 || found[0].Fixable != fixable {
			t.Errorf("fixable %v: %+v", fixable, found)
		}
	}
}
