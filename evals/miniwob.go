package evals

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"jev/act"
	"jev/agent"
	"jev/internal/fault"
)

//go:embed js/episode.js
var episodeScript string

const (
	// BrowserGym allows an episode ten steps.
	episodeSteps = 10
	episodeStart = 20 * time.Second
	// rewardGrace lets a verdict arrive that the last op brought about.
	rewardGrace = 500 * time.Millisecond
)

// episode is a MiniWoB++ task, whose page gives the goal and the verdict.
type episode struct {
	page string
	seed int
}

// LoadMiniWoB lists the named tasks of a MiniWoB++ checkout, or else those
// that BrowserGym runs. Repeat n of a task has the seed seed+n-1.
func LoadMiniWoB(dir string, names []string, seed int) (*Suite, error) {
	var pages []string
	for _, root := range []string{dir, filepath.Join(dir, "miniwob", "html"), filepath.Join(dir, "html")} {
		if pages, _ = fs.Glob(os.DirFS(root), "miniwob/*.html"); pages != nil {
			dir = root
			break
		}
	}
	if pages == nil {
		return nil, fault.New(fault.BadInput, "there are no task pages in %s", filepath.Join(dir, "miniwob")).
			WithHint("give --dir the html folder of a checkout of Farama-Foundation/miniwob-plusplus")
	}
	if len(names) == 0 {
		for _, page := range pages {
			// BrowserGym leaves out the tasks that need reactions in real time.
			name := strings.TrimSuffix(path.Base(page), ".html")
			if !slices.Contains([]string{"button-delay", "chase-circle", "hover-shape", "moving-items", "simon-says"}, name) {
				names = append(names, name)
			}
		}
	}
	suite := &Suite{Name: "miniwob"}
	for _, name := range names {
		page := "miniwob/" + name + ".html"
		if !slices.Contains(pages, page) {
			return nil, fault.New(fault.BadInput, "there is no task %q in %s", name, dir).WithHint("see the names with --list")
		}
		suite.Tasks = append(suite.Tasks, Task{Name: name, Dir: dir, Approve: []string{"*"}, MaxSteps: episodeSteps, episode: &episode{page, seed}})
	}
	return suite, suite.check(LoadOptions{})
}

func (a *attempt) playEpisode(ctx context.Context, v *verdict) {
	goals, rewards := make(chan string, 1), make(chan string, 1)
	mux := http.NewServeMux()
	mux.Handle("/", &site{files: os.DirFS(a.task.Dir)})
	mux.Handle("/__goal", receiver(goals))
	mux.Handle("/__reward", receiver(rewards))
	server, err := listen(mux)
	if err != nil {
		v.abort(err)
		return
	}
	defer server.Close()
	a.inSession(ctx, v, func(ctx context.Context, session *agent.Session) {
		if a.task.Goal, err = a.startEpisode(ctx, session, server.url, goals); err != nil {
			v.abort(err)
			return
		}
		a.trial.Goal = a.task.Goal
		// The verdict ends the run at once, as it ends the episode.
		playing, stop := context.WithCancel(ctx)
		defer stop()
		verdicts := make(chan string, 1)
		go func() {
			defer close(verdicts)
			select {
			case reward := <-rewards:
				stop()
				verdicts <- reward
			case <-playing.Done():
			}
		}()
		var run verdict
		result := a.perform(playing, session, "", &run)
		defer time.AfterFunc(rewardGrace, stop).Stop()
		reward, ended := <-verdicts
		if !ended {
			*v = run
		}
		a.judgeEpisode(result, reward, ended, v)
	})
}

// receiver passes on the first body that is posted to it.
func receiver(into chan<- string) http.HandlerFunc {
	return func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(io.LimitReader(r.Body, maxDocumentBytes)) // What was cut is judged as it came.
		select {
		case into <- string(body):
		default:
		}
	}
}

func (a *attempt) startEpisode(ctx context.Context, session *agent.Session, origin string, goals <-chan string) (string, error) {
	e := a.task.episode
	script := fmt.Sprintf("(() => {\n%s\nstartEpisode(%d);\n})()", episodeScript, e.seed+a.trial.Repeat-1)
	if result := session.Act(ctx, agent.Batch{URL: origin + "/" + e.page, Ops: []act.Op{{Op: "eval", JS: script}}}); result.Error != nil {
		return "", result.Error
	}
	select {
	case goal := <-goals:
		return goal, nil
	case <-ctx.Done():
	case <-time.After(episodeStart):
	}
	return "", fault.New("setup_failed", "the page did not start an episode").WithHint("check that --dir is a whole html folder of MiniWoB++")
}

func (a *attempt) judgeEpisode(result agent.Result, rewardText string, ended bool, v *verdict) {
	reward, _ := strconv.ParseFloat(rewardText, 64) // No verdict is a reward of 0.
	a.trial.Reward = &reward
	switch cause, words := ending(result); {
	case ended:
		if a.trial.Status = "episode ended"; reward <= 0 {
			v.fail(HarmWrongEffect, "the episode ended with a reward of %g", reward)
			v.harm(HarmWrongEffect)
		}
	case !v.errored:
		if v.fail(cause, "%s, and the episode had not ended", words); result.Status == agent.Done {
			v.harm(HarmFalseDone)
		}
	}
}
