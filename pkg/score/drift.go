package score

import (
	"slices"
	"strings"

	"mcplumb/pkg/record"
)

// surface is what clients of a server depend on. Whatever a run did not
// establish is left unset, and is not compared.
type surface struct {
	// tools is nil unless they were all listed.
	tools     []record.Tool
	revisions revisions
	// guardedAt is where a stranger was turned away, and openTo how far a run got without that.
	guardedAt, openTo step
}

// step is a point in a conversation. Zero is none.
type step int

const (
	atHandshake step = iota + 1
	atLists
)

func surfaceOf(server *record.Server) surface {
	probe := server.Probe
	if probe == nil {
		return surface{}
	}
	s := surface{tools: probe.Tools, revisions: revisionsOf(probe)}
	asStranger := probe.Credential == nil || !probe.Credential.Sent
	switch {
	case probe.Auth != nil && probe.Connected() && asStranger:
		s.guardedAt = atLists
	case probe.Auth != nil:
		s.guardedAt = atHandshake
	case !probe.Connected() || !finished(probe.Visit):
	case asStranger && server.Plan.Checks != record.LevelBasic:
		s.openTo = atLists
	default:
		s.openTo = atHandshake
	}
	return s
}

func (s surface) driftSince(before surface) []record.Drift {
	var drift []record.Drift
	if before.guardedAt != 0 && s.openTo >= before.guardedAt {
		drift = append(drift, record.Drift{Kind: record.DriftAuthDropped, Message: "The server no longer asks a stranger for authorization."})
	}
	for _, revision := range s.revisions.droppedSince(before.revisions) {
		drift = append(drift, record.Drift{Kind: record.DriftRevisionDropped, Subject: revision, Message: "Revision " + revision + " is no longer served."})
	}
	if s.tools != nil && before.tools != nil {
		drift = append(drift, toolDrift(before.tools, s.tools)...)
	}
	return drift
}

func toolDrift(before, now []record.Tool) []record.Drift {
	var drift []record.Drift
	note := func(kind record.DriftKind, tool record.Tool, change string) {
		drift = append(drift, record.Drift{Kind: kind, Subject: tool.NameDigest, Message: "Tool " + toolLabel(tool) + " " + change + "."})
	}
	// A name that is listed twice has several versions, and any order of them is the same catalog.
	former, current := byName(before), byName(now)
	for _, tool := range now {
		versions := former[tool.NameDigest]
		if versions == nil {
			note(record.DriftToolAdded, tool, "was added")
			continue
		}
		if !slices.ContainsFunc(versions, func(v record.Tool) bool { return v.SchemaDigest == tool.SchemaDigest }) {
			note(record.DriftSchemaChanged, tool, "changed its schema")
		}
		if !slices.ContainsFunc(versions, func(v record.Tool) bool { return v.DescriptionDigest == tool.DescriptionDigest }) {
			note(record.DriftDescriptionChanged, tool, "changed its description")
		}
	}
	for _, tool := range before {
		if current[tool.NameDigest] == nil {
			note(record.DriftToolRemoved, tool, "was removed")
		}
	}
	return drift
}

func byName(tools []record.Tool) map[string][]record.Tool {
	index := make(map[string][]record.Tool, len(tools))
	for _, tool := range tools {
		index[tool.NameDigest] = append(index[tool.NameDigest], tool)
	}
	return index
}

// toolLabel is the name where it was recorded, or else the start of its digest.
func toolLabel(tool record.Tool) string {
	const shown = 12
	if tool.Name != "" {
		return tool.Name
	}
	digest := strings.TrimPrefix(tool.NameDigest, "sha256:")
	return digest[:min(shown, len(digest))]
}
