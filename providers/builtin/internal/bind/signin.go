package bind

import "jev/providers/builtin/internal/parse"

// SignIn binds "sign in as ada with ..." to the form that has the page's one password field. With no such form,
// all its words are left, so that a link may be followed to it. The step is empty if the words are no sign-in.
func (p *Page) SignIn(open parse.Phrase) Step {
	s, ok := parse.ReadSignIn(open)
	if !ok || s.Verb[0].Done {
		return Step{}
	}
	step := Step{Words: s.Words, Verb: "distinct", Left: s.Words.Content()}
	passwords := p.Find(func(c *Control) bool { return c.Input.Type == "password" })
	if passwords == nil {
		if p.Draft != nil || p.Find(func(c *Control) bool { return c.Kind == TextField && c.Label.Has("user") && !c.InChrome }) != nil {
			// The password may be asked for on a second page.
			return Step{}
		}
		return step
	}
	password := passwords[0]
	users := p.Find(func(c *Control) bool {
		return c.Kind == TextField && c != password && c.Form == password.Form && c.InDialog == password.InDialog && !c.Searches()
	})
	if len(passwords) > 1 || len(users) != 1 {
		return Step{}
	}
	step.Left = s.Verb
	fills := []Move{
		{On: users[0], Reading: parse.Reading{Words: s.User, Value: s.User, Part: true}},
		{On: password, Reading: parse.Reading{Words: s.Words.Without(s.Verb).Without(s.User), Value: s.Password, Part: true}},
	}
	for _, m := range Where(fills, func(m Move) bool { return !m.Value.Begun() }) {
		if m.Op, ok = Entering(m.On, m.Value.AsValue(), false); !ok {
			return Step{}
		}
		step.Moves = append(step.Moves, m)
	}
	return step
}
