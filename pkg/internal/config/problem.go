package config

import (
	"fmt"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// maxProblems keeps a record small whatever the file holds.
const maxProblems = 100

// appendProblem bounds each kind by itself, so that many warnings cannot crowd out a failure.
func appendProblem(problems []record.Problem, problem record.Problem) []record.Problem {
	alike := 0
	for _, other := range problems {
		if other.Kind == problem.Kind {
			if alike++; alike == maxProblems || other == problem {
				return problems
			}
		}
	}
	return append(problems, problem)
}

func newProblem(kind record.ProblemKind, at *document.Node, member, detail string) record.Problem {
	problem := record.Problem{Kind: kind, Member: text.Bounded(member, 200), Detail: detail}
	if at != nil {
		problem.Line = at.Line
	}
	return problem
}

func (f *File) syntaxError(err *document.Error) {
	f.Errors = append(f.Errors, fmt.Errorf("%s:%w", f.Name(), err))
	f.Source.Problems = appendProblem(f.Source.Problems, record.Problem{Kind: record.ProblemSyntax, Detail: err.Cause, Line: err.Line, Column: err.Column})
}

func (f *File) problem(kind record.ProblemKind, at *document.Node, member, detail string) {
	f.Source.Problems = appendProblem(f.Source.Problems, newProblem(kind, at, member, detail))
}
