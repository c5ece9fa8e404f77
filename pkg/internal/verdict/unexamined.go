package verdict

import (
	"slices"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// Unexamined gives the extensions and widgets that a server has and the probe did not look into, or nil.
func Unexamined(p *record.Probe) *record.Unexamined {
	var left record.Unexamined
	for _, era := range p.Eras() {
		unread := 0
		for _, w := range era.Widgets {
			if w.Read == nil || !spec.Conclusive(w.Read) || w.Read.Unauthorized() || w.Read.Failure == record.FailureTooLarge {
				unread++
			}
		}
		left.Widgets = max(left.Widgets, unread)
		left.Extensions.Others = max(left.Extensions.Others, era.Extensions.Others)
		for _, name := range era.Extensions.Names {
			if !examined(p, name) && !slices.Contains(left.Extensions.Names, name) {
				left.Extensions.Names = append(left.Extensions.Names, name)
			}
		}
	}
	if left.Widgets+left.Extensions.Others+len(left.Extensions.Names) == 0 {
		return nil
	}
	return &left
}

func examined(p *record.Probe, extension string) bool {
	switch extension {
	case spec.AppsExtension:
		return p.CallsAllowed
	case spec.TasksExtension:
		return slices.ContainsFunc(slices.Concat(p.Calls, p.ModernCalls), func(c record.CallReport) bool { return c.Task }) ||
			slices.ContainsFunc(p.ReadOnlyCalls, func(c record.ReadOnlyCall) bool { return c.Task })
	case spec.CredentialsExtension:
		return p.Credential != nil && p.Credential.SignIn != nil
	}
	return false
}
