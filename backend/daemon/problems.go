package daemon

import (
	"log"
	"slices"
	"sync"

	"heed/backend/api"
)

// problems are the faults that the user has been told of, one for each id.
type problems struct {
	publish func(...api.Event)

	mu   sync.Mutex
	list []api.Problem
}

func (p *problems) all() []api.Problem {
	p.mu.Lock()
	defer p.mu.Unlock()
	return append([]api.Problem{}, p.list...)
}

func (p *problems) has(id string) bool {
	return slices.ContainsFunc(p.all(), func(problem api.Problem) bool { return problem.ID == id })
}

// set raises a problem, or clears it when cause is nil.
func (p *problems) set(id string, cause error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	list := slices.DeleteFunc(slices.Clone(p.list), func(problem api.Problem) bool { return problem.ID == id })
	if cause == nil && len(list) == len(p.list) {
		return
	}
	if cause != nil {
		problem := api.Problem{ID: id, Message: cause.Error()}
		if slices.Contains(p.list, problem) {
			return
		}
		log.Printf("problem %s", id) // its message may quote what the user wrote
		list = append(list, problem)
	}
	p.list = list
	p.publish(api.Event{Type: api.EventProblems, Problems: list})
}
