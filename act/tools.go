package act

func toolOps() []definition { return nil }
