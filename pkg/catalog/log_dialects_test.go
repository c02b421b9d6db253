package catalog_test

import (
	"strings"
	"testing"

	"github.com/lsalab/lsalab/pkg/catalog"
)

// dialect is a log whose rows are separated by slashes, and what it reads as or why it is refused.
type dialect struct {
	rows    string
	options catalog.LogOptions
	want    string
	notes   []string
}

func (d dialect) text() string { return strings.ReplaceAll(d.rows, " / ", "\n") }

func headers(pairs ...string) catalog.LogOptions {
	columns := catalog.Columns{}
	for _, pair := range pairs {
		role, header, _ := strings.Cut(pair, "=")
		columns[role] = header
	}
	return catalog.LogOptions{Columns: columns}
}

var (
	usual       = catalog.LogOptions{}
	autoreset   = catalog.LogOptions{Autoreset: new(true)}
	noAutoreset = catalog.LogOptions{Autoreset: new(false)}
)

const withResets = "s,r,s',terminated,truncated / a,1,b,0,1 / b,0,a,0,0 / a,2,z,1,0 / z,0,a,0,0 / a,3,b,0,0"

var dialects = []dialect{
	// Resets.
	{withResets, autoreset, "|a1b |a2z. |a3b", nil},
	{withResets, noAutoreset, "|a1b |b0a a2z. |z0a a3b", nil},
	{"env,s,r,s',done / 0,a,1,z,1 / 1,b,2,c,0 / 0,z,0,a,0 / 1,c,3,b,0 / 0,a,4,b,0 / 1,b,5,c,0", autoreset, "|a1z. |b2c c3b |a4b ^0b5c", []string{"take turns"}},
	{"episode,s,r,s',done / 0,a,1,z,1 / 1,b,2,c,0 / 2,z,0,a,0 / 1,c,3,b,0 / 2,a,4,b,0 / 1,b,5,c,0", autoreset, "|a1z. |b2c c3b |a4b ^0b5c", []string{"take turns"}},
	{"s,r,truncated / a,1,1 / b,0,0 / a,2,0 / c,3,0", autoreset, "|a1b |a2c", []string{"no next_state", "left out"}},
	{"s,r,s',done / a,0,b,0 / b,1,a,1 / a,0,c,0 / c,0,a,1 / a,0,a,0", usual, "|a0b b1a. |a0c c0a. |a0a", []string{"every episode is done after 2"}},
	{"s,r,s',truncated / a,0,b,0 / b,0,a,0 / a,0,b,1 / b,0,a,0", usual, "|a0b b0a a0b |b0a", []string{"unless you give --autoreset"}},
	{"s,r,s',done / a,1,z,1 / a,2,b,0 / b,3,a,0", autoreset, "|a1z. |b3a", []string{"do not look like resets"}},

	{"s,r,s',truncated" + strings.Repeat(" / a,1,b,0 / b,2,a,1", 5), usual, strings.TrimSpace(strings.Repeat("|a1b b2a ", 5)), []string{"next episode's start"}},

	// Ends.
	{"s,r,s',done,truncated / a,1,b,1,1 / a,2,b,0,1", usual, "|a1b. |a2b", nil},
	{"s,r,s',done,TimeLimit.truncated / a,1,b,1,True / a,2,b,1,nan", usual, "|a1b |a2b.", nil},
	{`s,r,s',done,info / a,1,b,1,"{'x': 1, 'TimeLimit.truncated': True}" / a,2,b,1,{}`, usual, "|a1b |a2b.", nil},
	{"s,r,s',done,discount / a,1,b,1,0.99 / a,2,b,1,0", usual, "|a1b |a2b.", []string{`where column "discount" is 0`}},
	{"s,r,s',done,gamma / a,1,b,0,0.99 / b,2,a,1,0.99", usual, "|a1b b2a.", []string{`"gamma" is ignored`}},
	{"s,r,s',terminal,TimeLimit.truncated / a,1,b,1,True / a,2,b,1,", usual, "|a1b |a2b.", nil},
	{"s,r,s',not_done / a,1,b,True / b,2,,False", usual, "|a1b b2.", []string{"is 0"}},
	{"s,r,s',discount / a,1,b,0.1 / b,2,a,0", usual, "|a1b b2a", []string{`"discount" is ignored`}},
	{"s,r,s',discount / a,1,b,1 / b,2,a,0", headers("discount="), "|a1b b2a", []string{`"discount" is ignored`}},
	{"s,r,s' / a,1,goal / goal,0,goal / goal,0,a / a,2,b", catalog.LogOptions{Terminal: "goal,Hole"}, "|a1goal. |a2b", []string{`no row leads to "Hole"`}},
	{"s,r,s',terminal,truncated / a,1,b,0,1 / a,1,b,0,0 / b,1,a,0,1 / b,1,a,0,1 / b,1,a,0,0 / a,1,b,1,0", usual,
		"|a1b |a1b b1a |b1a |b1a a1b.", []string{"look swapped"}},
	{"s,r,s',terminal,truncated / a,1,b,0,1 / a,2,b,1,0", headers("terminal=truncated", "Truncated=terminal"), "|a1b. |a2b", nil},

	// Parallel actors, and what only looks like them.
	{"episode,s,r,s' / 0,a,1,b / 1,a,2,c / 0,b,3,a / 1,c,4,a", usual, "|a1b |a2c ^0b3a ^1c4a", []string{"no terminal", "take turns"}},
	{"s,r,s'" + strings.Repeat(" / a,1,b / x,2,y / b,3,a / y,4,x", 6), usual, "|a1b |x2y" + strings.Repeat(" ^0b3a ^1y4x ^0a1b ^1x2y", 5) + " ^0b3a ^1y4x", []string{"take turns"}},
	{"worker,s,r,s' / ann,a,1,b / bo,b,2,b / ann,b,3,a", usual, "|a1b b2b b3a", nil},
	{"env_id,s,r,done / 0,a,1,0 / 1,b,2,0 / 0,c,3,1 / 1,d,4,0 / 1,e,5,1", usual, "|a1c c3. |b2d d4e e5.", []string{"no next_state", "take turns"}},

	// One state in a row.
	{"episode,s,r,done / 0,a,1,0 / 0,b,2,1 / 1,a,3,0 / 1,b,4,0 / 2,a,5,1", usual, "|a1b b2. |a3b |a5.", []string{"no next_state", "1 row, first on line 5"}},
	{"s,r,done / a,1,0 / z,,1 / a,2,0 / b,NaN,0 / a,3,1 / z,,0", usual, "|a1z. |a2b |a3.", []string{"no next_state", "without a reward"}},
	{"obs,r,episode_starts / a,1,1 / b,2,0 / a,3,1 / c,4,0", usual, "|a1b |a3c", []string{"no terminal", "no next_state", "2 rows"}},
	{"obs,r,done / a,,0 / b,1,0 / z,2,1 / a,0,0 / c,3,0", headers("next_state=obs"), "|a1b b2z. |a3c", []string{"there is no state"}},
	{"page,r,next_page / a,1,b", headers("state=page"), "|a1b", nil},

	// States.
	{`s,r,s' / "(3, {'prob': 1})",1,2 / 2,1,3`, usual, "|312 213", nil},
	{`s,r,s' / "(1, {'key': 0})",1,"(2, {'key': 1})"`, usual, "|(1, {'key': 0})1(2, {'key': 1})", nil},
	{`s,r,s' / 1,0,2.0 / 2,0,np.int64(1) / 1,np.float64(2),[2]`, usual, "|102.0 20np.int64(1) 12[2]", nil},
	{"s,r,s' / EU,1,NA / NA,2,EU", usual, "|EU1NA NA2EU", []string{`"NA" looks like a missing value (2 rows`}},
	{"obs_1,obs_0,r,next_obs_0,next_obs_1,done / 2,1,5,3,True,0 / 1,3.0,6,,,1", usual, "|(1, 2)5(3, 1) (3, 1)6.", nil},
	{"phi0,phi1,r,next_phi0,next_phi1 / 1,2,5,3,4", usual, "|(1, 2)5(3, 4)", nil},
	{"obs[0];obs[1];r;obs[0]';obs[1]' / 0,5;2;5;3;4", usual, "|(0.5, 2)5(3, 4)", nil},
	{"x (m),x (m/s),r,a,b / 1,2,5,3,4", headers("state=x (m),x (m/s)", "next_state=a,b"), "|(1, 2)5(3, 4)", nil},
	{"pos,vel,r,next_pos,next_vel / 1,2,5,3,4", headers("obs=pos, vel"), "|(1, 2)5(3, 4)", nil},

	// Weights, and columns that are ignored.
	{"s,r,s',propensity,target_prob / a,1,b,0.25,0.5", usual, "|a2b", []string{"target policy's"}},
	{"s,r,s',action_prob / a,1,b,0.25", usual, "|a1b", []string{"policy that acted"}},
	{"s,r,s',weight / a,1,b,70", headers("importance_weight="), "|a1b", []string{`"weight" is ignored`}},
	{"s,r,s',game_over / a,1,b,0", usual, "|a1b", []string{"--column terminal=game_over"}},
	{"s,r,s',left / a,1,b,no / b,1,a,yes", usual, "|a1b b1a", []string{"holds truth values"}},
	{"s,action,r,s',prob / a,0,1,b,1 / b,0,1,a,1", usual, "|a1b b1a", []string{"action", "prob"}},
}

func TestDialects(t *testing.T) {
	for _, c := range dialects {
		t.Run(c.rows, func(t *testing.T) {
			got, notes, err := readLogWith(c.text(), c.options)
			if err != nil || got != c.want {
				t.Errorf("got %s, %v; want %s", got, err, c.want)
			}
			wantNotes(t, notes, c.notes...)
		})
	}
}

func TestAmbiguousLogsNameTheFlag(t *testing.T) {
	for _, c := range []dialect{
		{rows: withResets, want: "--autoreset=false"},
		{rows: "s,r,done / a,1,1 / z,0,0 / a,1,1 / z,0,0 / a,2,0 / b,1,0", want: "--autoreset"},
		{rows: "s,r,s',done,truncated / a,1,b,1,1" + strings.Repeat(" / a,1,a,0,0", 50_000) + " / a,1,b,0,1", want: "line 50003: the row is truncated and not done"},
		{rows: "s,r,next_page / a,1,b", want: "--column next_state="},
		{rows: "s0,r,s1 / 1,0,2 / 2,0,3 / 3,0,1", want: "--column state=s0 --column next_state=s1"},
		{rows: "obs,r / a, / b,1", want: "--column next_state=obs"},
		{rows: "s,s',chance,r / a,a,0.5,1 / a,b,0.5,1 / b,a,1,0 / c,a,1,0", want: "table of probabilities"},
		{rows: "s,target,chance,r / a,a,0.5,1 / a,b,0.5,1 / b,a,1,0", want: "table of probabilities"},
		{rows: "state,a,b,reward / a,0.5,0.5,1 / b,1,0,0", want: "matrix of probabilities"},
		{rows: "s,r,s',discount / a,1,b,1 / b,1,a,n/a / a,1,b,0", want: "line 3: the discount is no number"},
		{rows: "x,y,r / 1,2,3", want: "--column state=x,y"},
		{rows: "obs_0,obs_2,r / 1,2,3", want: "not numbered in a row"},
		{rows: "obs_0,obs_1,r,next_obs_0 / 1,2,3,4", want: "has 2 numbers"},
		{rows: "obs_0,obs_1,r / 1,x,3", want: `line 2, column "obs_1": "x" is not a number`},
		{rows: "s,r,s',behavior_prob,target_prob / a,1,b,0,1", want: "must be positive"},
		{"s,r,s' / a,1,b", headers("reward=profit"), `no column "profit"`, nil},
		{"s,r,s' / a,1,b", headers("prize=r"), `"prize" is no role`, nil},
	} {
		_, _, err := readLogWith(c.text(), c.options)
		wantError(t, err, c.want)
	}
}
