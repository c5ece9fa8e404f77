package record

// End closes a stream, and says whether it can be trusted to be whole.
type End struct {
	// Complete is false when input was cut or unreadable, or a stage was interrupted.
	Complete bool `json:"complete"`
	// Partial is true when servers were filtered out, or shards are missing.
	Partial bool `json:"partial"`
	// Filtered tells a filter from a missing shard, which a merge can make up for.
	Filtered bool `json:"filtered,omitempty"`
	// Servers counts the frame's server records, so that a dropped line shows.
	Servers    *int     `json:"servers,omitempty"`
	Shards     *Shards  `json:"shards,omitempty"`
	PlanDigest string   `json:"planDigest,omitempty"`
	Decision   Decision `json:"decision,omitempty"`
	Summary    *Summary `json:"summary,omitempty"`
}

// Shards says which parts of a split plan a stream holds.
type Shards struct {
	// Have lists shard numbers, counted from 1.
	Have []int `json:"have"`
	Of   int   `json:"of"`
	// PlanDigest is that of the whole plan, so that shards of different plans do not merge.
	PlanDigest string `json:"planDigest"`
}
